//! Finds out what a selection does when it is left alone on the open plane.

use std::ops::ControlFlow;
use std::time::Duration;

use pulsefield::platform;
use pulsefield::tools::Region;
use pulsefield::{Result, Simulation};

/// The worker does nothing else meanwhile, so the search gives up after this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// What to tell the user.
pub(super) fn identify(run: &Simulation, region: Region) -> Result<String> {
    let mut alone = run.isolated(region)?;
    if alone.bounds(0)?.is_none() {
        return Ok("The selection is empty.".into());
    }
    let deadline = platform::now() + PATIENCE;
    let mut progress =
        |_| if platform::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let found = match alone.advance_until_repeat(u64::MAX, &mut progress) {
        Err(error) if error.is_interruption() => None,
        found => found?,
    };
    let taken = alone.step() - run.step();
    let Some(repeat) = found else {
        return Ok(format!("The selection has not repeated in {}.", steps(taken)));
    };
    if alone.bounds(0)?.is_none() {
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

fn steps(count: u64) -> String {
    format!("{} step{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}
