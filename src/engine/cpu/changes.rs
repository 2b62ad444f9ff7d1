//! Gathering the grains in which a sweep finds differences.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::grains::{GRAIN_HEIGHT, GRAIN_WIDTH, Grains, Section};
use super::strip::Strip;

/// The changed grains of one section.
pub(super) struct Changes<S: Simd> {
    /// For the upper 32 rows of grains and the lower, and for the left half of each word and the right: a bit for each
    /// of those rows.
    grains: [[Strip<S>; 2]; 2],
}

impl<S: Simd> Changes<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { grains: [[Strip::splat(simd, 0); 2]; 2] }
    }

    /// Adds the grains that hold some cells of one of the section's rows, which are given as the field's words.
    #[inline(always)]
    pub fn note(&mut self, row: usize, cells: Strip<S>) {
        let (grain_row, one) = (row as u32 / GRAIN_HEIGHT, Strip::splat(cells.simd, 1));
        let [left, right] = &mut self.grains[grain_row as usize / 32];
        *left |= (cells << GRAIN_WIDTH).min(one) << (grain_row % 32);
        *right |= (cells >> GRAIN_WIDTH).min(one) << (grain_row % 32);
    }

    /// Adds them to the grains of the section's tile.
    #[inline(always)]
    pub fn add_to(&self, tile: &mut Grains, section: &Section) {
        let [upper, lower] = &self.grains;
        for (lane, word) in section.words.clone().enumerate() {
            let column = |half: usize| u64::from(upper[half][lane]) | u64::from(lower[half][lane]) << 32;
            tile.add_in_word(word, [column(0) << section.rows.start, column(1) << section.rows.start]);
        }
    }
}

/// Cuts some rows where one row of grains ends and the next begins.
#[inline(always)]
pub(super) fn by_grain(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    const HEIGHT: usize = GRAIN_HEIGHT as usize;
    (rows.start / HEIGHT..rows.end.div_ceil(HEIGHT))
        .map(move |grain| rows.start.max(grain * HEIGHT)..rows.end.min((grain + 1) * HEIGHT))
}
