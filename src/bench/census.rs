//! What a soup of a census costs, against dense steps of Life.

use std::ops::ControlFlow;

use super::session::Session;
use super::stepping::{STEPS, dense, life};
use super::timing::{Contender, Figure, Timing, in_turns, seconds};
use crate::census::Census;
use crate::engine::Backend;
use crate::error::Result;
use crate::field::start::Symmetry;

/// Enough that a few long-lived soups, and the first sight of each common group, do not weigh much.
const SOUPS: u64 = 10_000;

pub(super) fn measure(session: &mut Session) -> Result<()> {
    let (setup, soups) = (life(session.size_or(4096))?, if session.quick { 4 } else { SOUPS });
    let census = Census::new(&setup.rule, Census::DEFAULT_ROOT, Symmetry::C1)?;
    let count = || seconds(|| census.run(0..soups, &mut census.empty_haul(), |_| ControlFlow::Continue(())));
    let steps = session.rival(dense(session, "census", &setup, STEPS), Backend::Cpu)?;
    let rates =
        in_turns(session.runs, session.least_seconds(), &mut [Contender::new(soups as f64, count), steps])?;
    let times = Timing::from_samples(rates[0].samples.iter().map(|rate| 1000.0 / rate).collect());
    session.report.figures.extend([
        Figure::time("census: 1,000 soups of Life on cpu", &times),
        Figure::count(
            "census: dense cell updates for the time of a soup",
            (rates[1].median / rates[0].median) as u64,
            "cells",
        ),
    ]);
    Ok(())
}
