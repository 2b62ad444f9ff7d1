//! `--stats`: a row of counts for each step.

use std::path::Path;
use std::time::{Duration, Instant};

use super::report::{count_names, named_counts};
use crate::error::{Fault, Result};
use crate::format::output::PendingFile;
use crate::run::Run;

/// How long rows may gather in a buffer while someone is reading the stream that they go to.
const STREAM_DELAY: Duration = Duration::from_millis(50);

pub(super) struct Stats {
    writer: csv::Writer<PendingFile>,
    /// Only a rules file can make more worlds.
    counts_worlds: bool,
    flushed: Instant,
}

impl Stats {
    pub fn create(path: &Path, run: &Run) -> Result<Self> {
        let counts_worlds = run.rule().as_rules_file().is_some();
        let writer = csv::Writer::from_writer(PendingFile::create(path)?);
        let mut stats = Self { writer, counts_worlds, flushed: Instant::now() };
        let names = ["step"].iter().chain(count_names(run.rule()));
        stats.write(names.chain(counts_worlds.then_some(&"worlds")))?;
        Ok(stats)
    }

    pub fn record(&mut self, run: &Run) -> Result<()> {
        let counts = named_counts(run)?.into_iter().map(|(_, count)| count);
        let worlds = self.counts_worlds.then(|| run.field().sizes().len() as u128);
        let row = [run.step().into()].into_iter().chain(counts).chain(worlds);
        self.write(row.map(|number| number.to_string()))?;
        if self.writer.get_ref().is_stream() && self.flushed.elapsed() >= STREAM_DELAY {
            self.flush()?;
        }
        Ok(())
    }

    pub fn reader_has_left(&self) -> bool {
        self.writer.get_ref().reader_has_left()
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.writer.into_inner().map_err(|cause| Fault::run(cause.to_string()))?.commit()
    }

    fn write(&mut self, fields: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        self.writer.write_record(fields).map_err(|cause| self.writer.get_ref().failure(cause))
    }

    fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        self.writer.flush().map_err(|cause| self.writer.get_ref().failure(cause))
    }
}
