//! What a run says about itself: `--stats`, `--json`, or a line for people.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::cli::console;
use crate::error::{Fault, Result};
use crate::field::digest::digest;
use crate::format::output::PendingFile;
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::run::Counts;
use crate::run::Run;

/// The counts that mean something under a rule, by the names that scripts know.
fn named(rule: &Rule, counts: Counts) -> Vec<(&'static str, u64)> {
    let Counts { population, lit, born, folded, flips, void, wells } = counts;
    match rule {
        Rule::Pulse(_) => vec![
            ("pulsers", population),
            ("lit", lit),
            ("born", born),
            ("folded", folded),
            ("flips", flips),
            ("void", void),
            ("wells", wells),
        ],
        Rule::RulesFile(_) | Rule::Golly(_) => vec![("population", population)],
    }
}

pub(super) fn json(run: &Run, stepping: Duration) -> Result<()> {
    // Taken first, since it is about the stepping and not about this report.
    let traffic = run.traffic();
    let standing: [(&str, Value); 6] = [
        ("step", run.step().into()),
        ("backend", run.backend().name().into()),
        ("adapter", run.gpu().map(Gpu::name).into()),
        ("worlds", run.field().sizes().len().into()),
        ("digest", format!("{:016x}", digest(run.field())?).into()),
        ("seconds", stepping.as_secs_f64().into()),
    ];
    let costs = [("fallback_cells", traffic.fallback_cells), ("transfer_bytes", traffic.transfer_bytes)];
    let counts =
        named(run.rule(), run.counts()?).into_iter().chain(costs).map(|(key, count)| (key, count.into()));
    let object: Map<_, _> =
        standing.into_iter().chain(counts).map(|(key, value)| (key.to_owned(), value)).collect();
    console::print(Value::Object(object))
}

pub(super) fn summary(run: &Run, stepping: Duration) -> Result<()> {
    let (name, count) = named(run.rule(), run.counts()?)[0];
    let engine = match run.gpu() {
        Some(gpu) if gpu.is_software() => format!("the software adapter {}", gpu.name()),
        Some(gpu) => gpu.name(),
        None => run.backend().name().to_owned(),
    };
    console::note(format!(
        "step {}: {name} {count}; {:.3} s on {engine}",
        run.step(),
        stepping.as_secs_f64()
    ));
    Ok(())
}

/// The file of `--stats`.
pub(super) struct Stats(csv::Writer<PendingFile>);

impl Stats {
    pub fn create(path: &Path, run: &Run) -> Result<Self> {
        let mut stats = Self(csv::Writer::from_writer(PendingFile::create(path)?));
        stats.write(Self::row(run, Counts::default()).map(|(name, _)| name))?;
        Ok(stats)
    }

    pub fn record(&mut self, run: &Run) -> Result<()> {
        self.write(Self::row(run, run.counts()?).map(|(_, count)| count.to_string()))
    }

    pub fn finish(mut self) -> Result<()> {
        self.0.flush().map_err(|cause| self.0.get_ref().failure(cause))?;
        self.0.into_inner().map_err(|cause| Fault::run(cause.to_string()))?.commit()
    }

    fn row(run: &Run, counts: Counts) -> impl Iterator<Item = (&'static str, u64)> {
        let worlds =
            matches!(run.rule(), Rule::RulesFile(_)).then(|| ("worlds", run.field().sizes().len() as u64));
        std::iter::once(("step", run.step())).chain(named(run.rule(), counts)).chain(worlds)
    }

    fn write(&mut self, fields: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        self.0.write_record(fields).map_err(|cause| self.0.get_ref().failure(cause))
    }
}
