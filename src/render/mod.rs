//! Pictures of a field, drawn straight from the engine's buffers.
//!
//! A [`Shot`] says what to show and how, and maps pixels to cells and back. A [`Renderer`] draws a [`Scene`]
//! as a shot says.

mod arrangement;
mod camera;
mod colour;
mod look;
mod orbit;
mod palette;
mod renderer;
mod shot;
mod still;

pub(crate) use arrangement::{Area, Arrangement, Point};
pub(crate) use camera::Camera;
pub(crate) use colour::Rgb;
pub(crate) use look::Look;
pub(crate) use orbit::Orbit;
pub(crate) use palette::Palette;
pub(crate) use renderer::{Renderer, Scene};
pub(crate) use shot::Shot;
pub(crate) use still::save_cells_png;

use crate::error::Error;

pub(crate) fn no_such_world(world: u32, worlds: usize) -> Error {
    Error::input(format!("there is no world {world}: the last is {}", worlds - 1))
}
