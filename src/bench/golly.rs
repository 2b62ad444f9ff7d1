//! Timing Golly's `bgolly` on the same field, where it is installed.

use std::path::Path;
use std::process::{Command, Stdio};

use super::timing::{Timing, seconds};
use crate::error::{Fault, Result};
use crate::format::save::save;
use crate::setup::RunState;

fn bgolly() -> Command {
    let mut command = Command::new("bgolly");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

pub(super) fn is_installed() -> bool {
    bgolly().status().is_ok()
}

/// Cells a second over `steps` steps, less the time that it takes to load the field.
pub(super) fn rate(
    algorithm: &str,
    run_state: RunState,
    rule_file: Option<&Path>,
    steps: u64,
    runs: usize,
) -> Result<f64> {
    let failed = |cause: &dyn std::fmt::Display| Fault::run(format!("cannot time bgolly: {cause}"));
    let folder = tempfile::tempdir().map_err(|cause| failed(&cause))?;
    let pattern = folder.path().join("field.rle");
    save(&pattern, run_state, 0, rule_file)?;
    let time = |steps: u64| {
        let mut command = bgolly();
        command.args(["-q", "-q", "-a", algorithm, "-m", &steps.to_string()]);
        if let Some(rules) = rule_file.and_then(Path::parent) {
            // Golly needs the trailing slash that this adds.
            command.arg("-s").arg(rules.join(""));
        }
        command.arg(&pattern);
        let mut run = || match command.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(failed(&status)),
            Err(cause) => Err(failed(&cause)),
        };
        (0..runs).map(|_| seconds(&mut run)).collect::<Result<_>>().map(Timing::from_samples)
    };
    let stepping = time(steps)?.median - time(0)?.median;
    Ok((run_state.field.sizes()[0].cells() * steps) as f64 / stepping.max(1e-6))
}
