//! Cells to be painted, as runs along rows.

use std::collections::BTreeMap;

use super::{Area, Cell, CellKinds, Patch, Place, Point, Size};
use crate::error::Result;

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

    /// The same cells in the same order, with equal neighbours joined.
    pub fn of_cells(cells: impl IntoIterator<Item = (Point, Cell)>) -> Vec<Self> {
        let mut runs = Vec::new();
        cells.into_iter().for_each(|(point, cell)| Self::single(point, cell).append_to(&mut runs));
        runs
    }

    /// As [`Self::of_cells`], for places that are all in one world.
    pub fn of_places(cells: &[(Place, Cell)]) -> Vec<Self> {
        Self::of_cells(cells.iter().map(|&(place, cell)| (place.into(), cell)))
    }

    /// Every cell of a patch that has its top left at `corner`.
    pub fn of_patch(corner: Point, patch: &Patch) -> Vec<Self> {
        let Size { width, height } = patch.size();
        let row =
            |y: u32| (0..width).map(move |x| Point::new(corner.x + i64::from(x), corner.y + i64::from(y)));
        Self::of_cells((0..height).flat_map(row).zip(patch.cells()))
    }

    /// Runs with the same effect that do not overlap, in row order. Where two of `runs` overlap, the later wins.
    pub fn flattened(mut runs: Vec<Self>) -> Vec<Self> {
        runs.retain(|run| run.length > 0);
        runs.sort_by_key(|run| run.y);
        let mut flat = Vec::new();
        for row in runs.chunk_by(|a, b| a.y == b.y) {
            if row.is_sorted_by(|a, b| a.end() <= b.x) {
                row.iter().for_each(|run| run.append_to(&mut flat));
                continue;
            }
            let mut by_x = BTreeMap::<i64, Self>::new();
            for &run in row {
                while let Some((_, &under)) = by_x.range(..run.end()).next_back()
                    && under.end() > run.x
                {
                    by_x.remove(&under.x);
                    let rest =
                        under.clipped(i64::MIN, run.x).into_iter().chain(under.clipped(run.end(), i64::MAX));
                    by_x.extend(rest.map(|part| (part.x, part)));
                }
                by_x.insert(run.x, run);
            }
            by_x.into_values().for_each(|run| run.append_to(&mut flat));
        }
        flat
    }

    /// Hands the cells to `write` in order, in lists that stay small however many there are.
    ///
    /// A new kind of cell may need a wider encoding, and so fail. One of each kind is therefore written beforehand, so
    /// that such a failure comes before any change.
    pub fn in_batches(runs: &[Self], mut write: impl FnMut(&[(Point, Cell)]) -> Result<()>) -> Result<()> {
        const BATCH: usize = 1 << 16;
        let mut kinds = CellKinds::default();
        let firsts = runs.iter().filter(|run| {
            let before = kinds;
            kinds.include(run.cell);
            kinds != before
        });
        let runs = firsts.map(|&run| Self { length: 1, ..run }).chain(runs.iter().copied());
        let mut cells =
            runs.flat_map(|run| (run.x..run.end()).map(move |x| (Point::new(x, run.y), run.cell)));
        loop {
            let batch: Vec<_> = cells.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(());
            }
            write(&batch)?;
        }
    }

    /// The first column past it.
    pub fn end(self) -> i64 {
        self.x.saturating_add(self.length.into())
    }

    pub fn area(self) -> Area {
        Area::at(Point::new(self.x, self.y), Size::new(self.length, 1))
    }

    /// Its cells from column `left` up to `right`, if it has any there.
    pub fn clipped(self, left: i64, right: i64) -> Option<Self> {
        let (x, end) = (self.x.max(left), self.end().min(right));
        (x < end).then(|| Self { x, length: (end - x) as u32, ..self })
    }

    fn append_to(self, runs: &mut Vec<Self>) {
        match runs.last_mut() {
            Some(last)
                if (last.end(), last.y, last.cell) == (self.x, self.y, self.cell)
                    && last.length.checked_add(self.length).is_some() =>
            {
                last.length += self.length
            }
            _ => runs.push(self),
        }
    }
}
