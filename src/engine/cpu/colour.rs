//! The colour that a newborn pulser takes: that of its first lit neighbour, clockwise from north.
//!
//! That order is north, down the east column, south, and up the west column. So for each column of three cells we
//! first find the colour of its first lit cell, going down and going up. A cell then has only four colours to choose
//! from, and only two of them must be shifted sideways.

use fearless_simd::prelude::*;

use super::bits::{Bits, choose};
use super::chunk::{Chunk, Offset};
use super::scratch::{PlaneChunks, SpareChunks};

/// The planes of the colour, and the summaries of their columns.
pub(super) struct Colours<'a, S: Simd> {
    planes: PlaneChunks<'a, S>,
    bits: usize,
    /// Whether any cell of a column is lit.
    any_lit: Chunk<'a, S>,
    /// Two chunks for each plane: the bit of a column's first lit cell going down, and going up.
    firsts: SpareChunks<'a, S>,
}

impl<'a, S: Simd> Colours<'a, S> {
    #[inline(always)]
    pub fn new(planes: PlaneChunks<'a, S>, bits: usize, spares: SpareChunks<'a, S>) -> Self {
        Self { planes, bits, any_lit: spares.get(0), firsts: spares.skip(1) }
    }

    /// Summarises the columns that go down from `at`, given which of their three cells are lit.
    #[inline(always)]
    pub fn summarise_columns(&self, at: Offset, lit: [Bits<S>; 3]) {
        self.any_lit.set(at, lit[0] | lit[1] | lit[2]);
        for bit in 0..self.bits {
            let [above, here, below] = self.planes.get(bit).down(at);
            self.firsts.get(2 * bit).set(at, choose(lit[0], above, choose(lit[1], here, below)));
            self.firsts.get(2 * bit + 1).set(at, choose(lit[2], below, choose(lit[1], here, above)));
        }
    }

    /// Writes the colour planes of the cells one row below `at`, once all columns have been summarised. A cell that
    /// is still null keeps its `exposure` in these planes instead.
    #[inline(always)]
    pub fn write(
        &self,
        at: Offset,
        [north, _, south]: [Bits<S>; 3],
        [flipped, born, still_null]: [Bits<S>; 3],
        exposure: &[Bits<S>],
    ) {
        let [_, _, east] = self.any_lit.across(at);
        let (from_north, later) = (born & north, born & !north);
        let (from_east, later) = (later & east, later & !east);
        let (from_south, from_west) = (later & south, later & !south);
        for (bit, &exposure) in exposure[..self.bits].iter().enumerate() {
            let plane = self.planes.get(bit);
            let [above, here, below] = plane.down(at);
            let inherited = (from_north & above)
                | (from_east & self.firsts.get(2 * bit).across(at)[2])
                | (from_south & below)
                | (from_west & self.firsts.get(2 * bit + 1).across(at)[0]);
            plane.set(at, inherited | (flipped & here) | (still_null & exposure));
        }
    }
}
