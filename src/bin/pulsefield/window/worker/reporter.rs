//! The worker's way to the window.

use std::sync::Arc;

use pulsefield::{Error, Message};

use super::messages::Report;
use crate::flags::spell;

#[derive(Clone)]
pub(super) struct Reporter(pub Arc<dyn Fn(Report) + Send + Sync>);

impl Reporter {
    pub fn send(&self, report: Report) {
        self.0(report);
    }

    pub fn note(&self, note: impl Into<Message>) {
        self.send(Report::Note(spell(note)));
    }

    pub fn fail(&self, error: Error) {
        self.send(Report::Failed(spell(error)));
    }
}
