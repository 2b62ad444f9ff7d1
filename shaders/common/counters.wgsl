// 64-bit counts, as a low word and then a high one.
// Needs: counters.

fn count(counter: u32, amount: u32) {
    if amount != 0u {
        let before = atomicAdd(&counters[counter], amount);
        if before > ~amount {
            atomicAdd(&counters[counter + 1u], 1u);
        }
    }
}
