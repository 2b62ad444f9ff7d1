//! Pictures of a field, whichever engine holds it.
//!
//! A [`Shot`] says what to show and how, and maps pixels to cells and back. A [`Renderer`] draws a [`Scene`] as a
//! shot says, in two stages. First `sheet` brings a texture of the field up to date, at about one texel per pixel.
//! Then `flat` resamples that texture. `torus` wraps such a picture around a ring, and `glow`, `sides`,
//! `wormholes`, `arrows` and `plates` draw over it. `ages` keeps what the looks that show time need of the past,
//! and `steady` keeps B0 rules from strobing.

mod ages;
mod arrangement;
mod arrows;
mod camera;
mod caption;
mod capture;
mod context;
mod flat;
mod geometry;
mod glow;
mod icons;
mod marks;
mod orbit;
mod plates;
mod projection;
mod renderer;
mod scene;
mod sheet;
mod shot;
mod sides;
mod steady;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod toolkit;
mod torus;
mod wormholes;

pub(crate) use ages::{TOO_LARGE_FOR_AGES, check_ages};
pub(crate) use arrangement::Arrangement;
pub(crate) use camera::Camera;
pub(crate) use caption::check_caption;
pub(crate) use capture::{Capture, Capturer};
pub(crate) use geometry::{Anchor, Position, Rectangle, View};
pub(crate) use orbit::Orbit;
pub(crate) use renderer::Renderer;
pub(crate) use scene::Scene;
pub(crate) use shot::{Caption, Shot};
pub(crate) use steady::Steadier;
