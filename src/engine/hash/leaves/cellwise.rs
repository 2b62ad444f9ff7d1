//! Leaves of 4x4 cells that are stepped one cell at a time.

use super::format::{Layer, Leaves, Slot};
use crate::field::RING;

const LEVEL: u32 = 2;
const SIDE: usize = 1 << LEVEL;
/// The side of a block of four leaves.
pub(super) const BLOCK: usize = 2 * SIDE;

/// The cells of four leaves, in row order.
pub(super) type Block = [u16; BLOCK * BLOCK];

/// A rule over cells of 16 bits, in which 0 is the background.
pub(super) trait CellRule: Send + Sync {
    fn pack(&self, state: u8, is_well: bool) -> u16;

    fn unpack(&self, cell: u16, layer: Layer) -> u8;

    /// The next values of the cells at these indices.
    fn next<const N: usize>(&self, block: &Block, indices: &[u8; N]) -> [u16; N];
}

/// The index of a cell's neighbour, or of the cell itself at [`CENTRE`](crate::field::CENTRE).
#[inline(always)]
pub(super) fn neighbour(index: u8, place: usize) -> usize {
    let (dx, dy) = RING.get(place).copied().unwrap_or_default();
    // The remainder changes nothing, but lets the compiler see that the index is within the block.
    (i32::from(index) + dy * BLOCK as i32 + dx) as usize % (BLOCK * BLOCK)
}

/// The indices of the `N` cells in the square at the centre of a block.
const fn central<const N: usize>() -> [u8; N] {
    let (mut indices, side, mut i) = ([0; N], N.isqrt(), 0);
    while i < N {
        indices[i] = ((BLOCK - side) / 2 * (BLOCK + 1) + i / side * BLOCK + i % side) as u8;
        i += 1;
    }
    indices
}

pub(super) struct Cellwise<R>(pub R);

impl<R: CellRule> Leaves for Cellwise<R> {
    fn level(&self) -> u32 {
        LEVEL
    }

    fn slots(&self) -> usize {
        1
    }

    fn pack(&self, states: &[u8], wells: &[u8], leaf: &mut [Slot]) {
        let cells: [u16; SIDE * SIDE] =
            std::array::from_fn(|i| self.0.pack(states[i], wells.get(i) == Some(&1)));
        leaf[0] = bytemuck::cast(cells);
    }

    fn unpack(&self, leaf: &[Slot], layer: Layer, cells: &mut [u8]) {
        for (cell, &packed) in cells.iter_mut().zip(bytemuck::cast_slice(leaf)) {
            *cell = self.0.unpack(packed, layer);
        }
    }

    fn step(&mut self, [nw, ne, sw, se]: [&[Slot]; 4], steps: u32, centre: &mut [Slot]) {
        const CENTRE: [u8; SIDE * SIDE] = central();
        const AROUND_CENTRE: [u8; (SIDE + 2) * (SIDE + 2)] = central();
        // A word of a slot is a row of its leaf.
        let rows =
            |west: &[Slot], east: &[Slot]| -> [_; SIDE] { std::array::from_fn(|y| [west[0][y], east[0][y]]) };
        let mut block: Block = bytemuck::cast([rows(nw, ne), rows(sw, se)]);
        if steps == 2 {
            for (index, cell) in AROUND_CENTRE.into_iter().zip(self.0.next(&block, &AROUND_CENTRE)) {
                block[usize::from(index)] = cell;
            }
        }
        let cells = if steps == 0 {
            CENTRE.map(|index| block[usize::from(index)])
        } else {
            self.0.next(&block, &CENTRE)
        };
        centre[0] = bytemuck::cast(cells);
    }
}
