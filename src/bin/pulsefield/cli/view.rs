//! `pulsefield view`.

use std::path::PathBuf;

use pulsefield::files::Part;
use pulsefield::film::{Keyframe, ScriptFile};
use pulsefield::{Error, Look, Result, Settings, Topology};

use super::console;
use crate::window::{self, Launch};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Open the window without running
    #[arg(long)]
    paused: bool,
    /// Open a film's script and its field, to preview or change it
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The one world to show [default: all]
    #[arg(long, value_name = "N")]
    world: Option<u32>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    look: Look,
}

pub(super) fn execute(Args { paused, script, world, settings, look }: Args) -> Result<()> {
    look.check()?;
    let mut file = script.as_deref().map(ScriptFile::read).transpose()?;
    let (loaded, settings) = match &mut file {
        Some(file) => file.open(&settings, console::load)?,
        None => (console::load(&settings)?, settings),
    };
    loaded.check_part(Part::from(world.unwrap_or(0)), 0)?;
    if look.torus && loaded.shape().topology != Topology::TORUS {
        return Err(Error::input("--torus needs a field whose sides are joined as a plain torus"));
    }
    // A script's keyframes take what they leave out from the look, and must come out as `record` would draw them.
    let look = if file.is_some() { look } else { Look { grid: true, letters: true, ..look } };
    let first = Keyframe { world: world.or(Some(0)), ..Keyframe::new(loaded.step(), look.clone()) };
    let script = script.zip(file.map(|file| file.script(&(&loaded).into(), first)).transpose()?);
    let paused = paused || script.is_some();
    window::open(Launch { loaded, settings, world, look, script, paused })
}
