//! Cells kept as runs, in row order.

use std::ops::Range;

use super::{Cells, Run};
use crate::error::Result;
use crate::field::Size;
use crate::memory::ensure_room;

pub(super) struct Runs {
    /// Each row that has live cells, and where its words begin.
    rows: Vec<(u32, usize)>,
    /// A run's length, then its state in the low byte. Gaps are runs of state 0.
    words: Vec<u32>,
    /// The column after the last run.
    end: u32,
    /// From the top left to the last live row and column.
    pub extent: Size,
}

impl Runs {
    /// Has room for this many runs and gaps.
    pub fn with_room(runs: usize, file: &str) -> Result<Self> {
        ensure_room(4 * runs as u64, file)?;
        Ok(Self { rows: Vec::new(), words: Vec::with_capacity(runs), end: 0, extent: Size::new(0, 0) })
    }

    /// Adds live cells that come after all the others, and lie within a field of the largest size.
    pub fn push(&mut self, Run { x, y, length, state }: Run) {
        if y >= self.extent.height {
            self.rows.push((y, self.words.len()));
            self.end = 0;
        }
        if x > self.end {
            self.words.push((x - self.end) << 8);
        }
        match self.words.last_mut() {
            Some(last) if x > 0 && *last as u8 == state => *last += length << 8,
            _ => self.words.push(length << 8 | u32::from(state)),
        }
        self.end = x + length;
        self.extent = Size::new(self.extent.width.max(self.end), y + 1);
    }
}

impl Cells for Runs {
    fn for_each_run(&self, rows: Range<u32>, visit: &mut dyn FnMut(Run)) {
        let before = |row: u32| self.rows.partition_point(|&(y, _)| y < row);
        for index in before(rows.start)..before(rows.end) {
            let (y, start) = self.rows[index];
            let end = self.rows.get(index + 1).map_or(self.words.len(), |&(_, next)| next);
            let mut x = 0;
            for &word in &self.words[start..end] {
                let (length, state) = (word >> 8, word as u8);
                if state != 0 {
                    visit(Run { x, y, length, state });
                }
                x += length;
            }
        }
    }
}
