//! What is counted during a run.
//!
//! Each family of rules lists its own [`Counter`]s, and the engines keep them without knowing what they mean.

use std::ops::{Index, IndexMut};

/// The most counters that a family may have.
pub(crate) const MAX_COUNTERS: usize = 7;

/// The number of the counter that every family has: how many cells are alive.
pub(crate) const POPULATION: usize = 0;

/// How one count comes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    /// The cells of the field as it stands that pass a test.
    Cells(PlaneTest),
    /// The population as the last step left it. Edits do not change it.
    PopulationAfterStep,
    /// Events that the family's kernels report, in the last step only.
    EventsInStep,
    /// Events that the family's kernels report, over the whole run.
    EventsInRun,
}

/// A test on the stored bits of a cell. Each mask has one bit per plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaneTest {
    /// At least one of these planes is set. With no planes, no cell passes.
    Any(u32),
    /// All of these planes are set.
    All(u32),
}

/// The value of each of a rule's counters, by its number. Numbers that the rule does not use stay 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally(pub [u64; MAX_COUNTERS]);

impl Tally {
    pub fn population(&self) -> u64 {
        self[POPULATION]
    }
}

impl Index<usize> for Tally {
    type Output = u64;

    fn index(&self, counter: usize) -> &u64 {
        &self.0[counter]
    }
}

impl IndexMut<usize> for Tally {
    fn index_mut(&mut self, counter: usize) -> &mut u64 {
        &mut self.0[counter]
    }
}
