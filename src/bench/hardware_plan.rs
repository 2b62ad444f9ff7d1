//! What the plan for a hardware GPU asks of a device. These are counts, so any adapter can show them.

use super::language::parse;
use super::session::Session;
use super::stepping::{life, plain_pulse};
use super::timing::Figure;
use crate::engine::{Backend, Needs, Options, Traffic, Tuning};
use crate::error::Result;
use crate::field::start::{DEFAULT_SEED, Generated, Start};
use crate::field::{Size, World};
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::circuit::chain::Chain;
use crate::setup::Setup;
use crate::simulation::Simulation;

const LIFE_WITH_MIRRORS: &str = "!mirror o\n!states A\nxA-A-A&~A-A-A-A:A\nAA-A-A-A:x\nA~A-A:x";

pub(super) fn measure(session: &Session, gpu: &Gpu) -> Result<Vec<Figure>> {
    let count = |name: &str, count| Figure::count(format!("hardware plan: {name}"), count, "count");
    let traffic = |setup: &Setup, steps| -> Result<Traffic> {
        let tuning = Tuning { as_hardware: true, ..Tuning::default() };
        let mut run = Simulation::new(setup, &Options { tuning, ..session.options(Backend::Gpu, true) })?;
        run.advance(steps).and_then(|()| run.wait())?;
        Ok(run.traffic())
    };
    let mut figures = Vec::new();
    let size = Size::new(4096, 4096);
    for (name, setup) in [("life", life(size)?), ("pulse", plain_pulse(size)?)] {
        let invocations =
            Needs::of(&setup, gpu.device.limits()).map(|needs| needs.for_hardware(size).invocations(size));
        figures.extend(
            invocations.map(|invocations| count(&format!("invocations for {name} on {size}"), invocations)),
        );
    }

    let batch = traffic(&life(Size::new(512, 64))?, 64 * 15)?;
    let small = traffic(&life(Size::new(64, 64))?, 1001)?;
    let rule = Rule::new(parse(LIFE_WITH_MIRRORS)?);
    let size = Size::new(64, 32);
    let no_mirrors =
        World::new(size, Generated::new(Start::Disc(9), size, DEFAULT_SEED, rule.family().seeds(1)?)?);
    let mirrors = traffic(&Setup::new(rule, no_mirrors), 1000)?;
    let life_chain = Chain::find([1 << 3, 1 << 2 | 1 << 3]).map(|chain| chain.operations() as u64);
    figures.extend(
        life_chain
            .map(|operations| count("operations of three inputs per word and step of Life", operations)),
    );
    figures.extend([
        count("passes in 960 steps", batch.passes),
        count("dispatches for those", batch.dispatches),
        count("compute passes for those", batch.compute_passes),
        count("dispatches in 1,001 steps of a 64x64 world", small.dispatches),
        count("readbacks in 1,000 steps of a rule with mirrors, and none in the field", mirrors.readbacks),
    ]);
    Ok(figures)
}
