//! From a truth table to gates, by splitting on one input at a time.

use rustc_hash::FxHashMap;

use super::Wire;
use super::builder::{Builder, ONE, ZERO};

/// How a function is put together from its two halves, in which one input is clear and set.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expansion {
    /// The input chooses between the halves.
    Shannon,
    /// The first half, flipped where the input is set and the halves differ.
    Davio,
}

/// Wires up each of `bits` output bits of a table. Bit `i` of a row's number is `inputs[i]`; the last input is
/// split on first. Rows that are `None` cannot occur, and get whatever needs the fewest gates.
pub(super) fn synthesize(
    builder: &mut Builder,
    inputs: &[Wire],
    table: &[Option<u8>],
    bits: u32,
    expansion: Expansion,
) -> Vec<Wire> {
    let mut synthesis = Synthesis { builder, inputs, expansion, built: FxHashMap::default() };
    let column =
        |bit: u32| table.iter().map(|row| row.map(|value| value >> bit & 1 == 1)).collect::<Vec<_>>();
    (0..bits).map(|bit| synthesis.wire(&column(bit))).collect()
}

struct Synthesis<'a> {
    builder: &'a mut Builder,
    inputs: &'a [Wire],
    expansion: Expansion,
    built: FxHashMap<Vec<Option<bool>>, Wire>,
}

impl Synthesis<'_> {
    fn wire(&mut self, table: &[Option<bool>]) -> Wire {
        if !table.contains(&Some(true)) {
            return ZERO;
        }
        if !table.contains(&Some(false)) {
            return ONE;
        }
        if let Some(&wire) = self.built.get(table) {
            return wire;
        }
        let (clear, set) = table.split_at(table.len() / 2);
        let input = self.inputs[clear.len().ilog2() as usize];
        let wire = if let Some(same) = merged(clear, set, false) {
            self.wire(&same)
        } else if let Some(opposite) = merged(clear, set, true) {
            let wire = self.wire(&opposite);
            self.builder.xor(input, wire)
        } else if self.expansion == Expansion::Davio {
            // Where only the second half is given, the first is taken to be the same.
            let first: Vec<_> = clear.iter().zip(set).map(|(clear, set)| clear.or(*set)).collect();
            let differ: Vec<_> = first.iter().zip(set).map(|(&first, &set)| Some(first? != set?)).collect();
            let (first, differ) = (self.wire(&first), self.wire(&differ));
            let flips = self.builder.and(input, differ);
            self.builder.xor(first, flips)
        } else {
            let (set, clear) = (self.wire(set), self.wire(clear));
            self.builder.choose(input, set, clear)
        };
        self.built.insert(table.to_vec(), wire);
        wire
    }
}

/// A table that agrees with `one` and with `other`, if there is one. With `negate`, it agrees with not `other`.
fn merged(one: &[Option<bool>], other: &[Option<bool>], negate: bool) -> Option<Vec<Option<bool>>> {
    let merge = |(&one, other): (&Option<bool>, &Option<bool>)| match (one, other.map(|bit| bit != negate)) {
        (Some(one), Some(other)) if one != other => None,
        (one, other) => Some(one.or(other)),
    };
    one.iter().zip(other).map(merge).collect()
}
