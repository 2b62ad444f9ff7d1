//! Sizes, the torus, cells, links, worlds and starts: plain data, with no rule and no GPU.

mod cell;
pub(crate) mod digest;
mod encoding;
mod geometry;
pub(crate) mod layout;
pub(crate) mod packing;
mod patch;
mod source;
pub(crate) mod start;
mod topology;
mod wormholes;

pub use cell::{Cell, Link};
pub(crate) use cell::{CellKinds, StateSet};
pub(crate) use encoding::Encoding;
pub(crate) use geometry::{CENTRE, RING, check_world, world_size};
pub use geometry::{Place, Rect, Size, Vector};
pub use patch::Patch;
#[cfg(test)]
pub(crate) use source::Blank;
pub(crate) use source::{Field, Source, World};
pub(crate) use topology::Topology;
pub(crate) use wormholes::Wormholes;
