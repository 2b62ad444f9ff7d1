//! One tile's share of a pass, and which tiles have a share.

use crate::engine::packed::machine::{Marked, STABLE};
use crate::field::layout::{GHOST_WIDTH, Slab, Tiling};
use crate::rule::Tally;

/// A tile, with the memory that it reads and writes.
pub(super) struct Tile<'a> {
    pub slab: &'a Slab,
    pub first_word: usize,
    pub top: u32,
    pub rows: usize,
    /// The whole buffer.
    pub front: &'a [u32],
    /// Where the top row begins in `front`.
    pub first_row: usize,
    /// The tile's rows, whole.
    pub back: &'a mut [u32],
}

impl Tile<'_> {
    /// Where each row begins in `front`, from `margin` rows above the tile to as many below.
    pub fn source_rows(&self, margin: usize) -> impl Iterator<Item = usize> + use<> {
        let (slab, stored) = (*self.slab, self.slab.stored_rows() as usize);
        let first = ((self.top - slab.top + slab.ghost_rows) as usize + margin * (stored - 1)) % stored;
        let rows = (first..stored).chain((0..stored).cycle()).take(self.rows + 2 * margin);
        rows.map(move |row| slab.offset as usize + row * slab.stride as usize)
    }
}

/// What a kernel found in a tile.
#[derive(Default)]
pub(super) struct Report {
    /// Whether it differs from two steps before, if the pass can tell.
    pub changed: bool,
    pub tile: u32,
    pub events: Tally,
    pub deferred: Vec<Marked>,
}

/// For each tile in a row of tiles, whether all within [`GHOST_WIDTH`] of it are calm. `shaders/step/schedule.wgsl`
/// is its twin.
pub(super) fn quiet_tiles(slab: &Slab, tiling: Tiling, row: u32, flags: &[u32]) -> Vec<bool> {
    let across = slab.tiles_across as usize;
    let mut calm = vec![STABLE; across];
    for row in reach(row, slab.height, tiling.tile_rows) {
        let flags = &flags[slab.first_tile as usize + row * across..];
        calm.iter_mut().zip(flags).for_each(|(calm, flags)| *calm &= flags);
    }
    (0..slab.tiles_across)
        .map(|column| reach(column, slab.width, tiling.tile_words * 32).all(|near| calm[near] != 0))
        .collect()
}

/// The tiles along one side that hold cells within [`GHOST_WIDTH`] of this one. Only the last can be thinner than that.
fn reach(index: u32, side: u32, tile: u32) -> impl Iterator<Item = usize> {
    let count = side.div_ceil(tile);
    let last_is_thin = side - (count - 1) * tile < GHOST_WIDTH;
    let before = 1 + u32::from(last_is_thin && index == 0);
    let after = 1 + u32::from(last_is_thin && index + 2 == count);
    (index + 2 * count - before..=index + 2 * count + after).map(move |near| (near % count) as usize)
}
