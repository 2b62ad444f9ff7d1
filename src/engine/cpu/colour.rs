//! The colour that a newborn pulser takes: that of its first lit neighbour, clockwise from north.

use fearless_simd::prelude::*;

use super::adder::MAX_BITS;
use super::bits::{Bits, choose};
use super::window::Window;

/// One, and two for each bit of a colour.
pub(super) const SPARE_WINDOWS: usize = 1 + 2 * (MAX_BITS - 1);

/// The colour planes, and what each column of three cells offers to the cells beside it.
pub(super) struct Colours<'a, 'b, S: Simd> {
    planes: &'b [Window<'a, S>],
    any_lit: Window<'a, S>,
    /// For each plane: the bit of a column's first lit cell going down, and going up.
    firsts: &'b [[Window<'a, S>; 2]],
}

impl<'a, 'b, S: Simd> Colours<'a, 'b, S> {
    #[inline(always)]
    pub fn new(planes: &'b [Window<'a, S>], spares: &'b [Window<'a, S>; SPARE_WINDOWS]) -> Self {
        Self { planes, any_lit: spares[0], firsts: spares[1..].as_chunks().0 }
    }

    /// Takes note of the columns that go down from `at`, of whose cells `lights` are lit.
    #[inline(always)]
    pub fn note_columns(&self, at: usize, lights: [Bits<S>; 3]) {
        self.any_lit.set(at, lights[0] | lights[1] | lights[2]);
        for (plane, [downward, upward]) in self.planes.iter().zip(self.firsts) {
            let [above, here, below] = plane.down(at);
            downward.set(at, choose(lights[0], above, choose(lights[1], here, below)));
            upward.set(at, choose(lights[2], below, choose(lights[1], here, above)));
        }
    }

    /// Writes the next planes of the cells a row below `at`, once all columns are noted. A cell that is still
    /// null keeps its `exposure` there.
    #[inline(always)]
    pub fn write(
        &self,
        at: usize,
        [north, _, south]: [Bits<S>; 3],
        [flipped, born, still_null]: [Bits<S>; 3],
        exposure: &[Bits<S>],
    ) {
        // The ring's order: north, down the east column, south, up the west column.
        let [_, _, east] = self.any_lit.across(at);
        let (from_north, later) = (born & north, born & !north);
        let (from_east, later) = (later & east, later & !east);
        let (from_south, from_west) = (later & south, later & !south);
        for ((plane, [downward, upward]), &exposure) in self.planes.iter().zip(self.firsts).zip(exposure) {
            let [above, here, below] = plane.down(at);
            let inherited = (from_north & above)
                | (from_east & downward.across(at)[2])
                | (from_south & below)
                | (from_west & upward.across(at)[0]);
            plane.set(at, inherited | (flipped & here) | (still_null & exposure));
        }
    }
}
