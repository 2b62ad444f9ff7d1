//! Timing a piece of work, and the figures that come of it.

use serde::Serialize;

use crate::error::Result;
use crate::platform;

/// A timed run lasts at least this many seconds, so that neither the clock nor a device's latency matters.
pub(super) const LONG_ENOUGH: f64 = 0.2;

/// The seconds that some work took, or its rate, over several runs.
#[derive(Clone, Debug)]
pub(super) struct Timing {
    pub median: f64,
    /// The largest sample less the smallest, as a share of the median. A single run has none.
    pub spread: Option<f64>,
    /// In the order in which they were taken.
    pub samples: Vec<f64>,
}

impl Timing {
    /// Runs `work` once to warm up, then `runs` times. It must wait for the device itself.
    pub fn of(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<Self> {
        work()?;
        (0..runs).map(|_| seconds(&mut work)).collect::<Result<_>>().map(Self::from_samples)
    }

    pub fn from_samples(samples: Vec<f64>) -> Self {
        let (mut sorted, last) = (samples.clone(), samples.len() - 1);
        sorted.sort_by(f64::total_cmp);
        let median = (sorted[last / 2] + sorted[last.div_ceil(2)]) / 2.0;
        Self { median, spread: (last > 0).then(|| (sorted[last] - sorted[0]) / median), samples }
    }
}

pub(super) fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = platform::now();
    work()?;
    Ok(began.elapsed().as_secs_f64())
}

/// Work whose rate is compared with that of other work.
pub(super) struct Contender<'a> {
    /// The cells that it computes in one go.
    cells: f64,
    /// Does the work once, and gives the seconds that count.
    go: Box<dyn FnMut() -> Result<f64> + 'a>,
}

impl<'a> Contender<'a> {
    pub fn new(cells: f64, go: impl FnMut() -> Result<f64> + 'a) -> Self {
        Self { cells, go: Box::new(go) }
    }

    /// Cells per second, over as many goes as fill `least_seconds`. What is not timed counts toward those too.
    fn rate(&mut self, least_seconds: f64) -> Result<f64> {
        let (began, mut timed, mut goes) = (platform::now(), 0.0, 0.0);
        while goes == 0.0 || began.elapsed().as_secs_f64() < least_seconds {
            timed += (self.go)()?;
            goes += 1.0;
        }
        Ok(self.cells * goes / timed.max(1e-9))
    }
}

/// Each contender's cells per second. They take turns, so that a busy moment on the machine slows them alike.
pub(super) fn in_turns(runs: usize, least_seconds: f64, contenders: &mut [Contender]) -> Result<Vec<Timing>> {
    let mut samples = vec![Vec::new(); contenders.len()];
    for _ in 0..runs {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            platform::yield_now();
            samples.push(contender.rate(least_seconds)?);
        }
    }
    Ok(samples.into_iter().map(Timing::from_samples).collect())
}

/// A multiple of `steps` that takes at least about `least_seconds`, given the seconds that any number takes.
pub(super) fn steps_that_last(
    least_seconds: f64,
    mut steps: u64,
    mut run_seconds: impl FnMut(u64) -> Result<f64>,
) -> Result<u64> {
    if least_seconds == 0.0 {
        return Ok(steps);
    }
    loop {
        let shortfall = least_seconds / run_seconds(steps)?;
        // A very short time is mostly latency, so it is not trusted to tell the whole factor.
        steps *= shortfall.ceil().clamp(1.0, 32.0) as u64;
        if shortfall <= 32.0 {
            return Ok(steps);
        }
    }
}

/// A result that is no stepping rate.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figure {
    pub name: String,
    pub value: f64,
    /// `ms`, `times`, `cells`, `bytes` or `count`.
    pub unit: &'static str,
    /// As in [`Timing`]; only a time has one.
    pub spread: Option<f64>,
    /// The value over that in the report that this one is compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over_earlier: Option<f64>,
}

impl Figure {
    fn new(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, spread: None, over_earlier: None }
    }

    pub(super) fn time(name: impl Into<String>, timing: &Timing) -> Self {
        Self { spread: timing.spread, ..Self::new(name, timing.median * 1e3, "ms") }
    }

    pub(super) fn count(name: impl Into<String>, count: u64, unit: &'static str) -> Self {
        Self::new(name, count as f64, unit)
    }

    pub(super) fn ratio(name: impl Into<String>, value: f64) -> Self {
        Self::new(name, value, "times")
    }
}
