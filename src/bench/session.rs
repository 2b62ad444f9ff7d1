//! Timing one start on each back end, and checking that they end alike.

use super::baselines;
use super::report::{Rate, Report};
use super::timing::{Contender, LONG_ENOUGH, in_turns, seconds};
use crate::engine::{Backend, Options, Traffic};
use crate::error::{Error, Result};
use crate::field::Size;
use crate::field::digest::digest;
use crate::gpu::Gpu;
use crate::platform::machine::ProcessTime;
use crate::setup::Setup;
use crate::simulation::Simulation;

/// What is being measured, and what has been found so far.
pub(super) struct Session {
    pub gpu: Option<Gpu>,
    pub backends: Vec<Backend>,
    pub size: Option<Size>,
    pub runs: usize,
    pub quick: bool,
    pub report: Report,
}

/// Steps of one start, to be timed.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub workload: &'static str,
    pub setup: &'a Setup,
    pub steps: u64,
    pub skip: bool,
    /// Whether its rate is the same at any step. If it is over too soon to time, such a trial is given more steps.
    /// Any other is run again from its start.
    pub is_steady: bool,
}

/// A trial's result on one back end.
pub(super) struct TrialResult {
    pub backend: Backend,
    pub rate: Rate,
    pub traffic: Traffic,
}

/// A trial that has run once on one back end, which compiled its kernels.
struct Warm {
    outcome: TrialResult,
    digest: u64,
    field_bytes: u64,
}

/// Makes what a trial's rate on one back end is compared with, each under the name of its ratio.
pub(super) type Rivals<'a> = &'a dyn Fn(Backend) -> Result<Vec<(&'static str, Contender<'a>)>>;

impl Session {
    /// The size asked for, or else a square with this side.
    pub fn size_or(&self, side: u32) -> Size {
        let side = if self.quick { side / 32 } else { side };
        self.size.unwrap_or(Size::new(side, side))
    }

    pub fn steps(&self, steps: u64) -> u64 {
        if self.quick { steps.min(6) } else { steps }
    }

    /// The seconds that a timed run should last at least.
    pub fn least_seconds(&self) -> f64 {
        if self.quick { 0.0 } else { LONG_ENOUGH }
    }

    /// The device, if the `gpu` back end is being measured.
    pub fn measured_gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref().filter(|_| self.backends.contains(&Backend::Gpu))
    }

    pub fn options(&self, backend: Backend, skip: bool) -> Options {
        Options { backend, gpu: self.gpu.clone(), skip, history: Some(0), ..Options::default() }
    }

    pub fn start(&self, setup: &Setup, backend: Backend, skip: bool) -> Result<Simulation> {
        Simulation::new(setup, &self.options(backend, skip))
    }

    /// Times a trial on each back end, in turns with its rivals and with a plain copy of its field.
    pub fn time<'a>(&'a self, trial: Trial<'a>, rivals: Rivals<'a>) -> Result<Vec<TrialResult>> {
        let time_on = |Warm { mut outcome, field_bytes, .. }: Warm| {
            let gpu = self.gpu.as_ref().filter(|_| outcome.backend == Backend::Gpu);
            let copy = baselines::copy(gpu, field_bytes, trial.setup.worlds[0].size.cells())?;
            let (names, mut contenders): (Vec<_>, Vec<_>) =
                rivals(outcome.backend)?.into_iter().chain([("copy", copy)]).unzip();
            let (steps, contender) = self.lengthened(trial, outcome.backend)?;
            contenders.insert(0, contender);
            let rates = in_turns(self.runs, self.least_seconds(), &mut contenders)?;
            let rate = &mut outcome.rate;
            (rate.steps, rate.cells_per_second, rate.spread) = (steps, rates[0].median, rates[0].spread);
            rate.samples = rates[0].samples.clone();
            self.add_costs(Trial { steps, ..trial }, outcome.backend, rate)?;
            rate.ratios = names
                .into_iter()
                .zip(&rates[1..])
                .map(|(name, rival)| (name, rates[0].median / rival.median))
                .collect();
            Ok(outcome)
        };
        self.checked(trial)?.into_iter().map(time_on).collect()
    }

    /// Runs a trial once more, with the clocks that could disturb the timed runs.
    fn add_costs(&self, trial: Trial, backend: Backend, rate: &mut Rate) -> Result<()> {
        let mut run = self.start(trial.setup, backend, trial.skip)?;
        run.wait()?;
        let mut take_steps = || {
            let began = ProcessTime::now();
            Ok((time_steps(&mut run, trial.steps)?, began.elapsed().as_secs_f64()))
        };
        ((rate.seconds, rate.cpu_seconds), rate.gpu_seconds) =
            match self.gpu.as_ref().filter(|_| backend == Backend::Gpu) {
                Some(gpu) => gpu.time_passes(take_steps)?,
                None => (take_steps()?, None),
            };
        Ok(())
    }

    /// A trial as a rival of another. Its result is not checked.
    pub fn rival<'a>(&'a self, trial: Trial<'a>, backend: Backend) -> Result<Contender<'a>> {
        self.run_once(trial, backend)?;
        Ok(self.lengthened(trial, backend)?.1)
    }

    /// The steps of each timed run, and those runs. The trial's kernels have been compiled.
    fn lengthened<'a>(&'a self, trial: Trial<'a>, backend: Backend) -> Result<(u64, Contender<'a>)> {
        let mut steps = trial.steps;
        if trial.is_steady {
            let run_seconds = |steps| Ok(self.run_once(Trial { steps, ..trial }, backend)?.0);
            steps = super::timing::steps_that_last(self.least_seconds(), steps, run_seconds)?;
        }
        let cells = trial.setup.worlds[0].size.cells() as f64 * steps as f64;
        Ok((steps, Contender::new(cells, move || Ok(self.run_once(Trial { steps, ..trial }, backend)?.0))))
    }

    /// Runs a trial once on each back end. Fails unless two back ends end it with the same digest.
    fn checked(&self, trial: Trial) -> Result<Vec<Warm>> {
        let warm_up = |&backend: &Backend| {
            let (_, run) = self.run_once(trial, backend)?;
            Ok(Warm {
                outcome: TrialResult::untimed(trial, &run),
                digest: digest(run.field())?,
                field_bytes: run.field_bytes(),
            })
        };
        let mut warm: Vec<Warm> = self.backends.iter().map(warm_up).collect::<Result<_>>()?;
        let mut ends: Vec<_> = warm.iter().map(|warm| (warm.outcome.backend, warm.digest)).collect();
        if let [(only, _)] = ends[..] {
            let other = match only {
                Backend::Gpu => Backend::Cpu,
                _ if self.gpu.is_some() => Backend::Gpu,
                _ => Backend::Reference,
            };
            let (_, run) = self.run_once(Trial { skip: true, ..trial }, other)?;
            ends.push((other, digest(run.field())?));
        }
        if ends[0].1 != ends[1].1 {
            return Err(disagreement(ends[0].0.name(), ends[1].0.name(), trial.workload));
        }
        for (warm, (other, _)) in warm.iter_mut().zip(ends.iter().rev()) {
            warm.outcome.rate.checked_against = other.name();
        }
        Ok(warm)
    }

    /// The seconds that a trial takes from its start.
    pub fn run_once(&self, trial: Trial, backend: Backend) -> Result<(f64, Simulation)> {
        let mut run = self.start(trial.setup, backend, trial.skip)?;
        run.wait()?;
        Ok((time_steps(&mut run, trial.steps)?, run))
    }

    pub fn record(&mut self, outcomes: Vec<TrialResult>) {
        self.report.rates.extend(outcomes.into_iter().map(|outcome| outcome.rate));
    }
}

/// The seconds until a run has taken so many more steps, and its device has finished.
pub(super) fn time_steps(run: &mut Simulation, steps: u64) -> Result<f64> {
    seconds(|| run.advance(steps).and_then(|()| run.wait()))
}

pub(super) fn disagreement(
    one: impl std::fmt::Display,
    other: impl std::fmt::Display,
    workload: &str,
) -> Error {
    Error::run(format!("{one} and {other} disagree on {workload}, so their rates mean nothing"))
}

impl TrialResult {
    fn untimed(Trial { workload, setup, steps, skip, .. }: Trial, run: &Simulation) -> Self {
        let rate = Rate {
            workload,
            rule: setup.rule.name().into(),
            size: setup.worlds[0].size.to_string(),
            steps,
            backend: run.backend().name(),
            skipping: skip,
            kernel: run.kernel(),
            ..Rate::default()
        };
        Self { backend: run.backend(), rate, traffic: run.traffic() }
    }
}
