//! Timing Golly's `bgolly` on the same field, where it is installed.

use std::path::Path;
use std::process::{Command, Stdio};

use super::timing::{Contender, seconds};
use crate::error::{Error, Result};
use crate::format::save::save;
use crate::setup::RunState;

const FILE: &str = "field.rle";

fn bgolly() -> Command {
    let mut command = Command::new("bgolly");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

pub(super) fn is_installed() -> bool {
    bgolly().status().is_ok()
}

/// `steps` steps of a field, less the time that it takes to load the field.
pub(super) fn contender(
    algorithm: &'static str,
    run_state: RunState,
    rule_file: Option<&Path>,
    steps: u64,
) -> Result<Contender<'static>> {
    let failed = |cause: &dyn std::fmt::Display| Error::run(format!("cannot time bgolly: {cause}"));
    let folder = tempfile::tempdir().map_err(|cause| failed(&cause))?;
    save(&folder.path().join(FILE), run_state, 0, rule_file)?;
    // Golly needs the trailing slash that this adds.
    let rules = rule_file.and_then(Path::parent).map(|rules| rules.join(""));
    let time = move |steps: u64| {
        let mut command = bgolly();
        command.args(["-q", "-q", "-a", algorithm, "-m", &steps.to_string()]);
        if let Some(rules) = &rules {
            command.arg("-s").arg(rules);
        }
        command.arg(folder.path().join(FILE));
        seconds(|| match command.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(failed(&status)),
            Err(cause) => Err(failed(&cause)),
        })
    };
    let cells = (run_state.field.sizes()[0].cells() * steps) as f64;
    Ok(Contender::new(cells, move || Ok((time(steps)? - time(0)?).max(1e-6))))
}
