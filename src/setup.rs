//! A run as plain data: what it starts from, and how it stands. Files are read into one and written from the other.

use crate::field::{CellKinds, Field, Topology, World, Wormholes};
use crate::rule::{Rule, Tally};

/// A rule, and the worlds that it is to run on.
#[derive(Clone)]
pub(crate) struct Setup {
    pub rule: Rule,
    pub step: u64,
    /// Only the counts that cannot be read off the worlds are used.
    pub tally: Tally,
    /// At least one.
    pub worlds: Vec<World>,
    pub topology: Topology,
    pub wormholes: Wormholes,
}

impl Setup {
    /// One world, at step 0.
    pub fn new(rule: Rule, world: World) -> Self {
        Self {
            rule,
            step: 0,
            tally: Tally::default(),
            worlds: vec![world],
            topology: Topology::TORUS,
            wormholes: Wormholes::default(),
        }
    }

    pub fn cell_kinds(&self) -> CellKinds {
        self.worlds.iter().map(|world| world.source.cell_kinds()).fold(CellKinds::default(), CellKinds::union)
    }
}

/// A run as it stands: all that a file can hold of it.
#[derive(Clone, Copy)]
pub(crate) struct RunState<'a> {
    pub rule: &'a Rule,
    pub step: u64,
    pub tally: Tally,
    pub field: &'a dyn Field,
}
