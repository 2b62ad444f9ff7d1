// 64-bit counts, each as a low word and then a high one.
// Needs: status, with an array `counters`.

fn count(counter: u32, amount: u32) {
    if amount != 0u {
        let before = atomicAdd(&status.counters[2u * counter], amount);
        if before > ~amount {
            atomicAdd(&status.counters[2u * counter + 1u], 1u);
        }
    }
}
