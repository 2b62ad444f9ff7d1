//! Talking to the terminal. Results go to standard output and all else to standard error; neither panics on
//! a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use pulsefield::files::{PendingFile, unfinished_note};
use pulsefield::{Backend, Builder, Error, Gpu, Loaded, Message, Result, Settings};

use crate::flags::spell;

/// Prints a line of results. A reader that has stopped listening is no failure.
pub(super) fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::run(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints results for people, or else as one JSON object.
pub(super) fn print_report(report: &(impl Display + serde::Serialize), as_json: bool) -> Result<()> {
    match as_json {
        true => print(serde_json::to_string_pretty(report).map_err(|cause| Error::run(cause.to_string()))?),
        false => print(report),
    }
}

/// Tells the user something that is no result.
pub(super) fn note(message: impl Display) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Passes on notes from the layers below, with their settings spelled as flags.
pub(super) fn notes(messages: &[Message]) {
    messages.iter().for_each(|message| note(spell(message.clone())));
}

/// A builder whose runs tell the user if they outlive a device.
pub(super) fn builder(settings: &Settings) -> Builder {
    Builder::from(settings.clone()).on_failover(|news| note(news))
}

/// Reads the input, and tells the user what there is to know about it.
pub(super) fn load(settings: &Settings) -> Result<Loaded> {
    Builder::from(settings.clone()).load().inspect(|loaded| notes(&loaded.notes))
}

/// Commits an output. One that is not whole replaces no file, and the user is told where it went instead.
pub(super) fn finish(mut file: PendingFile, is_whole: bool) -> Result<()> {
    let asked = file.path().to_owned();
    let own_name = if is_whole { None } else { file.set_aside()? };
    file.commit()?;
    own_name.iter().for_each(|own| note(unfinished_note(&asked, own)));
    Ok(())
}

pub(super) fn report(error: &Error) {
    let label = if error.is_report() { "" } else { "error: " };
    note(format_args!("{label}{}", spell(error.message())));
}

/// Reports all the errors among these results but one, and gives that one to decide the exit status. A failure
/// decides it before an interruption does.
pub(super) fn worst_of(results: Vec<Result<()>>) -> Result<()> {
    let mut errors: Vec<Error> = results.into_iter().filter_map(Result::err).collect();
    errors.sort_by_key(|error| !error.is_interruption());
    errors.dedup();
    let last = errors.pop();
    errors.iter().for_each(report);
    last.map_or(Ok(()), Err)
}

/// What computed the steps, for the line that sums up a run.
pub(super) fn engine_name(gpu: Option<&Gpu>, backend: Backend) -> String {
    match gpu {
        Some(gpu) if gpu.is_software() => format!("the software adapter {}", gpu.name()),
        Some(gpu) => gpu.name(),
        None => backend.name().to_owned(),
    }
}

/// A bar that shows only on a terminal. `unit` is what it counts, such as "steps".
pub(super) fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{per_sec:1}}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}
