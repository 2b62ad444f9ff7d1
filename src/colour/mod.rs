//! The colour of each kind of cell. Both the renderer and the PNG writer take their colours from here.

mod look;
mod palette;
pub(crate) mod shades;
pub(crate) mod space;

pub(crate) use look::Look;
pub(crate) use palette::Palette;
pub(crate) use space::Rgb;
