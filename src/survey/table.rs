//! A survey's rows as a CSV file.

use std::path::Path;

use super::SurveyRow;
use super::name::is_text_in_spreadsheet;
use crate::error::{Error, Result};
use crate::platform::output::PendingFile;

const COLUMNS: [&str; 7] = ["rule", "seed", "spin", "population", "changed", "period", "digest"];

/// A survey's rows as a CSV file.
pub struct SurveyTable(csv::Writer<PendingFile>);

impl SurveyTable {
    /// Starts the file with its heading.
    pub fn create(path: &Path) -> Result<Self> {
        let mut table = Self(csv::Writer::from_writer(PendingFile::create(path)?));
        table.write(COLUMNS).map(|()| table)
    }

    /// Writes one row.
    pub fn add(&mut self, row: &SurveyRow) -> Result<()> {
        // Only a rule that has no file can be left with such a name. To a spreadsheet, an apostrophe means text.
        let mark = if is_text_in_spreadsheet(&row.rule) { "" } else { "'" };
        self.write([
            format!("{mark}{}", row.rule),
            row.seed.to_string(),
            row.spin.map(|spin| spin.to_string()).unwrap_or_default(),
            row.population.to_string(),
            row.changed.to_string(),
            row.period.map(|period| period.to_string()).unwrap_or_default(),
            format!("{:016x}", row.digest),
        ])
    }

    /// Hands the rows so far to whoever is reading a stream.
    pub fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(|cause| self.0.get_ref().failure(cause))
    }

    /// As [`PendingFile::reader_has_left`].
    pub fn reader_has_left(&self) -> bool {
        self.0.get_ref().reader_has_left()
    }

    /// The file with all its rows, for the caller to commit.
    pub fn into_file(mut self) -> Result<PendingFile> {
        self.flush()?;
        self.0.into_inner().map_err(|cause| Error::run(cause.to_string()))
    }

    fn write(&mut self, fields: [impl AsRef<[u8]>; COLUMNS.len()]) -> Result<()> {
        self.0.write_record(fields).map_err(|cause| self.0.get_ref().failure(cause))
    }
}
