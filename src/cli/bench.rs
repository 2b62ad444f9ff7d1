//! `pulsefield bench`.

use clap::ValueEnum;

use super::console;
use crate::bench::{self, Plan, Workload};
use crate::engine::Backend;
use crate::error::{Fault, Result};
use crate::field::Size;

const EXAMPLES: &str = "\
Examples:
  pulsefield bench                                  everything; it takes some minutes
  pulsefield bench pulse life --json                two workloads, for a script
  pulsefield bench pulse --backend gpu --size 8192";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// What to measure [default: all]
    #[arg(value_enum, value_name = "WORKLOAD")]
    workloads: Vec<Workload>,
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let Args { workloads, backend, adapter, size, runs, quick, json } = args;
    let workloads = if workloads.is_empty() { Workload::value_variants().to_vec() } else { workloads };
    let bar = console::progress_bar(workloads.len() as u64, "workloads");
    let report =
        bench::measure(&Plan { workloads, backend, adapter, size, runs: runs.into(), quick }, || bar.inc(1))?;
    drop(bar);
    if json {
        console::print(serde_json::to_string_pretty(&report).map_err(|cause| Fault::run(cause.to_string()))?)
    } else {
        console::print(report)
    }
}
