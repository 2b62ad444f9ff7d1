//! A run as it stands, in the form that the renderer reads.

use super::steady::SteadyField;
use crate::engine::{Planes, Version};
use crate::field::Field;
use crate::field::quadtree::Tree;
use crate::rule::Rule;
use crate::simulation::Simulation;

/// All that a picture shows. It borrows the run, so the field cannot change while it is being drawn.
pub(crate) struct Scene<'a> {
    pub(super) run: &'a Simulation,
    pub(super) rule: &'a Rule,
    pub(super) step: u64,
    pub(super) field: &'a dyn Field,
    /// The position of the first cell in the planes. In an open world it moves as the planes grow.
    pub(super) planes_corner: [i64; 2],
    pub(super) cells: Cells<'a>,
}

/// The quickest way to the cells that the engine offers.
pub(super) enum Cells<'a> {
    /// Bit planes, on the host or on the renderer's own device.
    Planes(Planes<'a>),
    /// HashLife's quadtree of an open plane.
    Tree(Tree<'a>),
    /// They can only be read as patches.
    Plain,
}

impl<'a> Scene<'a> {
    pub fn of(run: &'a Simulation) -> Self {
        // Wells are in a tree of their own, so a field that has any is read cell by cell.
        let tree = || run.field().tree().filter(|_| run.field().well_tree().is_none_or(Tree::is_empty));
        let cells = run.planes().map(Cells::Planes).or_else(|| tree().map(Cells::Tree));
        let (cells, corner) = (cells.unwrap_or(Cells::Plain), run.planes_corner());
        Self {
            run,
            rule: run.rule(),
            step: run.step(),
            field: run.field(),
            planes_corner: [corner.x, corner.y],
            cells,
        }
    }

    /// The run with the states that keep its picture steady.
    pub(super) fn steady(run: &'a Simulation, field: &'a SteadyField) -> Self {
        let planes =
            run.planes().map(|planes| Planes { encoding: field.encoding(&planes.encoding).into(), ..planes });
        Self { field, cells: planes.map_or(Cells::Plain, Cells::Planes), ..Self::of(run) }
    }

    /// A value that changes whenever any cell does, if the engine keeps track of that.
    pub(super) fn version(&self) -> Option<Version> {
        match &self.cells {
            Cells::Planes(planes) => Some(planes.version),
            Cells::Tree(_) | Cells::Plain => None,
        }
    }
}
