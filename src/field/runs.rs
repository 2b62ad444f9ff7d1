//! Cells to be painted, as runs along rows.

use super::{Cell, Point};

/// Equal cells side by side, from `x` to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellRun {
    pub x: i64,
    pub y: i64,
    pub length: u32,
    pub cell: Cell,
}

impl CellRun {
    pub fn single(Point { x, y }: Point, cell: Cell) -> Self {
        Self { x, y, length: 1, cell }
    }

    /// The first column past it.
    pub fn end(self) -> i64 {
        self.x + i64::from(self.length)
    }

    /// Its cells from column `left` up to `right`, if it has any there.
    pub fn clipped(self, left: i64, right: i64) -> Option<Self> {
        let (x, end) = (self.x.max(left), self.end().min(right));
        (x < end).then(|| Self { x, length: (end - x) as u32, ..self })
    }
}
