//! Timing one start on each back end, and checking that they end alike.

use super::report::{Rate, Report};
use super::timing::{Timing, seconds};
use crate::engine::{Backend, Options, Traffic};
use crate::error::{Fault, Result};
use crate::field::Size;
use crate::field::digest::digest;
use crate::gpu::Gpu;
use crate::run::Run;
use crate::setup::Setup;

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
}

/// A trial's result on one back end.
#[derive(Clone)]
pub(super) struct Outcome {
    pub backend: Backend,
    pub rate: Rate,
    pub traffic: Traffic,
    pub field_bytes: u64,
}

impl Session {
    /// The size asked for, or else a square with this side.
    pub fn size_or(&self, side: u32) -> Size {
        let side = if self.quick { side / 32 } else { side };
        self.size.unwrap_or(Size::new(side, side))
    }

    pub fn steps(&self, steps: u64) -> u64 {
        if self.quick { steps.min(6) } else { steps }
    }

    pub fn start(&self, setup: &Setup, backend: Backend, skip: bool) -> Result<Run> {
        Run::new(
            setup,
            &Options { backend, gpu: self.gpu.clone(), skip, history: Some(0), ..Options::default() },
        )
    }

    /// Times a trial on each back end.
    pub fn time(&self, trial: Trial) -> Result<Vec<Outcome>> {
        let timed = self.backends.iter().map(|&backend| self.time_on([trial], backend).map(|[timed]| timed));
        self.checked(trial, timed.collect::<Result<_>>()?)
    }

    /// The same, with each rate's ratio to that of another trial.
    pub fn time_against(&self, trial: Trial, name: &'static str, other: Trial) -> Result<Vec<Outcome>> {
        let (mut timed, mut others) = (Vec::new(), Vec::new());
        for &backend in &self.backends {
            let [mut this, other] = self.time_on([trial, other], backend)?;
            this.0.compare(name, other.0.rate.cells_per_second);
            timed.push(this);
            others.push(other);
        }
        self.checked(other, others)?;
        self.checked(trial, timed)
    }

    /// Fails unless two back ends end a trial with the same digest.
    fn checked(&self, trial: Trial, timed: Vec<(Outcome, u64)>) -> Result<Vec<Outcome>> {
        let mut ends: Vec<_> = timed.iter().map(|(outcome, digest)| (outcome.backend, *digest)).collect();
        if let [(only, _)] = ends[..] {
            let other = if only == Backend::Gpu {
                Backend::Cpu
            } else if self.gpu.is_some() {
                Backend::Gpu
            } else {
                Backend::Reference
            };
            let mut run = self.start(trial.setup, other, true)?;
            run.advance(trial.steps)?;
            ends.push((other, digest(run.field())?));
        }
        if ends[0].1 != ends[1].1 {
            let (one, other) = (ends[0].0.name(), ends[1].0.name());
            return Err(Fault::run(format!(
                "{one} and {other} disagree on {}, so their rates mean nothing",
                trial.workload
            )));
        }
        let checked = timed.into_iter().zip(ends.iter().rev()).map(|((mut outcome, _), (other, _))| {
            outcome.rate.checked_against = other.name();
            outcome
        });
        Ok(checked.collect())
    }

    /// Gives each trial's outcome and its digest at the end. The trials take turns, so that a busy moment on the
    /// machine slows them alike.
    pub fn time_on<const N: usize>(
        &self,
        trials: [Trial; N],
        backend: Backend,
    ) -> Result<[(Outcome, u64); N]> {
        let mut timed = Vec::new();
        for trial in trials {
            // This run warms up, and is not counted.
            let (_, run) = self.run_once(trial, backend)?;
            timed.push((Outcome::untimed(trial, &run), digest(run.field())?, Vec::new()));
        }
        for _ in 0..self.runs {
            for (&trial, (.., samples)) in trials.iter().zip(&mut timed) {
                samples.push(self.run_once(trial, backend)?.0);
            }
        }
        Ok(std::array::from_fn(|index| {
            let (mut outcome, end, samples) = timed[index].clone();
            let (trial, timing) = (trials[index], Timing::from_samples(samples));
            outcome.rate.cells_per_second =
                trial.setup.worlds[0].size.cells() as f64 * trial.steps as f64 / timing.median;
            outcome.rate.spread = timing.spread;
            (outcome, end)
        }))
    }

    /// The seconds that a trial takes from its start.
    fn run_once(&self, trial: Trial, backend: Backend) -> Result<(f64, Run)> {
        let mut run = self.start(trial.setup, backend, trial.skip)?;
        run.wait()?;
        Ok((seconds(|| run.advance(trial.steps).and_then(|()| run.wait()))?, run))
    }

    /// Reports outcomes, each with its ratio to a plain copy of its field.
    pub fn record(&mut self, outcomes: Vec<Outcome>, cells: u64) -> Result<()> {
        for mut outcome in outcomes {
            let gpu = self.gpu.as_ref().filter(|_| outcome.backend == Backend::Gpu);
            outcome.compare("copy", super::baselines::copy(gpu, outcome.field_bytes, cells, self.runs)?);
            self.report.rates.push(outcome.rate);
        }
        Ok(())
    }
}

impl Outcome {
    fn untimed(Trial { workload, setup, steps, skip }: Trial, run: &Run) -> Self {
        let rate = Rate {
            workload,
            size: setup.worlds[0].size.to_string(),
            steps,
            backend: run.backend().name(),
            skipping: skip,
            kernel: run.kernel(),
            cells_per_second: 0.0,
            spread: 0.0,
            checked_against: "",
            ratios: Default::default(),
        };
        Self { backend: run.backend(), rate, traffic: run.traffic(), field_bytes: run.field_bytes() }
    }

    pub fn compare(&mut self, name: &'static str, cells_per_second: f64) {
        self.rate.ratios.insert(name, self.rate.cells_per_second / cells_per_second);
    }
}
