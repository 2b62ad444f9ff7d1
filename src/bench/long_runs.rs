//! Soups of Life that are left running, against as many dense steps of a torus.

use std::sync::Arc;

use super::session::{Session, Trial, disagreement, time_steps};
use super::stepping::life;
use super::timing::{Figure, Timing};
use crate::engine::Backend;
use crate::error::Result;
use crate::field::digest::digest;
use crate::field::{Cell, CompactCells, Patch, Point, Size, Topology};
use crate::rule::Rule;
use crate::setup::Setup;

/// A start, and the stretches of steps that are timed one after another, each with its name.
struct Row {
    size: Size,
    topology: Topology,
    stretches: &'static [(&'static str, u64)],
    /// It must end each stretch with the same digest. `cpu` then computes every cell.
    check: Backend,
}

/// `python/benchmarks/lifelib_tiles.py` times such runs beside lifelib.
const ROWS: [Row; 3] = [
    Row {
        size: TORUS,
        topology: Topology::TORUS,
        stretches: &[("torus", SOUP_STEPS), ("ash", ASH_STEPS)],
        check: Backend::Cpu,
    },
    Row {
        size: Size::new(4096, 4096),
        topology: Topology::PLANE,
        stretches: &[("plane", 4096)],
        check: Backend::Cpu,
    },
    // Its gliders spread too far for every cell between them to be computed.
    Row {
        size: Size::new(1024, 1024),
        topology: Topology::PLANE,
        stretches: &[("plane", 32768)],
        check: Backend::Hash,
    },
];
const TORUS: Size = Size::new(3584, 2816);
const SOUP_STEPS: u64 = 32768;
const ASH_STEPS: u64 = 8192;
const PULSARS: u32 = 6;
/// A dense rate does not depend on the step, so it is taken over this many cell steps.
const DENSE_WORK: u64 = 1 << 34;

pub(super) fn measure(session: &mut Session) -> Result<()> {
    for row in &ROWS {
        let figures = time_row(session, row)?;
        session.report.figures.extend(figures);
    }
    let figures = session.measured_gpu().map(|_| ash_on_gpu(session)).transpose()?;
    session.report.figures.extend(figures.into_iter().flatten());
    Ok(())
}

fn shrunk(session: &Session, size: Size) -> Size {
    if session.quick { Size::new(size.width / 32, size.height / 32) } else { size }
}

fn time_row(
    session: &Session,
    &Row { size, topology, stretches, check: backend }: &Row,
) -> Result<Vec<Figure>> {
    let size = shrunk(session, size);
    let torus = life(size)?;
    let setup = Setup { topology, ..torus.clone() };
    let dense_steps = session.steps((DENSE_WORK / size.cells()).next_multiple_of(15));
    let (mut seconds, mut ratios) = (vec![Vec::new(); stretches.len()], vec![Vec::new(); stretches.len()]);
    let mut ends = Vec::new();
    for _ in 0..session.runs {
        let mut run = session.start(&setup, Backend::Auto, true)?;
        let mut dense = session.start(&torus, run.backend(), false)?;
        time_steps(&mut dense, session.steps(15))?;
        ends.clear();
        for (index, &(_, steps)) in stretches.iter().enumerate() {
            let dense_step = time_steps(&mut dense, dense_steps)? / dense_steps as f64;
            let time = time_steps(&mut run, session.steps(steps))?;
            seconds[index].push(time);
            ratios[index].push(dense_step * session.steps(steps) as f64 / time.max(1e-9));
            ends.push(digest(run.field())?);
        }
    }

    let mut check = session.start(&setup, backend, backend == Backend::Hash)?;
    let mut figures = Vec::new();
    for (index, &(name, steps)) in stretches.iter().enumerate() {
        check.advance(session.steps(steps))?;
        if digest(check.field())? != ends[index] {
            return Err(disagreement("auto", backend.name(), "long-runs"));
        }
        let name = format!("long runs: {size} {name}, {} steps", session.steps(steps));
        figures.push(Figure::time(&name, &Timing::from_samples(seconds[index].clone())));
        let ratio = Timing::from_samples(ratios[index].clone()).median;
        figures.push(Figure::ratio(format!("{name}: speed over a dense torus"), ratio));
    }
    Ok(figures)
}

/// What `gpu` computes of the first row's ash, and of a few pulsars in a still field of that size and in a larger one.
fn ash_on_gpu(session: &Session) -> Result<Vec<Figure>> {
    let (size, steps) = (shrunk(session, TORUS), session.steps(ASH_STEPS));
    let mut soup = session.start(&life(size)?, Backend::Cpu, true)?;
    soup.advance(session.steps(SOUP_STEPS))?;
    let ash = soup.run_state()?.reshaped(size, Topology::TORUS)?;
    let larger = Size::new(4 * size.width, 4 * size.height);
    let mut figures = Vec::new();
    for (name, setup) in
        [("ash", ash), ("pulsars", pulsars(size, size)?), ("pulsars", pulsars(size, larger)?)]
    {
        let name = format!("long runs: {name} in {} on gpu, {steps} steps", setup.worlds[0].size);
        // Each run has a new engine, which knows nothing yet of what is at rest. The first compiles the kernels.
        let trial = Trial { workload: "long-runs", setup: &setup, steps, skip: true, is_steady: false };
        let cells = session.run_once(trial, Backend::Gpu)?.1.traffic().cell_steps;
        let times = (0..session.runs).map(|_| Ok(session.run_once(trial, Backend::Gpu)?.0));
        figures.push(Figure::time(&name, &Timing::from_samples(times.collect::<Result<_>>()?)));
        figures.push(Figure::count(
            format!("{name}: computed per step, of {}", setup.worlds[0].size.cells()),
            cells / steps,
            "cells",
        ));
    }
    Ok(figures)
}

/// An empty torus with pulsars along the diagonal of its top left `part`.
fn pulsars(part: Size, size: Size) -> Result<Setup> {
    let mut patch = Patch::filled(part, 0);
    for pulsar in 1..=PULSARS {
        let [left, top] = [part.width, part.height].map(|side| side * pulsar / (PULSARS + 2));
        // A pulsar has a bar of three cells for each of these four lines and two spans, along both axes.
        for (line, along) in
            [0, 5, 7, 12].into_iter().flat_map(|line| [2, 3, 4, 8, 9, 10].map(|along| (line, along)))
        {
            patch.set(left + line, top + along, Cell::new(1));
            patch.set(left + along, top + line, Cell::new(1));
        }
    }
    let cells = CompactCells::of_worlds(0, &[(Point::default(), patch.into())])?;
    Ok(Setup::new(Rule::from_rulestring("Life")?, Arc::new(cells).world(Point::default(), size)))
}
