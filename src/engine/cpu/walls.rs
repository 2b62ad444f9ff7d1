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
    pub fn of(tile: &Tile, steps: usize, stride: usize) -> Option<Self> {
        let [dead_sides, dead_ends] = tile.dead_edges;
        let rows = within_reach(tile.slab.height, tile.top as usize, steps, tile.rows + 2 * steps);
        let columns = within_reach(tile.slab.width, tile.first_word * 32, GHOST_WIDTH as usize, stride * 32);
        let rows = rows.map(|row| row.filter(|_| dead_ends));
        let columns = columns.map(|column| column.filter(|_| dead_sides));
        (rows != [None; 2] || columns != [None; 2]).then_some(Self { rows, columns })
    }

    /// Clears the walls in these rows of the first `planes` planes. Row 0 of the layers holds row `origin` of those
    /// loaded.
    pub fn clear(&self, layers: &mut Layers, planes: usize, rows: &Range<isize>, origin: usize) {
        for &row in self.rows.iter().flatten() {
            let row = row as isize - origin as isize;
            if rows.contains(&row) {
                (0..planes).for_each(|plane| layers.rows_mut(Layer::Plane(plane), &(row..row + 1)).fill(0));
            }
        }
        for &column in self.columns.iter().flatten() {
            let (stride, kept) = (layers.stride, !(1 << (column % 32)));
            for plane in 0..planes {
                let (words, mut at) = (layers.rows_mut(Layer::Plane(plane), rows), column / 32);
                while at < words.len() {
                    words[at] &= kept;
                    at += stride;
                }
            }
        }
    }
}

/// Where the two walls of one axis lie among `length` cells, which begin `margin` cells before the tile's `first`.
fn within_reach(side: u32, first: usize, margin: usize, length: usize) -> [Option<usize>; 2] {
    [margin.checked_sub(first + 1), Some(margin + side as usize - first).filter(|&wall| wall < length)]
}
