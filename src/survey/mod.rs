//! Surveys: many small worlds in one run, each with its own rule, seed or spin.
//!
//! A row is loaded exactly as a single run would be. If it then makes a [`world::SmallWorld`], its rule is only data for a
//! kernel in `cpu` or `gpu`. Any other row is an ordinary run. Rows are computed a batch at a time and handed out in
//! order, so memory does not depend on their number.

mod batch;
mod builder;
mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod name;
mod ordinary;
mod plan;
mod row;
#[cfg(feature = "cli")]
mod sheet;
#[cfg(feature = "cli")]
mod table;
#[cfg(test)]
mod tests;
mod world;

use std::sync::Arc;
use std::time::Duration;

use batch::Runner;
pub use builder::Survey;
pub(crate) use plan::{Rules, SeedList, SurveyPlan};
pub(crate) use row::StopCheck;
pub use row::{Finding, SurveyRow};
#[cfg(feature = "cli")]
pub use sheet::ContactSheet;
#[cfg(feature = "cli")]
pub use table::SurveyTable;

use crate::engine::{Backend, Options};
use crate::error::{Message, Result};
use crate::platform;
use crate::platform::output::Inputs;

/// The most rows in a batch, and the most cells. Both are enough to fill a large GPU.
const MAX_BATCH_ROWS: u64 = 1 << 14;
const MAX_BATCH_CELLS: u64 = 1 << 26;
/// On the CPU, a batch should take about this long. A longer one would hold back its rows, and a shorter one would
/// often leave cores idle.
const BATCH_TIME: Duration = Duration::from_millis(200);

/// A survey under way, from [`Survey::start`]. It gives each row in order, and ends after the first error.
pub struct SurveyRun {
    runner: Runner,
    notes: Vec<Message>,
    inputs: Inputs,
    /// The first row of the next batch.
    next_row: u64,
    batch_rows: u64,
    max_batch_rows: u64,
    finished: std::vec::IntoIter<Result<Finding>>,
}

impl SurveyRun {
    /// Checks every rule, and picks the back end. Once `should_stop` says so, the survey gives the rows that are
    /// done, and then an interruption.
    pub(crate) fn new(plan: SurveyPlan, options: &Options, should_stop: Arc<StopCheck>) -> Result<Self> {
        let checked = plan.check()?;
        let (runner, note) = Runner::new(plan, &checked, options, should_stop)?;
        let max_batch_rows = (MAX_BATCH_CELLS / checked.largest_cells).clamp(1, MAX_BATCH_ROWS);
        Ok(Self {
            runner,
            notes: checked.notes.into_iter().chain(note.map(Message::from)).collect(),
            inputs: checked.inputs,
            next_row: 0,
            batch_rows: 0,
            max_batch_rows,
            finished: Vec::new().into_iter(),
        })
    }

    /// What the user should be told before the first row.
    pub fn notes(&self) -> &[Message] {
        &self.notes
    }

    /// The files that it reads.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// How many rows it has in all.
    pub fn rows(&self) -> u64 {
        self.plan().rows()
    }

    pub(crate) fn plan(&self) -> &SurveyPlan {
        &self.runner.plan
    }

    /// What computes the steps. It is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.runner.backend()
    }

    /// The device that computes the steps, if one does.
    #[cfg(feature = "gpu")]
    pub fn gpu(&self) -> Option<&crate::gpu::Gpu> {
        self.runner.gpu()
    }

    /// Whether the next row has been computed already, so that asking for it will not wait.
    pub fn has_row_ready(&self) -> bool {
        self.finished.len() > 0
    }

    fn run_batch(&mut self) -> Vec<Result<Finding>> {
        // A hardware GPU takes about as long for thousands of worlds as for one.
        let least =
            if self.runner.has_hardware_gpu() { u64::MAX } else { rayon::current_num_threads() as u64 };
        let count = self.batch_rows.max(least).min(self.max_batch_rows);
        let rows = self.next_row..self.next_row.saturating_add(count).min(self.plan().rows());
        self.next_row = rows.end;
        let began = platform::now();
        let outcomes = self.runner.run(rows);
        self.batch_rows = if began.elapsed() < BATCH_TIME { count * 2 } else { count / 2 };
        outcomes
    }
}

impl Iterator for SurveyRun {
    type Item = Result<Finding>;

    fn next(&mut self) -> Option<Self::Item> {
        if !self.has_row_ready() && self.next_row < self.plan().rows() {
            self.finished = self.run_batch().into_iter();
        }
        let outcome = self.finished.next()?;
        if outcome.is_err() {
            (self.finished, self.next_row) = (Vec::new().into_iter(), self.plan().rows());
        }
        Some(outcome)
    }
}
