//! `pulsefield view`.

use std::path::PathBuf;

use super::console;
use super::options::SimulationArgs;
use crate::colour::Look;
use crate::error::Result;
use crate::field::check_world;
use crate::format::load;
use crate::record::LookOptions;
use crate::record::{InitialState, Keyframe, ScriptFile};
use crate::viewer::{self, Launch};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    simulation: SimulationArgs,
    /// Open the window without running
    #[arg(long, help_heading = None)]
    paused: bool,
    /// Open a film's script and its field, to preview or change it
    #[arg(long, value_name = "FILE", help_heading = None)]
    script: Option<PathBuf>,
    #[command(flatten)]
    look: LookOptions,
}

pub(super) fn execute(Args { simulation, paused, script, look }: Args) -> Result<()> {
    let mut file = script.as_deref().map(ScriptFile::read).transpose()?;
    let (loaded, request) = match &mut file {
        Some(file) => file.open(simulation.request(), load::load)?,
        None => (load::load(&simulation.request())?, simulation.request()),
    };
    console::notes(&loaded.notes);
    let (initial, world) = (InitialState::of_setup(&loaded.setup), simulation.world);
    check_world(world.unwrap_or(0), initial.sizes.len())?;
    let look = look.over(if file.is_some() { Look::for_films() } else { Look::default() })?;
    let first = Keyframe { world: world.or(Some(0)), ..Keyframe::new(initial.step, look.clone()) };
    let script = script.zip(file.map(|file| file.script(&initial, first)).transpose()?);
    let paused = paused || script.is_some();
    viewer::open(Launch { loaded, request, options: simulation.options(), world, look, script, paused })
}
