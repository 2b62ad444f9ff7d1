//! `doctor` and a brief `bench`, as one report to copy.

use std::ops::ControlFlow;

use pulsefield::bench;
use pulsefield::doctor::{CHECK_COUNT, examine};

use super::messages::Report;
use super::motion::Course;
use super::session::Session;
use crate::flags::spell;

/// The most rates that the bench measures. Each takes about as long as this many of the doctor's checks.
const RATES: usize = 4;
const CHECKS_PER_RATE: usize = 4;

impl Session {
    /// A failure is part of the report, which is there to tell of such things.
    pub fn check_up(&mut self) {
        self.motion.set(Course::Still);
        let mut done = 0;
        let mut progress = |checks: usize| {
            self.reporter
                .send(Report::CheckingUp(done as f32 / (CHECK_COUNT + RATES * CHECKS_PER_RATE) as f32));
            done += checks;
            if self.inbox.says_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let doctor = examine(None, || progress(1)).map(|diagnosis| diagnosis.to_string());
        let bench = bench::brief(|| progress(CHECKS_PER_RATE)).map(|report| report.to_string());
        if !self.inbox.says_stop() {
            let [doctor, bench] = [doctor, bench].map(|part| part.unwrap_or_else(spell));
            self.reporter.send(Report::CheckedUp(format!("doctor\n{doctor}\n\nbench\n{bench}")));
        }
    }
}
