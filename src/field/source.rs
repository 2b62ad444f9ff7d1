//! How cells get into an engine and out of it, a band at a time, so that a huge field is never a byte a
//! cell on the host.

use std::sync::Arc;

use super::{Cell, CellKinds, Patch, Place, Rect, Size, Topology, Wormholes};
use crate::error::Result;

/// The cells that a world starts with.
pub(crate) trait Source: Send + Sync {
    /// Every kind of cell that [`Self::band`] gives. It may name more, at a cost in planes.
    fn cell_kinds(&self) -> CellKinds;

    /// The cells of `band`, one of the world's [`Rect::bands`]; `None` if all are the background.
    fn band(&self, band: Rect) -> Result<Option<Patch>>;
}

/// Nothing but background.
#[cfg(test)]
pub(crate) struct Blank;

#[cfg(test)]
impl Source for Blank {
    fn cell_kinds(&self) -> CellKinds {
        CellKinds::default()
    }

    fn band(&self, _: Rect) -> Result<Option<Patch>> {
        Ok(None)
    }
}

/// A patch as large as its world.
impl Source for Patch {
    fn cell_kinds(&self) -> CellKinds {
        Patch::cell_kinds(self)
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        Ok(Some(self.crop(band)))
    }
}

/// A world before it runs.
#[derive(Clone)]
pub(crate) struct World {
    pub size: Size,
    pub source: Arc<dyn Source>,
}

impl World {
    pub fn new(size: Size, source: impl Source + 'static) -> Self {
        Self { size, source: Arc::new(source) }
    }
}

impl From<Patch> for World {
    fn from(patch: Patch) -> Self {
        Self::new(patch.size(), patch)
    }
}

/// Worlds as they stand now, wherever they are kept.
pub(crate) trait Field {
    fn sizes(&self) -> &[Size];

    fn wormholes(&self) -> &Wormholes;

    /// It is the same for all worlds. Only tori can have more than one world, or links.
    fn topology(&self) -> Topology {
        Topology::TORUS
    }

    /// The cells of a rectangle that lies within the world.
    fn read(&self, world: u32, rect: Rect) -> Result<Patch>;

    /// Rectangles of a world, outside of which every cell is background with no well and no link. They do not
    /// overlap, and are sorted by their top row. Callers use them to pass over empty space.
    fn occupied(&self, world: u32) -> Result<Vec<Rect>> {
        Ok(vec![Rect::whole(self.sizes()[world as usize])])
    }

    fn cell(&self, place: Place) -> Result<Cell> {
        Ok(self.read(place.world, Rect::new(place.x, place.y, Size::new(1, 1)))?.get(0, 0))
    }
}
