//! Sizes, topologies, cells, links, worlds and starts: plain data, with no rule and no GPU.

mod access;
mod area;
pub(crate) mod bands;
mod bounds;
mod cell;
mod compact;
pub(crate) mod digest;
mod encoding;
pub(crate) mod fingerprint;
mod geometry;
pub(crate) mod layout;
mod open;
pub(crate) mod packing;
mod patch;
pub(crate) mod quadtree;
mod runs;
mod source;
pub(crate) mod start;
mod topology;
mod turn;
mod wormholes;

pub(crate) use access::Field;
pub use area::{Area, Point};
pub use cell::{Cell, Link};
pub(crate) use cell::{CellKinds, StateSet};
pub(crate) use compact::CompactCells;
pub(crate) use encoding::Encoding;
pub(crate) use geometry::{CENTRE, RING, check_world, world_size};
pub use geometry::{Place, Rect, Size, Vector};
pub use patch::Patch;
pub(crate) use runs::CellRun;
pub(crate) use source::{Blank, Formula, Source, World};
pub(crate) use topology::{Seam, Topology};
pub use turn::Turn;
pub(crate) use wormholes::Wormholes;
