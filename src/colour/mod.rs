//! The colour of each kind of cell. Both the renderer and the PNG writer take their colours from here.

pub(crate) mod ageing;
mod apart;
mod look;
mod palette;
mod scheme;
pub(crate) mod shades;
pub(crate) mod space;
#[cfg(test)]
mod tests;

pub(crate) use look::{Look, TimeLook};
pub(crate) use palette::{Palette, PaletteFile};
pub(crate) use scheme::Scheme;
pub(crate) use space::Rgb;
