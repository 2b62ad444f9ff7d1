//! What stays the same about an open world, whichever engine holds it.

use crate::field::{Blank, Point, Size, Topology, World};
use crate::rule::{Rule, Tally};
use crate::setup::{PlaneCells, Setup};

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// It is 0 along each open axis.
    pub size: Size,
    pub topology: Topology,
    pub chance_origin: Point,
}

impl Shape {
    pub fn of(setup: &Setup) -> Self {
        let topology = setup.topology;
        Self { size: topology.sides(setup.worlds[0].size), topology, chance_origin: setup.chance_origin() }
    }

    /// A start of this shape.
    pub fn setup(self, rule: &Rule, step: u64, tally: Tally, cells: PlaneCells) -> Setup {
        let Self { size, topology, chance_origin } = self;
        let blank = Setup::new(rule.clone(), World::new(size, Blank));
        Setup { step, tally, topology, plane: Some(cells), chance_origin, ..blank }
    }
}
