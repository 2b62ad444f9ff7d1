//! Where in a tile something happens, and the rectangles that a kernel computes to cover that.
//!
//! A tile is divided into *grains* of 16 by 8 cells. A pass reaches no further than one grain sideways.

use std::ops::{BitOrAssign, Range};

use super::strip::OWN_WORDS;
use crate::field::layout::GHOST_WIDTH;
use crate::field::{Rect, Size};

pub(super) const GRAIN_WIDTH: u32 = GHOST_WIDTH;
pub(super) const GRAIN_HEIGHT: u32 = 8;
/// The most rows in a tile that is divided into grains.
pub(super) const MAX_TILE_ROWS: u32 = u64::BITS * GRAIN_HEIGHT;
const COLUMNS: usize = 2 * OWN_WORDS;

/// What it takes to begin a section, in the time that a word of one row takes for a pass.
const SECTION_COST: u32 = 40;

/// A set of a tile's grains. Each column of them is one number, with the top grain in its lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Grains([u64; COLUMNS]);

/// A rectangle of a tile, which a kernel computes as if it were a small tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Section {
    pub words: Range<usize>,
    /// Counted in grains.
    pub rows: Range<u32>,
}

impl Section {
    pub fn whole(tile: Size) -> Self {
        Self { words: 0..tile.width.div_ceil(32) as usize, rows: 0..tile.height.div_ceil(GRAIN_HEIGHT) }
    }

    /// With those of its lowest grains that lie below the tile.
    pub fn cells(&self) -> u64 {
        (32 * self.words.len() * self.rows.len()) as u64 * u64::from(GRAIN_HEIGHT)
    }
}

impl Grains {
    /// It stands for the whole of a tile of any size.
    pub const ALL: Self = Self([u64::MAX; COLUMNS]);

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, column| any | column) == 0
    }

    /// Adds the grains that hold any of these cells of the tile.
    pub fn add_cells(&mut self, columns: Range<u32>, rows: Range<u32>) {
        let rows = bits(rows.start / GRAIN_HEIGHT..rows.end.div_ceil(GRAIN_HEIGHT));
        let columns = (columns.start / GRAIN_WIDTH) as usize..columns.end.div_ceil(GRAIN_WIDTH) as usize;
        self.0[columns].iter_mut().for_each(|column| *column |= rows);
    }

    /// Adds some grains of the left and of the right half of a word.
    pub fn add_in_word(&mut self, word: usize, [left, right]: [u64; 2]) {
        self.0[2 * word] |= left;
        self.0[2 * word + 1] |= right;
    }

    /// Those that lie in a tile of this size.
    pub fn within(&self, size: Size) -> Self {
        let (across, rows) = (size.width.div_ceil(GRAIN_WIDTH), bits(0..size.height.div_ceil(GRAIN_HEIGHT)));
        Self(std::array::from_fn(|column| if (column as u32) < across { self.0[column] & rows } else { 0 }))
    }

    /// The grains that a change in these can reach in so many steps.
    pub fn reach(&self, steps: u32) -> Self {
        let mut tall = [0; COLUMNS + 2];
        for (tall, &column) in tall[1..].iter_mut().zip(&self.0) {
            *tall = heightened(column, steps);
        }
        Self(std::array::from_fn(|column| tall[column] | tall[column + 1] | tall[column + 2]))
    }

    /// Visits rectangles of cells that together hold every one of these grains from which a change can leave a tile
    /// of this size in so many steps.
    pub fn for_each_at_sides(&self, size: Size, steps: u32, mut visit: impl FnMut(Side, Rect)) {
        let last_columns = (size.width.saturating_sub(steps) / GRAIN_WIDTH) as usize..;
        let east = self.0[last_columns].iter().fold(0, |any, column| any | column);
        for (side, column) in [(Side::West, self.0[0]), (Side::East, east)] {
            for run in runs(column) {
                let (top, bottom) = (run.start * GRAIN_HEIGHT, (run.end * GRAIN_HEIGHT).min(size.height));
                visit(side, Rect::new(0, top, Size::new(size.width, bottom - top)));
            }
        }
        let first_rows = bits(0..steps.div_ceil(GRAIN_HEIGHT));
        let last_rows = bits(size.height.saturating_sub(steps) / GRAIN_HEIGHT..u64::BITS);
        for (side, rows) in [(Side::North, first_rows), (Side::South, last_rows)] {
            let row = self.0.iter().rfold(0, |row, column| row << 1 | u64::from(column & rows != 0));
            for run in runs(row) {
                let (left, right) = (run.start * GRAIN_WIDTH, (run.end * GRAIN_WIDTH).min(size.width));
                visit(side, Rect::new(left, 0, Size::new(right - left, size.height)));
            }
        }
    }

    /// Sections that cover these grains for a pass of so many steps, and do not overlap.
    ///
    /// Each begins at the leftmost grain that is still uncovered, and takes in the next word for as long as that is
    /// cheaper than to begin another section there.
    pub fn sections(&self, steps: u32) -> Vec<Section> {
        // A strip has a word of ghost cells, and a pass computes on average as many ghost rows as it has steps.
        let cost = |words: usize, rows: u64| {
            (words as u32 + 1) * (rows.count_ones() * GRAIN_HEIGHT + steps) + SECTION_COST
        };
        let mut wanted: [u64; OWN_WORDS] =
            std::array::from_fn(|word| without_short_gaps(self.0[2 * word] | self.0[2 * word + 1]));
        let (mut covered, mut sections) = ([0; OWN_WORDS], Vec::new());
        for first in 0..OWN_WORDS {
            while let Some(run) = runs(wanted[first]).next() {
                let (mut rows, mut end) = (bits(run), first + 1);
                while end < OWN_WORDS && covered[end] & rows == 0 {
                    let next = runs(wanted[end])
                        .map(bits)
                        .filter(|run| run & rows != 0)
                        .fold(0, |all, run| all | run);
                    let joined = bits(span(rows | next));
                    let apart = cost(end - first, rows) + cost(1, next);
                    if next == 0
                        || cost(end + 1 - first, joined) > apart
                        || covered[first..=end].iter().any(|covered| covered & joined != 0)
                    {
                        break;
                    }
                    (rows, end) = (joined, end + 1);
                }
                for word in first..end {
                    covered[word] |= rows;
                    wanted[word] &= !rows;
                }
                sections.push(Section { words: first..end, rows: span(rows) });
            }
        }
        let any_rows = covered.iter().fold(0, |any, rows| any | rows);
        let words = sections.iter().map(|section| section.words.clone());
        let Some(words) = words.reduce(|all, words| all.start..all.end.max(words.end)) else {
            return sections;
        };
        let total: u32 =
            sections.iter().map(|section| cost(section.words.len(), bits(section.rows.clone()))).sum();
        let bounds = Section { words, rows: span(any_rows) };
        if cost(bounds.words.len(), bits(bounds.rows.clone())) <= total { vec![bounds] } else { sections }
    }
}

impl BitOrAssign<&Self> for Grains {
    fn bitor_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(column, other)| *column |= other);
    }
}

/// A side of a tile.
#[derive(Clone, Copy)]
pub(super) enum Side {
    West,
    East,
    North,
    South,
}

/// A column with the grains that so many steps can reach above and below its own.
fn heightened(column: u64, steps: u32) -> u64 {
    let once = column | column << 1 | column >> 1;
    if steps > GRAIN_HEIGHT { once | once << 1 | once >> 1 } else { once }
}

/// A column whose gaps of one or two grains are filled, since a second section would cost more than they do.
fn without_short_gaps(column: u64) -> u64 {
    column | (column << 1 & (column >> 1 | column >> 2)) | (column << 2 & column >> 1)
}

/// The number in which just these bits are set.
fn bits(range: Range<u32>) -> u64 {
    u64::MAX.unbounded_shl(range.start) & !u64::MAX.unbounded_shl(range.end)
}

/// From the lowest bit that is set to the highest.
fn span(bits: u64) -> Range<u32> {
    bits.trailing_zeros()..u64::BITS - bits.leading_zeros()
}

/// The runs of bits that are set, the lowest first.
fn runs(mut left: u64) -> impl Iterator<Item = Range<u32>> {
    std::iter::from_fn(move || {
        let start = left.trailing_zeros();
        let run = start..start + left.checked_shr(start)?.trailing_ones();
        left &= u64::MAX.unbounded_shl(run.end);
        Some(run)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn sections_cover_every_grain_and_none_twice(
            rects in prop::collection::vec((0..480u32, 1..200u32, 0..512u32, 1..200u32), 0..12), steps in 1..16u32,
        ) {
            let mut grains = Grains::default();
            for (x, width, y, height) in rects {
                grains.add_cells(x..(x + width).min(480), y..(y + height).min(512));
            }
            let mut covered = [0; OWN_WORDS];
            for Section { words, rows } in grains.sections(steps) {
                for word in words {
                    prop_assert_eq!(covered[word] & bits(rows.clone()), 0);
                    covered[word] |= bits(rows.clone());
                }
            }
            prop_assert!((0..COLUMNS).all(|column| grains.0[column] & !covered[column / 2] == 0));
        }
    }
}
