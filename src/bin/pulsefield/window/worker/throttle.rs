//! Keeping measurements from slowing a run.

use std::time::Duration;

use pulsefield::platform::{self, Instant};

/// Limits a measurement to a small share of the time while the run is in a hurry.
#[derive(Default)]
pub(super) struct Throttle {
    is_current: bool,
    not_before: Option<Instant>,
    last_cost: Duration,
}

impl Throttle {
    const MIN_REST: Duration = Duration::from_millis(50);
    /// The rest after a measurement is this many times its cost.
    const REST: u32 = 10;

    pub fn outdate(&mut self) {
        self.is_current = false;
    }

    /// Does the work if its last result is out of date, and it has rested long enough.
    pub fn run<T>(&mut self, hurried: bool, work: impl FnOnce() -> T) -> Option<T> {
        let began = platform::now();
        if self.is_current || (hurried && self.not_before.is_some_and(|time| began < time)) {
            return None;
        }
        let result = work();
        // One slow measurement proves little: it may have compiled a shader, or waited for a frame.
        let cost = began.elapsed();
        let rest = (cost.min(self.last_cost) * Self::REST).max(Self::MIN_REST);
        *self = Self { is_current: true, not_before: Some(began + rest), last_cost: cost };
        Some(result)
    }
}
