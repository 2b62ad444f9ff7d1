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
    let (deadline, mut reached) = (platform::now() + PATIENCE, 0);
    let identity = run.isolated(region)?.identify(u64::MAX, |step| {
        reached = step;
        if platform::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    match identity {
        Err(error) if error.is_interruption() => {
            Ok(format!("The selection is still unknown after {} steps.", indicatif::HumanCount(reached)))
        }
        identity => Ok(format!("The selection {}.", identity?.predicate())),
    }
}
