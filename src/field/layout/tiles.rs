//! The grid of tiles. Tiles are numbered through all worlds, and in row order within each.

use std::ops::Range;

use super::{Layout, Slab};
use crate::field::{Place, Rect, Size};

impl Layout {
    /// The number of tiles in all worlds.
    pub fn tiles(&self) -> u32 {
        self.buffers.last().map_or(0, |plan| plan.tiles.end)
    }

    pub fn tiles_of(&self, slab: &Slab) -> Range<u32> {
        let first_of_row = |row: u32| slab.first_tile + row * slab.tiles_across;
        let rows = self.tiling.tile_rows;
        first_of_row(slab.top / rows)..first_of_row((slab.top + slab.rows).div_ceil(rows))
    }

    pub fn tile_at(&self, place: Place) -> u32 {
        let slab = &self.slabs_of(place.world)[0];
        slab.first_tile
            + place.y / self.tiling.tile_rows * slab.tiles_across
            + place.x / 32 / self.tiling.tile_words
    }

    /// The top left cell of one of a slab's tiles.
    pub fn tile_corner(&self, slab: &Slab, tile: u32) -> Place {
        let (column, row) =
            ((tile - slab.first_tile) % slab.tiles_across, (tile - slab.first_tile) / slab.tiles_across);
        Place::new(slab.world, column * self.tiling.tile_words * 32, row * self.tiling.tile_rows)
    }

    pub fn slab_of_tile(&self, tile: u32) -> &Slab {
        let of_world = &self.slabs[self.slabs.partition_point(|slab| slab.first_tile <= tile) - 1];
        match self.slabs_of(of_world.world) {
            [only] => only,
            slabs => &slabs[slabs.partition_point(|slab| self.tiles_of(slab).end <= tile)],
        }
    }

    /// The cells that a pass over every tile computes, counting tiles at the sides as whole ones.
    pub fn tiled_cells(&self) -> u64 {
        u64::from(self.tiles()) * u64::from(self.tiling.tile_words * 32 * self.tiling.tile_rows)
    }

    /// The tiles with cells within the ghost width of this one on a torus, itself included, and some of them twice.
    pub fn tiles_near(&self, tile: u32) -> impl Iterator<Item = u32> + use<> {
        let slab = *self.slab_of_tile(tile);
        let (index, across) = (tile - slab.first_tile, slab.tiles_across);
        let columns = near(index % across, slab.width, self.tiling.tile_words * 32, self.tiling.ghost_width);
        near(index / across, slab.height, self.tiling.tile_rows, self.tiling.ghost_width)
            .flat_map(move |row| columns.clone().map(move |column| slab.first_tile + row * across + column))
    }

    /// The chosen tiles of a world as rectangles, in row order. Tiles that lie side by side are joined.
    pub fn tile_runs(&self, world: u32, is_chosen: impl Fn(u32) -> bool) -> Vec<Rect> {
        let mut runs: Vec<Rect> = Vec::new();
        for slab in self.slabs_of(world) {
            for tile in self.tiles_of(slab).filter(|&tile| is_chosen(tile)) {
                let Place { x, y, .. } = self.tile_corner(slab, tile);
                let width = (self.tiling.tile_words * 32).min(slab.width - x);
                match runs.last_mut() {
                    Some(run) if run.y == y && run.x + run.size.width == x => run.size.width += width,
                    _ => runs.push(Rect::new(
                        x,
                        y,
                        Size::new(width, self.tiling.tile_rows.min(slab.height - y)),
                    )),
                }
            }
        }
        runs
    }
}

/// Along one side of a torus, the tiles that have cells within `reach` of the tile at `index`. Those are its
/// two neighbours, and one more across the last tile if that is thinner than the distance. `prepare.wgsl` does the same.
fn near(index: u32, side: u32, tile_side: u32, reach: u32) -> impl Iterator<Item = u32> + Clone {
    let count = side.div_ceil(tile_side);
    let last_is_thin = side - (count - 1) * tile_side < reach;
    let before = 1 + u32::from(last_is_thin && index == 0);
    let after = 1 + u32::from(last_is_thin && index + 2 == count);
    (index + 2 * count - before..=index + 2 * count + after).map(move |unwrapped| unwrapped % count)
}
