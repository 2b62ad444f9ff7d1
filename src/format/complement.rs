//! Swaps the two states of a B0 rule.
//!
//! Under such a rule, empty space comes alive. Golly keeps it empty by storing the complement of the true cells at
//! some steps (see [`Rule::complement`]), and its files hold those *file cells*. Our fields do the same, except that
//! a torus holds true cells. So cells are swapped on their way between a torus and a file or another topology.

use crate::error::Result;
use crate::field::{Field, Patch, Rect, Size, Topology, World, Wormholes};
use crate::rule::Rule;

/// Whether file cells are the complement of the true cells at this step.
pub(super) fn applies(rule: &Rule, step: u64) -> bool {
    rule.complement().is_some_and(|complement| complement.at(step))
}

pub(super) fn holds_true_cells(topology: Topology) -> bool {
    topology == Topology::TORUS
}

/// The complement of a world that is about to start.
pub(super) fn of_world(world: &World) -> World {
    world.with_two_states([1, 0])
}

/// The complement of a torus.
pub(super) struct ComplementedField<'a>(pub &'a dyn Field);

impl Field for ComplementedField<'_> {
    fn sizes(&self) -> &[Size] {
        self.0.sizes()
    }

    fn wormholes(&self) -> &Wormholes {
        self.0.wormholes()
    }

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        let mut patch = self.0.read(world, rect)?;
        patch.states_mut().iter_mut().for_each(|state| *state ^= 1);
        Ok(patch)
    }
}
