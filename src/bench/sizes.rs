//! Dense rates on fields from 256 to 65,536 cells on a side.

use super::report::SizeRate;
use super::session::{Session, disagreement, time_steps};
use super::stepping::{life, plain_pulse};
use super::timing::{Timing, steps_that_last};
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::field::Size;
use crate::field::digest::digest;
use crate::setup::Setup;

/// One whole pass.
const STEPS: u64 = 15;
/// A size gets no more runs once they have taken this many seconds.
const SECONDS_FOR_RUNS: f64 = 5.0;

pub(super) fn measure(session: &mut Session) -> Result<()> {
    let sides = if session.quick { 5..=7 } else { 8..=16 };
    for (workload, start) in [("life", life as fn(Size) -> _), ("pulse", plain_pulse)] {
        let mut backends = session.backends.clone();
        for side in sides.clone().map(|power| 1 << power) {
            let (setup, mut first_end) = (start(Size::new(side, side))?, None);
            for backend in backends.clone() {
                let (timing, end) = match time(session, &setup, backend) {
                    // The start is sound, so it can only be too large.
                    Err(error @ Error::Input(_)) => {
                        session
                            .report
                            .notes
                            .push(format!("{workload} on {} stops below {side}: {error}", backend.name()));
                        backends.retain(|&other| other != backend);
                        continue;
                    }
                    timed => timed?,
                };
                let (first, expected) = *first_end.get_or_insert((backend, end));
                if end != expected {
                    return Err(disagreement(first.name(), backend.name(), workload));
                }
                let Timing { median: cells_per_second, spread, samples } = timing;
                session.report.sizes.push(SizeRate {
                    workload,
                    backend: backend.name(),
                    side,
                    cells_per_second,
                    spread,
                    samples,
                    over_earlier: None,
                });
            }
        }
    }
    Ok(())
}

/// The rate, and the digest after the first steps. A huge start is slow to make, so all runs go on from one.
fn time(session: &Session, setup: &Setup, backend: Backend) -> Result<(Timing, u64)> {
    let mut run = session.start(setup, backend, false)?;
    run.advance(session.steps(STEPS))?;
    let end = digest(run.field())?;
    let steps =
        steps_that_last(session.least_seconds(), session.steps(STEPS), |steps| time_steps(&mut run, steps))?;
    let mut samples: Vec<f64> = Vec::new();
    while samples.len() < session.runs && samples.iter().sum::<f64>() < SECONDS_FOR_RUNS {
        samples.push(time_steps(&mut run, steps)?);
    }
    let cells = setup.worlds[0].size.cells() as f64 * steps as f64;
    Ok((Timing::from_samples(samples.iter().map(|seconds| cells / seconds).collect()), end))
}
