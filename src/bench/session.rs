//! Timing one start on each back end, and checking that they end alike.

use super::report::{Rate, Report};
use super::timing::{Timing, seconds};
use crate::engine::{Backend, Options, Traffic};
use crate::error::{Error, Result};
use crate::field::Size;
use crate::field::digest::digest;
use crate::gpu::Gpu;
use crate::rule::Setup;
use crate::simulation::Run;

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

    /// Times a trial on each back end. Every run begins at the start; the first warms up, and is not counted.
    pub fn time(&self, trial: Trial) -> Result<Vec<Outcome>> {
        let timed: Vec<_> =
            self.backends.iter().map(|&backend| self.time_on(trial, backend)).collect::<Result<_>>()?;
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
            return Err(Error::run(format!(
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

    /// Also gives the digest at the end.
    pub fn time_on(
        &self,
        Trial { workload, setup, steps, skip }: Trial,
        backend: Backend,
    ) -> Result<(Outcome, u64)> {
        let once = || {
            let mut run = self.start(setup, backend, skip)?;
            run.wait()?;
            Ok((seconds(|| run.advance(steps).and_then(|()| run.wait()))?, run))
        };
        let (_, run) = once()?;
        let (end, kernel, traffic, field_bytes) =
            (digest(run.field())?, run.kernel(), run.traffic(), run.field_bytes());
        drop(run);
        let samples = (0..self.runs).map(|_| once().map(|(seconds, _)| seconds));
        let timing = Timing::from_samples(samples.collect::<Result<_>>()?);
        let size = setup.worlds[0].size;
        let rate = Rate {
            workload,
            size: size.to_string(),
            steps,
            backend: backend.name(),
            skipping: skip,
            kernel,
            cells_per_second: size.cells() as f64 * steps as f64 / timing.median,
            spread: timing.spread,
            checked_against: "",
            ratios: Default::default(),
        };
        Ok((Outcome { backend, rate, traffic, field_bytes }, end))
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
    pub fn compare(&mut self, name: &'static str, cells_per_second: f64) {
        self.rate.ratios.insert(name, self.rate.cells_per_second / cells_per_second);
    }
}

/// Compares each outcome with the other trial's on the same back end.
pub(super) fn compare_each(outcomes: &mut [Outcome], name: &'static str, others: &[Outcome]) {
    outcomes
        .iter_mut()
        .zip(others)
        .for_each(|(outcome, other)| outcome.compare(name, other.rate.cells_per_second));
}
