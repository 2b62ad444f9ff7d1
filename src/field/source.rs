//! How cells get into an engine: one band of rows at a time, so that the host never holds a huge field at one
//! byte per cell.

use std::sync::Arc;

use super::{CellKinds, Patch, Rect, Size};
use crate::error::Result;

/// A start in a form that costs the host little, however large the world.
pub(crate) enum Formula<'a> {
    /// Cell number `n`, in row order, is live if the high half of output `n` of SplitMix64 is below the threshold.
    /// The low half, scaled to their number, picks one of the states.
    Soup { seed: u64, threshold: u64, states: &'a [u8] },
    /// A cell is in the first of these states whose limit is at least the high half of that same output. Past the last
    /// limit it is the background.
    Mix { seed: u64, limits: &'a [(u8, u32)] },
    /// The cells within a radius of the centre, cut into upright stripes of equal width.
    Disc { radius: u32, stripes: &'a [u8] },
    /// The number and state of each live cell, in row order.
    Sparks(&'a [(u64, u8)]),
}

/// The cells that a world starts with.
pub(crate) trait Source: Send + Sync {
    /// Every kind of cell that [`Self::band`] gives. It may name more, at a cost in planes.
    fn cell_kinds(&self) -> CellKinds;

    /// The cells of `band`, one of the world's [`Rect::bands`]; `None` if all are the background.
    fn band(&self, band: Rect) -> Result<Option<Patch>>;

    /// The same cells as a formula, if there is one that an engine can evaluate where it keeps the field.
    fn formula(&self) -> Option<Formula<'_>> {
        None
    }
}

/// Nothing but background.
pub(crate) struct Blank;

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

    /// All its cells, at a byte each.
    pub fn whole(&self, background: u8) -> Result<Patch> {
        let mut whole = Patch::filled(self.size, background);
        for band in Rect::bands(self.size) {
            self.source.band(band)?.iter().for_each(|cells| whole.paste(0, band.y, cells));
        }
        Ok(whole)
    }

    /// The same world with each state replaced. `background` is the state of its empty cells now.
    pub fn mapped(&self, background: u8, new_state: impl Fn(u8) -> u8) -> Self {
        let states = std::array::from_fn(|state| new_state(state as u8));
        Self::new(self.size, Mapped { source: self.source.clone(), background, states })
    }

    /// The same world of two states, with life and death swapped.
    pub fn complemented(&self) -> Self {
        self.mapped(0, |state| state ^ 1)
    }
}

struct Mapped {
    source: Arc<dyn Source>,
    background: u8,
    states: [u8; 256],
}

impl Source for Mapped {
    fn cell_kinds(&self) -> CellKinds {
        let old = self.source.cell_kinds().states;
        CellKinds::of_states(old.iter().chain([self.background]).map(|state| self.states[usize::from(state)]))
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        let mut patch = self.source.band(band)?;
        if self.states[usize::from(self.background)] != self.background {
            patch.get_or_insert_with(|| Patch::filled(band.size, self.background));
        }
        let states = patch.iter_mut().flat_map(Patch::states_mut);
        states.for_each(|state| *state = self.states[usize::from(*state)]);
        Ok(patch)
    }
}

impl From<Patch> for World {
    fn from(patch: Patch) -> Self {
        Self::new(patch.size(), patch)
    }
}
