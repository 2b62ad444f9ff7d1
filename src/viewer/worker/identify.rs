//! Finds out what a selection does when it is left alone on the open plane.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::editing;
use crate::engine::{Backend, Options};
use crate::error::{Error, Result};
use crate::field::{Topology, World};
use crate::rule::edges::B0Cells;
use crate::run::Run;
use crate::setup::Setup;
use crate::viewer::shapes::Region;

/// The worker does nothing else meanwhile, so the search gives up after this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// What to tell the user.
pub(super) fn identify(run: &Run, region: Region) -> Result<String> {
    let mut alone = by_itself(run, region)?;
    if alone.field().bounds(0)?.is_none() {
        return Ok("The selection is empty.".into());
    }
    let deadline = Instant::now() + PATIENCE;
    let mut progress =
        |_| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let found = match alone.advance_until_repeat(u64::MAX, &mut progress) {
        Err(error) if error.is_interruption() => None,
        found => found?,
    };
    let taken = alone.step() - run.step();
    let Some(repeat) = found else {
        return Ok(format!("The selection has not repeated in {}.", steps(taken)));
    };
    if alone.field().bounds(0)?.is_none() {
        return Ok(format!("The selection dies out in {}.", steps(taken - repeat.period)));
    }
    Ok(match taken - repeat.period {
        0 if (repeat.period, repeat.shift) == (1, Default::default()) => {
            "The selection is a still life.".into()
        }
        0 => format!("The selection has {repeat}."),
        settling => format!("After {}, the selection has {repeat}.", steps(settling)),
    })
}

/// A run of only the selected cells, from the present step.
fn by_itself(run: &Run, region: Region) -> Result<Run> {
    let (rule, step) = (run.rule(), run.step());
    if rule.needs_torus() || rule.needs_bounds() {
        return Err(Error::input(format!(
            "a selection is identified on the open plane, where rule {} cannot run",
            rule.name()
        )));
    }
    let mut world = World::from(editing::read(run.field(), region)?);
    // Under B0 the plane can hold only Golly's cells.
    if run.b0_cells().differs_from(B0Cells::Golly, rule, step) {
        world = world.complemented();
    }
    let setup = Setup { step, topology: Topology::PLANE, ..Setup::new(rule.clone(), world) };
    Run::new(&setup, &Options { backend: Backend::Cpu, history: Some(0), ..Options::default() })
}

fn steps(count: u64) -> String {
    format!("{} step{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}
