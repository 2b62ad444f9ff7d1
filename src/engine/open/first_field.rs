//! What stays the same about an open world, whichever engine holds it.

use crate::field::{Area, Blank, Point, Rect, Size, Topology, World};
use crate::rule::{Rule, Tally};
use crate::setup::{PlaneCells, PlaneStart, Setup};

/// The rectangle that an open world's positions count from.
#[derive(Clone, Copy)]
pub(super) struct FirstField {
    pub size: Size,
    /// Golly's position for its top left.
    pub origin: Point,
    pub topology: Topology,
}

impl FirstField {
    pub fn of(setup: &Setup) -> Self {
        Self { size: setup.worlds[0].size, origin: setup.origin(), topology: setup.topology }
    }

    /// A start with this first field.
    pub fn setup(self, rule: &Rule, step: u64, tally: Tally, cells: PlaneCells) -> Setup {
        let (topology, plane) = (self.topology, Some(PlaneStart { origin: self.origin, cells }));
        Setup { step, tally, topology, plane, ..Setup::new(rule.clone(), World::new(self.size, Blank)) }
    }

    /// The parts of these areas that lie within it.
    pub fn clip(self, areas: Vec<Area>) -> Vec<Rect> {
        let whole = Area::from(self.size);
        areas.iter().filter_map(|area| Some(area.intersection(whole)?.within(whole))).collect()
    }
}
