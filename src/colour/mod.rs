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

pub use look::{Look, TimeLook};
pub use palette::Palette;
pub(crate) use palette::PaletteFile;
pub use scheme::Scheme;
pub use space::Rgb;
