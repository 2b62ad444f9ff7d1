//! Timing a piece of work, and the figures that come of it.

use std::time::Instant;

use serde::Serialize;

use crate::error::Result;

/// Seconds that some work took, over several runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub median: f64,
    /// The slowest run less the quickest, as a share of the median.
    pub spread: f64,
}

impl Timing {
    /// Runs `work` once to warm up, then `runs` times. It must wait for the device itself.
    pub fn of(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<Self> {
        work()?;
        (0..runs).map(|_| seconds(&mut work)).collect::<Result<_>>().map(Self::from_samples)
    }

    pub fn from_samples(mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        let last = seconds.len() - 1;
        let median = (seconds[last / 2] + seconds[last.div_ceil(2)]) / 2.0;
        Self { median, spread: (seconds[last] - seconds[0]) / median }
    }
}

pub(super) fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed().as_secs_f64())
}

/// A result that is no stepping rate.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figure {
    pub name: String,
    pub value: f64,
    /// `ms`, `times`, `cells` or `bytes`.
    pub unit: &'static str,
    /// As in [`Timing`]; only a time has one.
    pub spread: Option<f64>,
}

impl Figure {
    pub(super) fn time(name: impl Into<String>, timing: Timing) -> Self {
        Self { name: name.into(), value: timing.median * 1e3, unit: "ms", spread: Some(timing.spread) }
    }

    pub(super) fn count(name: impl Into<String>, count: u64, unit: &'static str) -> Self {
        Self { name: name.into(), value: count as f64, unit, spread: None }
    }

    pub(super) fn ratio(name: impl Into<String>, value: f64) -> Self {
        Self { name: name.into(), value, unit: "times", spread: None }
    }
}
