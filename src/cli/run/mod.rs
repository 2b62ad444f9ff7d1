//! `pulsefield run`.

mod outputs;
mod report;
mod stats;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use outputs::Outputs;
use stats::Stats;

use super::options::SimulationArgs;
use super::{console, signals};
use crate::engine::Options;
use crate::error::{Fault, Result};
use crate::format::MAX_STEP;
use crate::run::Run;

const EXAMPLES: &str = "\
Examples:
  pulsefield run --steps 600 --out field.png
  pulsefield run glider-gun.rle --size 512 --steps 1000 --out later.rle --json
  pulsefield run --size 16384 --steps 50000 --out long.pfs --checkpoint-every 5000
  pulsefield run long.pfs --steps 1000 --stats counts.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Steps to take from where the input stands
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Then go this many steps back
    #[arg(long, value_name = "K")]
    back: Option<u64>,
    /// Save the result as .png, .rle, .mc, .toml (a project) or .pfs (a snapshot), or - for RLE on standard output; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Write a row of counts for each step; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    stats: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the .pfs given to --out after every so many steps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    checkpoint_every: Option<u64>,
    #[command(flatten)]
    simulation: SimulationArgs,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let options = args.options()?;
    let loaded = args.simulation.load()?;
    if loaded.setup.step.saturating_add(args.steps) > MAX_STEP {
        return Err(Fault::input(format!("--steps {} goes past the limit of step {MAX_STEP}", args.steps)));
    }
    let outputs = args.outputs(loaded.rule_file.clone());
    outputs.check(&loaded, args.steps)?;
    let mut run = Run::new(&loaded.setup, &options)?;
    // The start's cells may be as large as the field.
    drop(loaded);
    run.note().into_iter().for_each(console::note);
    run.wait()?;

    // Opening a named pipe waits for its reader, and a signal must be able to end that wait.
    let mut stats = args.stats.as_deref().map(|path| Stats::create(path, &run)).transpose()?;
    signals::defer();
    let mut stepping = Duration::ZERO;
    let stepped = args
        .forward(&mut run, &outputs, stats.as_mut(), &mut stepping)
        .and_then(|()| args.backward(&mut run, &mut stepping));
    if stepped == Err(Fault::interrupted()) {
        console::note(format!("stopping at step {}; a second Ctrl-C gives up the outputs", run.step()));
    }

    // Whatever has gone wrong, all that can still be saved is.
    let mut results = vec![stepped];
    results.extend(outputs.write_all(&run));
    results.extend(stats.map(Stats::finish));
    results.push(if args.json { report::json(&run, stepping) } else { report::summary(&run, stepping) });
    results.extend(signals::stop_requested().then_some(Err(Fault::interrupted())));
    let mut errors: Vec<Fault> = results.into_iter().filter_map(Result::err).collect();
    // A failure decides the exit status before an interruption does.
    errors.sort_by_key(|error| !error.is_interruption());
    errors.dedup();
    let last = errors.pop();
    errors.iter().for_each(console::report);
    last.map_or(Ok(()), Err)
}

impl Args {
    fn options(&self) -> Result<Options> {
        let options = self.simulation.options();
        match self.back {
            None | Some(0) => Ok(Options { history: Some(0), ..options }),
            Some(back) if back > self.steps => Err(Fault::input(format!(
                "--back {back} goes back further than the run's start: with --steps {0} it is {0} at most",
                self.steps
            ))),
            Some(_) if options.history == Some(0) => {
                Err(Fault::input("--back needs a history, and --history 0 turns that off"))
            }
            Some(_) => Ok(options),
        }
    }

    fn outputs(&self, rule_file: Option<PathBuf>) -> Outputs<'_> {
        Outputs {
            paths: &self.out,
            stats: self.stats.as_deref(),
            prints_json: self.json,
            has_checkpoints: self.checkpoint_every.is_some(),
            world: self.simulation.world.unwrap_or(0),
            input: self.simulation.input.as_deref(),
            rule_file,
        }
    }

    fn forward(
        &self,
        run: &mut Run,
        outputs: &Outputs,
        mut stats: Option<&mut Stats>,
        stepping: &mut Duration,
    ) -> Result<()> {
        let (first, end) = (run.step(), run.step() + self.steps);
        let every = self.checkpoint_every.unwrap_or(u64::MAX);
        let bar = console::progress_bar(self.steps, "steps");
        while run.step() < end {
            let stride = if stats.is_some() { 1 } else { every };
            seek(run, run.step().saturating_add(stride).min(end), stepping, |step| {
                bar.set_position(step - first)
            })?;
            if let Some(stats) = &mut stats {
                stats.record(run)?;
                // As in `--stats - | head`: nobody is left to see the rest.
                if stats.reader_has_left() && self.out.is_empty() && !self.json && self.back.is_none() {
                    break;
                }
            }
            if run.step() < end && (run.step() - first).is_multiple_of(every) {
                // The run is worth more than one checkpoint, and the disk may have room again by the next.
                outputs.checkpoint(run).iter().for_each(|error| bar.suspend(|| console::report(error)));
            }
        }
        Ok(())
    }

    fn backward(&self, run: &mut Run, stepping: &mut Duration) -> Result<()> {
        match self.back {
            None | Some(0) => Ok(()),
            Some(back) => seek(run, run.step() - back, stepping, |_| {}),
        }
    }
}

/// Goes to a step unless a signal comes first, and adds the time until the device has finished to `stepping`.
fn seek(run: &mut Run, step: u64, stepping: &mut Duration, progress: impl Fn(u64)) -> Result<()> {
    if signals::stop_requested() {
        return Err(Fault::interrupted());
    }
    let began = Instant::now();
    let sought = run.seek(step, &mut |reached| {
        progress(reached);
        if signals::stop_requested() && reached != step {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let finished = run.wait();
    *stepping += began.elapsed();
    progress(run.step());
    sought.and(finished)
}
