//! One row of a survey as an ordinary run. That works for every rule, but costs the rule's compilation.

use std::ops::ControlFlow;

use super::row::{Ending, Motion, Steps};
use crate::engine::Options;
use crate::error::Result;
use crate::field::digest::digest;
use crate::field::{Cell, Patch, Rect, Size};
use crate::memory::ensure_room;
use crate::setup::Setup;
use crate::simulation::Simulation;

pub(super) fn run(setup: &Setup, steps: Steps, options: &Options) -> Result<Ending> {
    steps.check_stop()?;
    let mut run = Simulation::new(setup, options)?;
    let mut watch =
        |_| if steps.check_stop().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    run.travel_to(setup.step + steps.unobserved(), &mut watch)?;

    let (mut earlier, mut previous) = (Vec::new(), None);
    for steps_left in (1..=steps.compared()).rev() {
        steps.check_stop()?;
        // With chance, a field that has come round need not do so again.
        if !setup.rule.has_chance() {
            earlier.push((digest(run.field())?, run.phase()));
        }
        if steps_left == 1 {
            previous = Some(read_worlds(&run)?);
        }
        run.advance(1)?;
    }

    let (mut last, digest) = (read_worlds(&run)?, digest(run.field())?);
    let background = Cell::new(run.rule().background());
    let changed = previous.map_or(0, |previous| differences(&previous, &last, background));
    let population = run.capped_counts()?.population;
    let mut period =
        earlier.iter().rev().position(|&earlier| earlier == (digest, run.phase())).map(|at| at as u32 + 1);
    if let Some(lag) = period {
        // Equal digests are not proof, so the cells have to come round once more.
        run.advance(lag.into())?;
        period = (differences(&last, &read_worlds(&run)?, background) == 0).then_some(lag);
    }
    Ok(Ending { cells: last.swap_remove(0), population, digest, motion: Motion { changed, period } })
}

fn read_worlds(run: &Simulation) -> Result<Vec<Patch>> {
    let read = |(world, &size): (u32, &Size)| {
        ensure_room(size.cells(), format_args!("a copy of a field of {size}"))?;
        run.field().read(world, Rect::whole(size))
    };
    (0..).zip(run.field().sizes()).map(read).collect()
}

/// The number of cells that differ. A world that is new is compared with an empty one.
fn differences(earlier: &[Patch], later: &[Patch], background: Cell) -> u64 {
    let in_world = |(world, cells): (usize, &Patch)| match earlier.get(world) {
        Some(before) => before.cells().zip(cells.cells()).filter(|(before, now)| before != now).count(),
        None => cells.cells().filter(|&cell| cell != background).count(),
    };
    later.iter().enumerate().map(in_world).sum::<usize>() as u64
}
