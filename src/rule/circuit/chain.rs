//! Life-like rules in the fewest gates of three inputs, each of which is one instruction on most GPUs.
//!
//! Each row is shifted both ways and summed once, which takes four operations and serves three rows. Two full adders
//! then add the sums of three rows, with four more. That leaves five bits: the two from each adder, and the cell. A
//! *chain* makes the next state of those. Its first gate reads three of the bits, and each later one reads two of them
//! and the gate before it. Life takes a chain of three, and so eleven operations.

use super::builder::Builder;
use super::grouped::smallest_circuit;
use super::{Circuit, Wire};

/// The five bits, each as its truth table. The first four weigh 1, 2, 2 and 4, and the last is the cell.
pub(crate) const INPUTS: [u32; 5] = [0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];
/// The operations that lead to those bits.
const SUMMING_OPERATIONS: usize = 8;
/// Longer chains take too long to search for, and save nothing over an ordinary circuit.
const MOST_GATES: usize = 4;

/// A rule's next state for each value of the five bits, and the values that can occur.
pub(crate) fn truth_table([birth, survival]: [u16; 2]) -> (u32, u32) {
    let (mut next, mut possible) = (0, 0);
    for row in 0..32 {
        let [one, carry, two, four, cell] = INPUTS.map(|input| input >> row & 1);
        if let Some(neighbours @ 0..=8) = (one + 2 * (carry + two) + 4 * four).checked_sub(cell) {
            next |= u32::from([birth, survival][cell as usize] >> neighbours & 1) << row;
            possible |= 1 << row;
        }
    }
    (next, possible)
}

/// One gate of a chain.
struct Link {
    /// Indices into [`INPUTS`]. If there are only two, it reads the gate before it too.
    inputs: Vec<usize>,
    /// Its truth table, which must be right only in the rows that matter.
    value: u32,
    matters: u32,
}

/// The gates that lead to a cell's next state, the first one first.
pub(crate) struct Chain(Vec<Link>);

impl Chain {
    /// The shortest chain for the rule with these counts for birth and for survival, if a short one exists.
    pub fn find(birth_and_survival: [u16; 2]) -> Option<Self> {
        let (next, possible) = truth_table(birth_and_survival);
        (1..=MOST_GATES).find_map(|gates| search(next, possible, gates)).map(Self)
    }

    /// For each word and step, shifts included.
    pub fn operations(&self) -> usize {
        SUMMING_OPERATIONS + self.0.len()
    }

    /// The whole step in plain gates. A GPU's compiler folds those of each link into one instruction again.
    pub fn circuit(&self) -> Circuit {
        let mut builder = Builder::default();
        let rows = [0, 1, 2].map(|row| {
            let cell = builder.cell(row, 0);
            let [west, east] = builder.beside(cell);
            builder.full_adder([west, east, cell])
        });
        let [[one, carry], [two, four]] = [0, 1].map(|bit| builder.full_adder(rows.map(|sum| sum[bit])));
        let wires = [one, carry, two, four, builder.cell(1, 0)];
        let mut before: Option<(Wire, u32)> = None;
        for Link { inputs, value, matters } in &self.0 {
            let (wires, tables): (Vec<_>, Vec<_>) =
                inputs.iter().map(|&input| (wires[input], INPUTS[input])).chain(before).unzip();
            let mut table = [None; 8];
            for row in (0..32).filter(|row| matters >> row & 1 == 1) {
                let index = tables.iter().rfold(0, |index, table| index << 1 | table >> row & 1);
                table[index as usize] = Some((value >> row & 1) as u8);
            }
            // Where the gate before does not matter, it may be anything, so this one must not depend on it.
            if before.is_some() {
                for index in 0..4 {
                    let class = classes(INPUTS[inputs[0]], INPUTS[inputs[1]])[index] & matters;
                    if class != 0 && !is_mixed(*value, class) {
                        [table[index], table[index + 4]] = [Some(u8::from(value & class != 0)); 2];
                    }
                }
            }
            before = Some((builder.embed(&smallest_circuit(&table, 1), &wires)[0], *value));
        }
        builder.finish(&Vec::from_iter(before.map(|(wire, _)| wire)))
    }
}

/// The rows in which two inputs have each of their four values.
fn classes(first: u32, second: u32) -> [u32; 4] {
    [!first & !second, first & !second, !first & second, first & second]
}

/// Whether a function has both values in these rows.
fn is_mixed(value: u32, rows: u32) -> bool {
    value & rows != 0 && !value & rows != 0
}

/// A chain of so many gates that has this value in the rows that matter.
///
/// It tries each two inputs for the last gate. Where those two settle the value, the gate before it does not matter.
/// In each other class of rows, that gate must be the value or its opposite, and both are tried.
fn search(value: u32, matters: u32, gates: usize) -> Option<Vec<Link>> {
    let mut pairs = (0..INPUTS.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    pairs.find_map(|[first, second]| {
        let open = classes(INPUTS[first], INPUTS[second]).map(|class| class & matters);
        let open = open.map(|rows| if is_mixed(value, rows) { rows } else { 0 });
        if gates == 1 {
            let settles = |input: u32| {
                !open.iter().any(|rows| is_mixed(value, rows & input) || is_mixed(value, rows & !input))
            };
            let third = (second + 1..INPUTS.len()).find(|&third| settles(INPUTS[third]))?;
            return Some(vec![Link { inputs: vec![first, second, third], value, matters }]);
        }
        let chosen =
            |choice: usize| (0..4).filter(move |class| choice >> class & 1 == 1).map(|class| open[class]);
        // To flip all classes is the same as to flip none, so the last is never flipped.
        let mut choices = (0..8).filter(|&choice| chosen(choice).all(|rows| rows != 0));
        let mut chain = choices
            .find_map(|choice| search(value ^ chosen(choice).sum::<u32>(), open.iter().sum(), gates - 1))?;
        chain.push(Link { inputs: vec![first, second], value, matters });
        Some(chain)
    })
}
