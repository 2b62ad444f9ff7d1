//! `pulsefield doctor`.

use std::ops::ControlFlow;

use pulsefield::doctor::{CHECK_COUNT, examine};
use pulsefield::{Error, Result};

use super::console;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Part of an adapter's name, from `pulsefield adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(Args { adapter, json }: Args) -> Result<()> {
    let bar = console::progress_bar(CHECK_COUNT as u64, "checks");
    let diagnosis = examine(adapter.as_deref(), || {
        bar.inc(1);
        ControlFlow::Continue(())
    })?;
    drop(bar);
    console::print_report(&diagnosis, json)?;
    // This goes to standard error, so the report itself never holds a path.
    if let Err(cause) = diagnosis.keep() {
        console::note(format!("the results are not kept for --backend auto: {cause}"));
    }
    match diagnosis.failures() {
        0 => Ok(()),
        count => Err(Error::run(format!(
            "{count} of {CHECK_COUNT} checks failed. From now on --backend auto takes those kinds of step on the CPU. Try a newer \
             driver, and please put this report in a bug report"
        ))),
    }
}
