//! Drops gliders on a field while it runs, and records that: `cargo run --release --example film`.

use std::ops::ControlFlow;

use pulsefield::{FilmOptions, Look, Point, Simulation, Size, Start, TimeLook};

fn main() -> pulsefield::Result<()> {
    film("gliders.gif")
}

/// Writes 121 frames to this file.
pub fn film(path: impl AsRef<std::path::Path>) -> pulsefield::Result<()> {
    let mut life = Simulation::builder().rule("Life").size(Size::new(64, 36)).start(Start::Empty).build()?;
    let (glider, _) = life.patch_of(&Simulation::builder().input("xq4_153"))?;
    for column in 0..6 {
        life.paste(0, Point::new(10 * column, 2), &glider)?;
        life.advance(20)?;
    }

    // Edits are part of the history, so the film shows each one when its step comes.
    life.back(120)?;
    let look = Look { time: TimeLook::Trails, ..Look::default() };
    let options = FilmOptions { resolution: Some(Size::new(640, 360)), look, ..FilmOptions::default() };
    life.record(path, 120, &options, |_| ControlFlow::Continue(()))
}
