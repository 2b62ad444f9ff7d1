//! The worker's way to the window.

use std::sync::Arc;

use pulsefield::{Error, Message, platform};

use super::messages::Report;
use crate::flags::spell;

#[derive(Clone)]
pub(super) struct Reporter(pub Arc<dyn Fn(Report) + Send + Sync>);

impl Reporter {
    pub fn send(&self, report: Report) {
        let is_before_long_work = matches!(report, Report::Busy(_));
        self.0(report);
        if is_before_long_work {
            platform::yield_now();
        }
    }

    pub fn note(&self, note: impl Into<Message>) {
        self.send(Report::Note(spell(note)));
    }

    pub fn fail(&self, error: Error) {
        self.send(Report::Failed(spell(error)));
    }
}
