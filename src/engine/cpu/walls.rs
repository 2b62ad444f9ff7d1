//! Keeping dead edges dead during a fused pass.
//!
//! Ghost cells are stepped like any others, so cells beyond a dead side would come to life. Only the *wall*, which is
//! the row or column just outside the side, has neighbours in the world. It is enough to clear that after each step:
//! whatever grows behind it cannot get through, and is never stored or counted.

use std::ops::Range;

use super::scratch::{Layer, Layers};
use super::tile::Tile;
use crate::field::layout::GHOST_WIDTH;

/// The walls that a pass over one tile can reach.
pub(super) struct Walls {
    /// Counted from the first row that the pass loads.
    rows: [Option<usize>; 2],
    /// Counted from the first cell of a strip.
    columns: [Option<usize>; 2],
}

impl Walls {
    /// `None` if no dead side is within reach, as on a torus. A strip has `stride` words.
    pub fn of(tile: &Tile, [dead_sides, dead_ends]: [bool; 2], steps: usize, stride: usize) -> Option<Self> {
        let rows = within_reach(tile.slab.height, tile.top as usize, steps, tile.rows + 2 * steps);
        let columns = within_reach(tile.slab.width, tile.first_word * 32, GHOST_WIDTH as usize, stride * 32);
        let rows = rows.map(|row| row.filter(|_| dead_ends));
        let columns = columns.map(|column| column.filter(|_| dead_sides));
        (rows != [None; 2] || columns != [None; 2]).then_some(Self { rows, columns })
    }

    /// Clears the walls in these rows of each plane. Row 0 of the layers holds row `origin` of those loaded.
    pub fn clear(&self, layers: &mut Layers, planes: usize, rows: &Range<isize>, origin: usize) {
        let stride = layers.stride;
        for plane in (0..planes).map(Layer::Plane) {
            for row in self.rows.into_iter().flatten().map(|row| row as isize - origin as isize) {
                if rows.contains(&row) {
                    layers.rows_mut(plane, &(row..row + 1)).fill(0);
                }
            }
            for column in self.columns.into_iter().flatten() {
                for strip in layers.rows_mut(plane, rows).chunks_exact_mut(stride) {
                    strip[column / 32] &= !(1 << (column % 32));
                }
            }
        }
    }
}

/// Where the two walls of one axis lie among `length` cells, which begin `margin` cells before the tile's `first`.
fn within_reach(side: u32, first: usize, margin: usize, length: usize) -> [Option<usize>; 2] {
    [margin.checked_sub(first + 1), Some(margin + side as usize - first).filter(|&wall| wall < length)]
}
