//! `--stats`: rows of counts as the run goes.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::cli::console;
use crate::error::{Error, Result};
use crate::field::CellKinds;
use crate::format::output::PendingFile;
use crate::run::count_names;
use crate::run::{Run, occurring, state_key};

/// How long rows may gather in a buffer while someone is reading the stream that they go to.
const STREAM_DELAY: Duration = Duration::from_millis(50);

pub(super) struct Stats {
    writer: csv::Writer<PendingFile>,
    /// Only a rules file can make more worlds.
    counts_worlds: bool,
    /// The states that have a column.
    states: Vec<u8>,
    /// Rows that are not written yet, since the run may still end before them. Each begins with its step.
    held: VecDeque<Vec<u128>>,
    /// The step of the last row that was written, or else the run's first.
    written_through: u64,
    flushed: Instant,
}

impl Stats {
    pub fn create(path: &Path, run: &Run, with_states: bool) -> Result<Self> {
        let (rule, states) = (run.rule(), if with_states { possible_states(run)? } else { Vec::new() });
        let counts_worlds = rule.as_rules_file().is_some();
        let names = ["step"].iter().chain(count_names(rule)).chain(counts_worlds.then_some(&"worlds"));
        // A state's key is a letter or a number, never the user's own word, which a spreadsheet might take for a formula.
        let header: Vec<_> = names
            .map(ToString::to_string)
            .chain(states.iter().map(|&state| state_key(rule, state)))
            .collect();
        let writer = csv::Writer::from_writer(PendingFile::create(path)?);
        let mut stats = Self {
            writer,
            counts_worlds,
            states,
            held: VecDeque::new(),
            written_through: run.step(),
            flushed: Instant::now(),
        };
        stats.write(header.iter())?;
        Ok(stats)
    }

    /// Makes the row for the present step, and holds it until [`Self::write_through`] reaches it.
    pub fn record(&mut self, run: &Run) -> Result<()> {
        let mut row = vec![run.step().into()];
        row.extend(run.named_counts()?.into_iter().map(|(_, count)| count));
        row.extend(self.counts_worlds.then(|| run.field().sizes().len() as u128));
        if !self.states.is_empty() {
            let counts = run.state_counts()?;
            row.extend(self.states.iter().map(|&state| counts[usize::from(state)]));
        }
        self.held.push_back(row);
        Ok(())
    }

    /// Writes the rows up to this step.
    pub fn write_through(&mut self, step: u64) -> Result<()> {
        while let Some(row) = self.held.pop_front_if(|row| row[0] <= step.into()) {
            self.written_through = row[0] as u64;
            self.write(row.iter().map(u128::to_string))?;
        }
        if self.writer.get_ref().is_stream() && self.flushed.elapsed() >= STREAM_DELAY {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the last rows. The step at which the run has ended gets one, whether or not one was due.
    pub fn end_at(&mut self, run: &Run) -> Result<()> {
        self.write_through(run.step())?;
        self.held.clear();
        if self.written_through < run.step() {
            self.record(run)?;
        }
        self.write_through(run.step())
    }

    pub fn reader_has_left(&self) -> bool {
        self.writer.get_ref().reader_has_left()
    }

    pub fn finish(mut self, is_whole: bool) -> Result<()> {
        self.flush()?;
        let file = self.writer.into_inner().map_err(|cause| Error::run(cause.to_string()))?;
        console::finish(file, is_whole, PendingFile::commit)
    }

    fn write(&mut self, fields: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        self.writer.write_record(fields).map_err(|cause| self.writer.get_ref().failure(cause))
    }

    fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        self.writer.flush().map_err(|cause| self.writer.get_ref().failure(cause))
    }
}

/// The rule's states, besides the background. Of the pulse rule's 256, they are only those that this run can reach.
fn possible_states(run: &Run) -> Result<Vec<u8>> {
    let (rule, counts) = (run.rule(), run.state_counts()?);
    let numbered = if rule.as_pulse().is_some() { Vec::new() } else { rule.numbered_states() };
    let known = CellKinds::of_states(occurring(&counts).map(|(state, _)| state).chain(numbered));
    Ok(rule.encoding(known).cell_kinds().states.iter().filter(|&state| state != rule.background()).collect())
}
