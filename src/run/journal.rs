//! A run's edits as data that can be stored. With what the run began from, they make its timeline again.

use super::{Operation, Run};
use crate::error::{Error, Result};
use crate::rule::Rule;

impl Run {
    /// From now on, each change to the log waits for [`Self::take_journal`].
    pub fn start_journal(&mut self) {
        self.log.journal = Some(Vec::new());
    }

    pub fn take_journal(&mut self) -> Vec<Operation> {
        self.log.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Gives a new run the edits of another that had the same start. It takes no step: they lie ahead on its timeline.
    pub fn repeat_journal(&mut self, journal: Vec<Operation>) -> Result<()> {
        let fits = journal.into_iter().all(|operation| self.log.repeat(operation));
        if !fits || ![self.step()].into_iter().chain(self.edited_steps()).is_sorted() {
            return Err(Error::input("the journal of edits is damaged"));
        }
        self.log.forget_undone();
        self.last_step = self.edited_steps().last().unwrap_or(self.last_step);
        self.advance(0)
    }

    /// The rule at the timeline's end.
    pub fn last_rule(&self) -> &Rule {
        self.log.last_rule().unwrap_or(self.rule())
    }
}
