//! One step of Life, which is run often enough to have a kernel of its own.
//!
//! It is the chain that `rule/circuit/chain.rs` finds for Life. A GPU compiles the chain of any such rule, but here a
//! gate's truth table is part of its instruction, so other rules take the slower masks of `counting.rs`.

use fearless_simd::prelude::*;

use super::bits::{Bits, add, by_table, has_ternary};
use super::counting::RowSums;
use super::scratch::Workspace;

/// The counts that make a dead cell live, and those that keep a live one so.
pub(crate) const BIRTH_AND_SURVIVAL: [u16; 2] = [1 << 3, 1 << 2 | 1 << 3];

#[inline(always)]
pub(super) fn step<S: Simd>(workspace: Workspace<S>) {
    let Workspace { simd, area, .. } = workspace;
    let (plane, spares) = (workspace.planes().get(0), workspace.spares());
    let sums = RowSums::new(area, plane, [spares.get(0), spares.get(1)]);
    for group in area.outputs::<S>() {
        for at in group {
            plane.set(at, next(simd, sums.ones.down(at), sums.twos.down(at), plane.below(at)));
        }
    }
}

/// The next state of some cells, from the low and the high bits of the sums of three cells in each of three rows.
#[inline(always)]
pub(crate) fn next<S: Simd>(simd: S, ones: [Bits<S>; 3], twos: [Bits<S>; 3], cell: Bits<S>) -> Bits<S> {
    let ((one, carry), (two, four)) = (add(ones[0], ones[1], ones[2]), add(twos[0], twos[1], twos[2]));
    let inputs = [one, carry, two, four, cell];
    if has_ternary(simd) { by_chain(inputs) } else { by_plain_gates(inputs) }
}

/// A cell lives if the sum of all nine is 3, or if it is 4 and the cell is live. `carry` weighs 2.
#[inline(always)]
fn by_chain<S: Simd>([one, carry, two, four, cell]: [Bits<S>; 5]) -> Bits<S> {
    let just_one = by_table::<S, 0x16>([carry, two, four]);
    // The sum is 3 or 4. It may also be 0, but not for a live cell.
    let is_three_or_four = by_table::<S, 0x29>([one, four, just_one]);
    by_table::<S, 0xa8>([one, cell, is_three_or_four])
}

/// The same in seven gates of two inputs, where the chain would take ten.
#[inline(always)]
fn by_plain_gates<S: Simd>([one, carry, two, four, cell]: [Bits<S>; 5]) -> Bits<S> {
    (one | cell) & !((one ^ carry ^ two) | (four & (one | carry)))
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::rule::circuit::chain::{INPUTS, truth_table};

    fn tables<S: Simd>(simd: S) -> [u32; 2] {
        let inputs = INPUTS.map(|input| Bits::splat(simd, input));
        [by_chain(inputs), by_plain_gates(inputs)].map(|bits| bits.0[0])
    }

    #[test]
    fn both_forms_are_life() {
        let (life, possible) = truth_table(BIRTH_AND_SURVIVAL);
        assert_eq!(dispatch!(Level::new(), simd => tables(simd)).map(|table| table & possible), [life; 2]);
    }
}
