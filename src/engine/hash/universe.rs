//! A run on the open plane, as plain data.

use crate::field::quadtree::Quadtree;
use crate::rule::{Rule, Tally};

/// What HashLife starts from, hands on to another engine, and keeps as a checkpoint.
#[derive(Clone)]
pub(crate) struct Universe {
    pub rule: Rule,
    pub step: u64,
    /// Only the counts that cannot be read off the cells are used.
    pub tally: Tally,
    pub cells: Quadtree,
    /// State 1 is a well. It is empty unless the rule has wells.
    pub wells: Quadtree,
}

impl Universe {
    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.cells.bytes() + self.wells.bytes()
    }
}
