//! Which cells a pass computes. `shaders/step/prepare.wgsl` decides that for whole tiles, by looking at every one.
//! Here it is decided for each grain, and the work follows the grains that are awake, so that empty space and idle
//! worlds cost nothing.

use std::ops::Range;

use rayon::prelude::*;

use super::grains::{Grains, Section, Side};
use crate::engine::packed::machine::{Finding, Flag, Pass};
use crate::field::layout::{GHOST_WIDTH, Layout, Slab};
use crate::field::pages::Pages;
use crate::field::{Place, Rect, Size};

/// The sections of fewer tiles than this are found before another thread would wake.
const TILES_IN_TASK: usize = 256;

/// What a pass computes of one tile.
pub(super) struct Job {
    pub tile: u32,
    pub sections: Vec<Section>,
}

impl Job {
    pub fn cells(jobs: &[Self]) -> u64 {
        jobs.iter().flat_map(|job| &job.sections).map(Section::cells).sum()
    }

    pub fn whole(layout: &Layout, tile: u32) -> Self {
        Self { tile, sections: vec![Section::whole(rect_of(layout, layout.slab_of_tile(tile), tile).size)] }
    }
}

/// The cells of a tile within its world.
fn rect_of(layout: &Layout, slab: &Slab, tile: u32) -> Rect {
    let Place { x, y, .. } = layout.tile_corner(slab, tile);
    let (width, height) = (32 * layout.tiling.tile_words, layout.tiling.tile_rows);
    Rect::new(x, y, Size::new(width.min(slab.width - x), height.min(slab.height - y)))
}

/// The worlds, and how a change spreads in them.
#[derive(Clone, Copy)]
struct Space<'a> {
    layout: &'a Layout,
    /// With none, each world is taken for a torus.
    pages: Option<&'a Pages>,
    has_sections: bool,
}

/// Some grains of one tile.
#[derive(Clone)]
struct TileGrains {
    tile: u32,
    grains: Grains,
}

/// A set of grains that can be listed and emptied in time proportional to the tiles that they are in.
#[derive(Default)]
struct GrainSet {
    members: Vec<TileGrains>,
    /// For each tile, where it is among the members.
    indices: Vec<Option<u32>>,
}

impl GrainSet {
    /// The caller must leave some grain in it.
    fn of_tile(&mut self, tile: u32) -> &mut Grains {
        let index = *self.indices[tile as usize].get_or_insert_with(|| {
            self.members.push(TileGrains { tile, grains: Grains::default() });
            self.members.len() as u32 - 1
        });
        &mut self.members[index as usize].grains
    }

    fn extend(&mut self, more: &[TileGrains]) {
        more.iter().for_each(|TileGrains { tile, grains }| *self.of_tile(*tile) |= grains);
    }

    fn clear(&mut self) {
        self.members.drain(..).for_each(|member| self.indices[member.tile as usize] = None);
    }

    fn take(&mut self) -> Vec<TileGrains> {
        self.members.iter().for_each(|member| self.indices[member.tile as usize] = None);
        let room = Vec::with_capacity(self.members.len());
        std::mem::replace(&mut self.members, room)
    }

    /// Adds the grains that a change in `changed` can reach in so many steps.
    fn add_reach(&mut self, space: Space, changed: &TileGrains, steps: u32) {
        let slab = space.layout.slab_of_tile(changed.tile);
        let tile = rect_of(space.layout, slab, changed.tile);
        // The columns and the rows within a distance of a rectangle of the tile.
        let near = |rect: Rect, distance: u32| {
            let along = |start: u32, length: u32| {
                i64::from(start) - i64::from(distance)..i64::from(start + length + distance)
            };
            (along(tile.x + rect.x, rect.size.width), along(tile.y + rect.y, rect.size.height))
        };
        if !space.has_sections {
            let (columns, rows) = near(Rect::whole(tile.size), space.layout.tiling.ghost_width);
            return self.add_cells(space, slab, columns, rows);
        }
        let grains = changed.grains.within(tile.size);
        *self.of_tile(changed.tile) |= &grains.reach(steps).within(tile.size);
        grains.for_each_at_sides(tile.size, steps, |side, rect| {
            let ((columns, rows), steps) = (near(rect, steps), i64::from(steps));
            let (columns, rows) = match side {
                Side::West => (columns.start..columns.start + steps, rows),
                Side::East => (columns.end - steps..columns.end, rows),
                Side::North => (columns, rows.start..rows.start + steps),
                Side::South => (columns, rows.end - steps..rows.end),
            };
            self.add_cells(space, slab, columns, rows);
        });
    }

    /// Adds the grains of a rectangle, which may reach past the sides of its world.
    fn add_cells(&mut self, space: Space, slab: &Slab, columns: Range<i64>, rows: Range<i64>) {
        let Space { layout, pages, has_sections } = space;
        let along = |cells: &Range<i64>, side: u32, tile_side: u32| {
            // Once round a torus is enough.
            let end = if pages.is_some() { cells.end } else { cells.end.min(cells.start + i64::from(side)) };
            tiles_along(cells.start..end, side, tile_side)
        };
        for (down, row, rows) in along(&rows, slab.height, layout.tiling.tile_rows) {
            for (across, column, columns) in along(&columns, slab.width, 32 * layout.tiling.tile_words) {
                let world = match pages {
                    Some(pages) if [across, down] != [0; 2] => pages.beside(slab.world, [across, down]),
                    _ => Some(slab.world),
                };
                let Some(world) = world else { continue };
                let grains =
                    self.of_tile(layout.slabs_of(world)[0].first_tile + row * slab.tiles_across + column);
                if has_sections { grains.add_cells(columns, rows.clone()) } else { *grains = Grains::ALL }
            }
        }
    }
}

/// Cuts a range of cells into the parts that lie in each tile, along an axis on which worlds lie side by side. For each
/// part it gives how many worlds further on it is, the index of its tile there, and its cells within that tile.
fn tiles_along(
    mut cells: Range<i64>,
    side: u32,
    tile_side: u32,
) -> impl Iterator<Item = (i64, u32, Range<u32>)> {
    std::iter::from_fn(move || {
        let left = u32::try_from(cells.end - cells.start).ok().filter(|&left| left > 0)?;
        let (world, first) =
            (cells.start.div_euclid(side.into()), cells.start.rem_euclid(side.into()) as u32);
        let (tile, start) = (first / tile_side, first % tile_side);
        let length = left.min(tile_side - start).min(side - first);
        cells.start += i64::from(length);
        Some((world, tile, start..start + length))
    })
}

/// `engine/packed/machine.rs` tells what is skipped, and why.
#[derive(Default)]
pub(super) struct Scheduler {
    /// Whether the kernel can compute a section of a tile. If not, a grain stands for its whole tile.
    has_sections: bool,
    unstable: GrainSet,
    /// The grains that were not quiet before the last pass.
    restless: GrainSet,
    /// The grains in which the last pass found no repeat.
    unrepeated: GrainSet,
    /// It is empty between passes, and kept only for its memory.
    reached: GrainSet,
    watched: Vec<bool>,
}

impl Scheduler {
    pub fn new(has_sections: bool) -> Self {
        Self { has_sections, ..Self::default() }
    }

    /// Makes room for more tiles, which are quiet.
    pub fn resize(&mut self, tiles: u32) {
        for set in [&mut self.unstable, &mut self.restless, &mut self.unrepeated, &mut self.reached] {
            set.indices.resize(tiles as usize, None);
        }
        self.watched.resize(tiles as usize, false);
    }

    pub fn flag(&mut self, flag: Flag) {
        match flag {
            Flag::Wake(tiles) => tiles.iter().for_each(|&tile| self.wake(tile)),
            Flag::Watch(tiles) => tiles.iter().for_each(|&tile| self.watched[tile as usize] = true),
            Flag::Unwatch(tiles) => tiles.iter().for_each(|&tile| self.watched[tile as usize] = false),
            Flag::Reset => {
                (0..self.watched.len() as u32).for_each(|tile| self.wake(tile));
                self.watched.fill(false);
            }
        }
    }

    pub fn wake(&mut self, tile: u32) {
        *self.unstable.of_tile(tile) = Grains::ALL;
    }

    pub fn is_watched(&self, tile: u32) -> bool {
        self.watched[tile as usize]
    }

    /// What a pass must compute, in rising order of tile.
    pub fn begin_pass(&mut self, layout: &Layout, pages: Option<&Pages>, pass: Pass) -> Vec<Job> {
        let space = Space { layout, pages, has_sections: self.has_sections };
        let changed = if pass.skips_repeats { &self.unrepeated } else { &self.unstable };
        changed.members.iter().for_each(|changed| self.reached.add_reach(space, changed, pass.steps));
        self.unrepeated.clear();
        self.restless.extend(&self.reached.members);
        let awake = self.restless.take();
        match pass.finds {
            Finding::Stable => self.unstable.clear(),
            Finding::Nothing => self.unstable.extend(&self.reached.members),
            Finding::Repeats => {
                self.unstable.extend(&awake);
                self.reached.clear();
            }
        }
        std::mem::swap(&mut self.restless, &mut self.reached);

        let job = |&TileGrains { tile, ref grains }: &TileGrains| match space.has_sections {
            true => {
                let size = rect_of(layout, layout.slab_of_tile(tile), tile).size;
                Job { tile, sections: grains.within(size).sections(pass.steps) }
            }
            false => Job::whole(layout, tile),
        };
        let mut jobs: Vec<_> = match awake.len() {
            ..=TILES_IN_TASK => awake.iter().map(job).collect(),
            _ => awake.par_iter().with_min_len(TILES_IN_TASK).map(job).collect(),
        };
        jobs.sort_unstable_by_key(|job| job.tile);
        jobs
    }

    /// Drops what it knows of some pages, in rising order, that are about to be released. What they would have woken
    /// in the pages around them is woken now.
    pub fn forget_pages(&mut self, layout: &Layout, pages: &Pages, released: &[u32]) {
        let space = Space { layout, pages: Some(pages), has_sections: self.has_sections };
        let is_released =
            |member: &TileGrains| released.binary_search(&layout.slab_of_tile(member.tile).world).is_ok();
        for set in [&mut self.unstable, &mut self.restless, &mut self.unrepeated] {
            let forgotten: Vec<_> =
                set.members.iter().filter(|member| is_released(member)).cloned().collect();
            forgotten.iter().for_each(|member| set.add_reach(space, member, GHOST_WIDTH));
            let mut members = set.take();
            members.retain(|member| !is_released(member));
            set.extend(&members);
        }
    }

    /// Takes in the grains of a tile in which a pass has found a change.
    pub fn note_changes(&mut self, pass: Pass, tile: u32, changed: &Grains) {
        if !changed.is_empty() {
            let set = if pass.finds == Finding::Repeats { &mut self.unrepeated } else { &mut self.unstable };
            *set.of_tile(tile) |= changed;
        }
    }
}
