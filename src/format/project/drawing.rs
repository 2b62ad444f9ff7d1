//! A world as a project gives it, which takes no memory for the cells that it leaves out.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::field::{Cell, CellKinds, Link, Patch, Rect, Size, Source};

/// Rows of states, laid on a background from one corner and wrapped around the world.
pub(super) struct Drawing {
    pub size: Size,
    pub background: u8,
    /// The column and row of the first row's first cell.
    pub corner: (u32, u32),
    /// No more than the world has, and none longer than the world is wide.
    pub rows: Vec<Box<[u8]>>,
    /// By row, then column.
    pub links: BTreeMap<(u32, u32), Link>,
}

impl Drawing {
    pub fn state(&self, x: u32, y: u32) -> u8 {
        let column = (x + self.size.width - self.corner.0) % self.size.width;
        self.row(y).get(column as usize).copied().unwrap_or(self.background)
    }

    /// The smallest size that holds the rows, and at least one cell.
    pub fn extent(&self) -> Size {
        let width = self.rows.iter().map(|row| row.len()).max().unwrap_or(0);
        Size::new(width.max(1) as u32, self.rows.len().max(1) as u32)
    }

    /// What is drawn in a row of the world, from the corner's column on.
    fn row(&self, y: u32) -> &[u8] {
        let index = (y + self.size.height - self.corner.1) % self.size.height;
        self.rows.get(index as usize).map_or(&[], |row| row)
    }
}

impl Source for Drawing {
    fn cell_kinds(&self) -> CellKinds {
        CellKinds {
            second_vectors: self.links.values().any(|link| link.second.is_some()),
            ..CellKinds::of_states(self.rows.iter().flatten().copied())
        }
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        let rows = band.y..band.y + band.size.height;
        let links = self.links.range((rows.start, 0)..(rows.end, 0));
        if rows.clone().all(|y| self.row(y).is_empty()) && links.clone().next().is_none() {
            return Ok(None);
        }
        let mut patch = Patch::filled(band.size, self.background);
        for (y, states) in rows.zip(patch.states_mut().chunks_mut(band.size.width as usize)) {
            let drawn = self.row(y);
            states[..drawn.len()].copy_from_slice(drawn);
            states.rotate_right(self.corner.0 as usize);
        }
        for (&(y, x), &link) in links {
            patch.set(x, y - band.y, Cell::linked(self.state(x, y), link));
        }
        Ok(Some(patch))
    }
}
