//! Pictures of a field, drawn straight from the engine's buffers.
//!
//! A [`Shot`] says what to show and how, and maps pixels to cells and back. A [`Renderer`] draws a [`Scene`]
//! as a shot says, in two stages. First `pyramid` brings a `sheet` of block averages up to date, for the tiles
//! that have changed. Then `plane` resamples that sheet, so a frame costs the same whatever the field's size.
//! `torus` wraps such a picture on a ring, and `marks` and `counter` draw over either.

mod arrangement;
mod arrows;
mod camera;
mod capture;
mod counter;
mod field_view;
mod marks;
mod orbit;
mod plane;
mod pyramid;
mod renderer;
mod sheet;
mod shot;
#[cfg(test)]
mod tests;
mod text;
mod toolkit;
mod torus;

pub(crate) use arrangement::{Area, Arrangement, Point};
pub(crate) use camera::Camera;
pub(crate) use capture::Capture;
pub(crate) use field_view::FieldView;
pub(crate) use orbit::Orbit;
pub(crate) use renderer::{Renderer, Scene};
pub(crate) use shot::Shot;
