//! A run as plain data: what it starts from, and how it stands. Files are read into one and written from the other.

use crate::field::{CellKinds, Field, Point, Topology, World, Wormholes};
use crate::rule::{Rule, Tally};

/// A rule, and the worlds that it is to run on.
#[derive(Clone)]
pub(crate) struct Setup {
    pub rule: Rule,
    pub step: u64,
    /// Only the counts that cannot be read off the worlds are used.
    pub tally: Tally,
    /// At least one. An open topology has exactly one, which is its first field.
    pub worlds: Vec<World>,
    pub topology: Topology,
    pub wormholes: Wormholes,
    /// Only for an open topology. With none, the cells are those of world 0, which is centred on Golly's 0,0.
    pub plane: Option<PlaneStart>,
}

/// How an open world starts.
#[derive(Clone)]
pub(crate) struct PlaneStart {
    /// Golly's position for the top left of the first field.
    pub origin: Point,
    pub cells: PlaneCells,
}

/// The cells of an open world, at positions that count from the top left of its first field.
#[derive(Clone)]
pub(crate) enum PlaneCells {
    /// Those of world 0.
    FirstField,
    /// Rectangles that do not overlap, each with the position of its top left.
    Pieces(Vec<(Point, World)>),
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
            plane: None,
        }
    }

    pub fn cell_kinds(&self) -> CellKinds {
        let kinds = |all: CellKinds, world: &World| all.union(world.source.cell_kinds());
        match self.plane.as_ref().map(|plane| &plane.cells) {
            None | Some(PlaneCells::FirstField) => self.worlds.iter().fold(CellKinds::default(), kinds),
            Some(PlaneCells::Pieces(pieces)) => {
                pieces.iter().map(|(_, world)| world).fold(CellKinds::default(), kinds)
            }
        }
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
