//! The fingerprints of earlier steps, in bounded memory.

use std::collections::BTreeSet;

/// The steps of a search whose keys are kept. At first that is every step. Whenever the set is full, every other one
/// is dropped, so it holds each step whose distance from the first is a multiple of the *stride*.
///
/// Once a field has entered a cycle, a step that is kept comes within one stride. So a repeat is noticed less than one
/// stride after it first happens, and exactly one period after the step that it matches.
pub(super) struct Seen {
    first_step: u64,
    stride: u64,
    capacity: usize,
    /// Keys, each with a step that had it.
    entries: BTreeSet<(u64, u64)>,
}

impl Seen {
    pub fn new(first_step: u64, capacity: usize) -> Self {
        Self { first_step, stride: 1, capacity, entries: BTreeSet::new() }
    }

    /// How many steps may pass between a repeat and the step at which it is noticed.
    pub fn delay(&self) -> u64 {
        self.stride - 1
    }

    /// The steps that had this key.
    pub fn steps_with(&self, key: u64) -> Vec<u64> {
        self.entries.range((key, 0)..=(key, u64::MAX)).map(|&(_, step)| step).collect()
    }

    pub fn note(&mut self, key: u64, step: u64) {
        let first_step = self.first_step;
        if self.entries.len() >= self.capacity {
            self.stride *= 2;
            self.entries.retain(|&(_, step)| (step - first_step).is_multiple_of(self.stride));
        }
        if (step - first_step).is_multiple_of(self.stride) {
            self.entries.insert((key, step));
        }
    }
}
