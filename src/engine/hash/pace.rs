//! How long jumps are, and when the caller hears of them. None of this changes a result.
//!
//! Longer jumps share more work, but a jump that is stopped leaves the run where the jump began. So the *stride*, which
//! is the length of the next jump, grows for as long as a jump takes only a small part of the run's time so far.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::engine::Progress;
use crate::platform::{self, Instant};

/// The stride when nothing is known of what a step costs.
pub(super) const FIRST_STRIDE: u64 = 16;

/// A jump of this many steps needs a node of level 65, the largest whose steps can be counted in 64 bits.
pub(super) const MAX_STRIDE: u64 = 1 << 62;

/// How often the caller is told the step during a jump.
const REPORT_INTERVAL: Duration = Duration::from_millis(2);

/// After a jump that is quicker than this, the stride grows by far more than usual.
const QUICK: Duration = Duration::from_millis(20);

/// No jump that takes less than this counts as slow.
const SLOW: Duration = Duration::from_secs(1);

/// The clock of one advance.
pub(super) struct Watch<'a> {
    progress: Progress<'a>,
    began: Instant,
    jump_began: Instant,
    last_report: Instant,
}

impl<'a> Watch<'a> {
    pub fn new(progress: Progress<'a>) -> Self {
        let now = platform::now();
        Self { progress, began: now, jump_began: now, last_report: now }
    }

    pub fn begin_jump(&mut self) {
        self.jump_began = platform::now();
    }

    pub fn report(&mut self, step: u64) -> ControlFlow<()> {
        let flow = (self.progress)(step);
        self.last_report = platform::now();
        flow
    }

    pub fn report_if_due(&mut self, step: u64) -> ControlFlow<()> {
        if self.last_report.elapsed() < REPORT_INTERVAL {
            ControlFlow::Continue(())
        } else {
            self.report(step)
        }
    }

    /// Whether the jump should give way to shorter ones. They will find the results that it has finished.
    pub fn is_jump_overdue(&self) -> bool {
        self.jump_began.elapsed() > 8 * self.slow()
    }

    /// The stride after a jump of `length` steps that has just ended.
    pub fn next_stride(&self, stride: u64, length: u64) -> u64 {
        let factor = match self.jump_began.elapsed() {
            time if time < QUICK => 16,
            time if time < self.slow() => 2,
            _ => 1,
        };
        // A short jump says nothing of what a long one would cost.
        stride.max(length.next_power_of_two().saturating_mul(factor)).min(MAX_STRIDE)
    }

    fn slow(&self) -> Duration {
        SLOW.max((self.jump_began - self.began) / 8)
    }
}

/// The stride after a jump of `length` steps was overdue.
pub(super) fn shorter_stride(length: u64) -> u64 {
    (length.next_power_of_two() / 8).max(1)
}
