//! A rectangle of a field at a reduced scale, for drawing.

use rayon::prelude::*;

use super::{Area, Patch, Point, Size};
use crate::error::{Fault, Result};

/// Four numbers for each state, such as its colour and whether it is alive.
pub(crate) type StateValues = [[f32; 4]; 256];

/// A grid of squares, each with the mean value of its cells' states.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Overview {
    /// The top left cell of the first square.
    pub corner: Point,
    /// Each square is `2^level` cells wide.
    pub level: u32,
    /// Squares across and down.
    pub size: Size,
    /// In row order.
    pub means: Vec<[f32; 4]>,
}

impl Overview {
    /// More squares than any screen has pixels.
    const MAX_SQUARES: u128 = 1 << 28;

    /// Squares that cover `area` and all have one mean. One square of their grid begins at `grid`.
    pub fn filled(area: Area, level: u32, grid: Point, mean: [f32; 4]) -> Result<Self> {
        let too_many = || Fault::input("that is too much of the field to show at this scale");
        let axis = |start: i64, length: u64, grid: i64| {
            let first = (i128::from(start) - i128::from(grid)).checked_shr(level)? << level;
            let first = first + i128::from(grid);
            let squares =
                (i128::from(start) + i128::from(length) - first).unsigned_abs().div_ceil(1 << level);
            Some((i64::try_from(first).ok()?, u32::try_from(squares).ok()?))
        };
        let (x, across) = axis(area.x, area.width, grid.x).ok_or_else(too_many)?;
        let (y, down) = axis(area.y, area.height, grid.y).ok_or_else(too_many)?;
        let size = Size::new(across, down);
        if level > 63 || u128::from(size.cells()) > Self::MAX_SQUARES {
            return Err(too_many());
        }
        Ok(Self { corner: Point::new(x, y), level, size, means: vec![mean; size.cells() as usize] })
    }

    /// The cells that the squares cover.
    pub fn area(&self) -> Area {
        let cells = |squares: u32| u64::from(squares).saturating_mul(1 << self.level);
        Area {
            x: self.corner.x,
            y: self.corner.y,
            width: cells(self.size.width),
            height: cells(self.size.height),
        }
    }

    /// Puts a patch in place of background. It must lie within [`Self::area`].
    pub(super) fn add(&mut self, corner: Point, patch: &Patch, background: u8, values: &StateValues) {
        let (level, across, size) = (self.level, self.size.width as usize, patch.size());
        let (left, top) = (corner.x.abs_diff(self.corner.x), corner.y.abs_diff(self.corner.y));
        let bottom = top + u64::from(size.height);
        let (first_row, last_row) = ((top >> level) as usize, ((bottom - 1) >> level) as usize);
        let first_column = (left >> level) as usize;
        let columns = ((left + u64::from(size.width) - 1) >> level) as usize + 1 - first_column;
        let share = 0.25f64.powi(level as i32);
        let empty = values[usize::from(background)];
        let rows = self.means.par_chunks_mut(across).enumerate().take(last_row + 1).skip(first_row);
        rows.for_each(|(row, means)| {
            // Single precision would stop adding small values to a large sum.
            let mut sums = vec![[0f64; 4]; columns];
            let row = row as u64;
            for y in (row << level).max(top)..(row + 1).saturating_mul(1 << level).min(bottom) {
                for (x, &state) in (left..).zip(patch.row((y - top) as u32)) {
                    if state != background {
                        let (sum, value) =
                            (&mut sums[(x >> level) as usize - first_column], values[usize::from(state)]);
                        (0..4).for_each(|part| sum[part] += f64::from(value[part] - empty[part]));
                    }
                }
            }
            for (mean, sum) in means[first_column..].iter_mut().zip(sums) {
                (0..4).for_each(|part| mean[part] += (sum[part] * share) as f32);
            }
        });
    }
}
