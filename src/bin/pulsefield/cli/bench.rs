//! `pulsefield bench`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::console;
use pulsefield::bench::{self, BenchPlan, Workload};
use pulsefield::files::{Inputs, PendingFile, extension};
use pulsefield::{Backend, Error, Result, Size};

const EXAMPLES: &str = "\
Examples:
  pulsefield bench                                  everything; it takes some minutes
  pulsefield bench pulse life --json                two workloads, for a script
  pulsefield bench pulse --backend gpu --size 8192
  pulsefield bench sizes --chart sizes.svg          the rate on each size of field, drawn
  pulsefield bench --rule B36/S23                   a rule of your own
  pulsefield bench life --compare old.json          against an earlier --json
  pulsefield bench --tune                           fit the kernels to this GPU";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// What to measure [default: all]
    #[arg(value_enum, value_name = "WORKLOAD")]
    workloads: Vec<Workload>,
    /// Measure a dense soup under this rule; with no workload named, only that
    #[arg(long, conflicts_with = "tune")]
    rule: Option<String>,
    /// Give each figure's ratio to the same in this output of `bench --json`
    #[arg(long, value_name = "OLD.json", conflicts_with = "tune")]
    compare: Option<PathBuf>,
    /// gpu or cpu alone; auto is both
    #[arg(long, value_enum, default_value_t, hide_possible_values = true)]
    backend: Backend,
    /// Part of an adapter's name, from `pulsefield adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The field of each stepping workload, in place of its own
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Timed runs of each, after one to warm up
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Tiny fields and few steps: it shows that all works, and measures nothing of use
    #[arg(long)]
    quick: bool,
    /// Time the shapes of the GPU's kernels, and keep the best for later runs
    #[arg(long, conflicts_with = "chart")]
    tune: bool,
    /// Draw the rates of the `sizes` workload, which this adds
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let Args { mut workloads, rule, compare, backend, adapter, size, runs, quick, tune, chart, json } = args;
    if workloads.is_empty() && rule.is_none() {
        workloads = Workload::value_variants().to_vec();
    }
    if let Some(path) = &chart {
        check_chart(path)?;
        workloads.extend((!workloads.contains(&Workload::Sizes)).then_some(Workload::Sizes));
    }
    let bar = console::progress_bar(workloads.len() as u64, "workloads");
    let plan = BenchPlan { workloads, rule, compare, backend, adapter, size, runs: runs.into(), quick, tune };
    let report = bench::measure(&plan, || bar.inc(1))?;
    drop(bar);
    console::print_report(&report, json)?;
    let Some(path) = chart else { return Ok(()) };
    let mut file = PendingFile::create(&path)?;
    file.write_all(report.chart().as_bytes()).map_err(|cause| file.failure(cause))?;
    file.commit()
}

/// Finds out before the measurements whether their chart could be written.
fn check_chart(path: &Path) -> Result<()> {
    if extension(path) != "svg" {
        return Err(Error::input(format!(
            "cannot write {}: a chart's extension must be .svg",
            path.display()
        )));
    }
    Inputs::default().check(path).map(drop)
}
