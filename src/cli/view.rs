//! `pulsefield view`.

use super::console;
use super::options::SimulationArgs;
use crate::engine::Backend;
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
    let options = simulation.options();
    if !matches!(options.backend, Backend::Auto | Backend::Gpu) {
        let asked = options.backend.name();
        console::note(format!("the window draws from the gpu back end, so it uses that and not {asked}"));
    }
    let rule_paths = simulation.request().rule_paths;
    viewer::open(Launch { loaded, options, rule_paths, world: simulation.world, paused })
}
