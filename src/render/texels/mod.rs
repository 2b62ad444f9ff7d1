//! The format of a sheet: its texels, the parts of the worlds that they stand for, and the texture that holds them.

pub(super) mod cutout;
pub(super) mod texel;
pub(super) mod texture;
