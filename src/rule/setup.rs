//! Everything that a run starts from.

use super::Rule;
use crate::field::{Variety, World, Wormholes};

/// The counts that cannot be read off a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Births in the last step.
    pub born: u64,
    /// Folds in the last step.
    pub folded: u64,
    /// Flips and births in the last step.
    pub flips: u64,
    /// Folds in all steps.
    pub void: u64,
}

/// A rule, and the worlds that it is to run on.
#[derive(Clone)]
pub(crate) struct Setup {
    pub rule: Rule,
    pub step: u64,
    pub tally: Tally,
    /// At least one.
    pub worlds: Vec<World>,
    pub wormholes: Wormholes,
}

impl Setup {
    /// One world, at step 0.
    pub fn new(rule: Rule, world: World) -> Self {
        Self { rule, step: 0, tally: Tally::default(), worlds: vec![world], wormholes: Wormholes::default() }
    }

    pub fn variety(&self) -> Variety {
        self.worlds.iter().map(|world| world.source.variety()).fold(Variety::default(), Variety::union)
    }
}

/// A run as it stands: all that a file can hold of it.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub rule: &'a Rule,
    pub step: u64,
    pub tally: Tally,
    pub field: &'a dyn crate::field::Field,
}
