//! The shape of a field.

use super::{Area, Field, Size, Topology};

/// The sizes of a field's worlds, and how their sides are joined.
#[derive(Clone, Debug, PartialEq)]
pub struct Worlds {
    /// A side along an open axis is 0.
    pub sizes: Vec<Size>,
    /// It is the same for all of them.
    pub topology: Topology,
}

impl Worlds {
    pub(crate) fn of(field: &dyn Field) -> Self {
        Self { sizes: field.sizes().into(), topology: field.topology() }
    }

    /// The size of world 0, with a length along each open axis that leaves room around the `live` cells.
    pub fn closed_size(&self, live: Option<Area>) -> Size {
        let longest = live.map_or(0, |live| live.width.max(live.height));
        self.topology.sides_or(self.sizes[0], (2 * longest.clamp(256, 4096) as u32).next_multiple_of(64))
    }

    /// The largest rectangle that fits in a world, if there is such a world.
    pub fn room_in(&self, world: u32) -> Option<Size> {
        self.sizes.get(world as usize).map(|&size| self.topology.sides_or(size, u32::MAX))
    }
}
