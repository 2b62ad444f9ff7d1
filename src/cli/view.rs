//! `pulsefield view`.

use super::options::SimulationArgs;
use crate::error::Result;
use crate::field::check_world;
use crate::viewer::{self, Launch};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    simulation: SimulationArgs,
    /// Open the window without running
    #[arg(long)]
    paused: bool,
}

pub(super) fn execute(Args { simulation, paused }: Args) -> Result<()> {
    let loaded = simulation.load()?;
    check_world(simulation.world.unwrap_or(0), loaded.setup.worlds.len())?;
    let (request, options) = (simulation.request(), simulation.options());
    viewer::open(Launch { loaded, request, options, world: simulation.world, paused })
}
