//! Counting cells, with each tile's counts kept until the tile changes.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::engine::packed::machine::CellCount;
use crate::engine::packed::plan::Plan;
use crate::engine::planes::Version;
use crate::field::layout::Layout;
use crate::rule::Tally;
use crate::rule::tally::{MAX_COUNTERS, PlaneTest};

#[derive(Clone, Copy, Default)]
struct TileCounts {
    cells: [u32; MAX_COUNTERS],
    is_occupied: bool,
}

/// The counts of one side's tiles, as they were at some version of the field.
pub(super) struct SideCounts {
    version: Version,
    tiles: Vec<TileCounts>,
}

/// One side of a field as it stands.
#[derive(Clone, Copy)]
pub(super) struct Counted<'a> {
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    pub simd: Level,
    pub buffers: &'a [Vec<u32>],
    pub stamps: &'a [u32],
    pub version: Version,
}

impl SideCounts {
    /// For a side that is empty at this version.
    pub fn new(version: Version) -> Self {
        Self { version, tiles: Vec::new() }
    }

    /// `tally` has the counts of events, and gets those of cells.
    pub fn cell_count(&mut self, field: Counted, mut tally: Tally) -> CellCount {
        let tests: Vec<_> = field.plan.program.cell_tests().collect();
        let first_stale = field.version.first_stamp_after(self.version);
        let stale: Vec<_> = (0..)
            .zip(field.stamps)
            .filter(|&(_, &stamp)| stamp >= first_stale)
            .map(|(tile, _)| tile)
            .collect();
        let count = |&tile: &u32| dispatch!(field.simd, _simd => count_tile(field, &tests, tile));
        let counted: Vec<_> = stale.par_iter().with_min_len(16).map(count).collect();
        self.tiles.resize(field.stamps.len(), TileCounts::default());
        stale.iter().zip(counted).for_each(|(&tile, counts)| self.tiles[tile as usize] = counts);
        self.version = field.version;

        for &(counter, _) in &tests {
            tally[counter] = self.tiles.iter().map(|tile| u64::from(tile.cells[counter])).sum();
        }
        let bits = |tiles: &[TileCounts]| {
            tiles.iter().rfold(0, |bits, tile| bits << 1 | u32::from(tile.is_occupied))
        };
        CellCount { tally, occupied: self.tiles.chunks(32).map(bits).collect() }
    }
}

/// How many words of a row are counted at once. Every buffer ends in as many spare ones.
const LANES: usize = 16;

#[inline(always)]
fn count_tile(field: Counted, tests: &[(usize, PlaneTest)], tile: u32) -> TileCounts {
    let slab = field.layout.slab_of_tile(tile);
    let first = field.layout.tile_corner(slab, tile).x / 32;
    let end = slab.words().min(first + field.layout.tiling.tile_words);
    let mut counts = TileCounts::default();
    // Only a wide rule's tiles have more than one such column.
    for start in (first..end).step_by(LANES) {
        count_column(field, tests, tile, start..end, &mut counts);
    }
    counts
}

/// Adds the cells that the first [`LANES`] of these words hold, in each row of a tile.
#[inline(always)]
fn count_column(
    Counted { layout, buffers, .. }: Counted,
    tests: &[(usize, PlaneTest)],
    tile: u32,
    column: std::ops::Range<u32>,
    counts: &mut TileCounts,
) {
    let slab = layout.slab_of_tile(tile);
    let corner = layout.tile_corner(slab, tile);
    let own: [u32; LANES] = std::array::from_fn(|lane| {
        let word = column.start + lane as u32;
        if word < column.end { slab.own_bits(word) } else { 0 }
    });
    for y in corner.y..slab.height.min(corner.y + layout.tiling.tile_rows) {
        let row = &buffers[slab.buffer as usize][(slab.row_offset(y) + column.start) as usize..];
        let passing = |test: PlaneTest| {
            // A cell has all of some planes if it has none of them clear.
            let (planes, flip) = match test {
                PlaneTest::Any(planes) => (planes, 0),
                PlaneTest::All(planes) => (planes, u32::MAX),
            };
            let mut cells = [0; LANES];
            for plane in (0..layout.planes).filter(|plane| planes >> plane & 1 == 1) {
                let words = &row[(plane * slab.pitch) as usize..][..LANES];
                cells.iter_mut().zip(words).for_each(|(cells, word)| *cells |= word ^ flip);
            }
            std::array::from_fn::<_, LANES, _>(|word| (cells[word] ^ flip) & own[word])
        };
        if passing(PlaneTest::Any(u32::MAX)) != [0; LANES] {
            counts.is_occupied = true;
            for &(counter, test) in tests {
                counts.cells[counter] += passing(test).iter().map(|cells| cells.count_ones()).sum::<u32>();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::Tuning;
    use crate::engine::cpu::CpuMachine;
    use crate::engine::packed::machine::{Machine, Side};
    use crate::engine::packed::program::Program;
    use crate::engine::packed::store::Store;
    use crate::field::{Cell, CellKinds, Place, Size, Topology};
    use crate::rule::golly::GollyRule;

    #[test]
    fn tiles_that_have_not_changed_are_not_counted_again() {
        let (host, sizes, tuning) = (Level::new(), [Size::new(1000, 9)], Tuning::default());
        let program = Program::new(
            GollyRule::from_rulestring("Life").unwrap().into(),
            CellKinds::default(),
            tuning,
            crate::engine::packed::costs::Costs::CPU,
        );
        let plan = Arc::new(Plan::new(&host, program, &sizes, Topology::TORUS, tuning, true));
        let mut store = Store::<CpuMachine>::new(&host, plan, &sizes, Tally::default()).unwrap();
        store.write(Side::Front, &[(Place::new(0, 5, 5), Cell::new(1))]).unwrap();
        assert_eq!(store.machine.cell_count().unwrap().tally.population(), 1);
        // The cell is wiped behind the machine's back, so only a kept count still has it.
        store.machine.front[0].fill(0);
        store.write(Side::Front, &[(Place::new(0, 905, 5), Cell::new(1))]).unwrap();
        assert_eq!(store.machine.cell_count().unwrap().tally.population(), 2);
    }
}
