//! What steps a field: one trait, three back ends, and the one place that picks among them.

mod options;
mod reference;
mod view;

pub use options::Backend;
pub(crate) use options::{Options, Tuning};
pub(crate) use view::FieldView;

use crate::error::Result;
use crate::field::{Cell, Field, Place};
use crate::rule::{Rule, Tally};

/// A change that the user makes between steps.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Replaces cells. Changing the state of a wormhole's end dissolves the wormhole.
    Cells(Vec<(Place, Cell)>),
    /// Makes two cells the ends of an open wormhole.
    Wormhole([Place; 2]),
    /// Goes on under another rule of the same family, with the same field.
    Rule(Rule),
}

/// What can be counted in a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Cells that are not background; under the pulse rule, pulsers.
    pub population: u64,
    /// Lit pulsers. This and the counts below are 0 under every rule but the pulse rule.
    pub lit: u64,
    /// Births in the last step.
    pub born: u64,
    /// Folds in the last step.
    pub folded: u64,
    /// Flips and births in the last step.
    pub flips: u64,
    /// Folds in all steps.
    pub void: u64,
    /// Cells marked as wells.
    pub wells: u64,
}

/// What stepping has cost, over all steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traffic {
    /// Cells that the table handed to the matcher.
    pub fallback_cells: u64,
    /// Bytes moved between the device and the host.
    pub transfer_bytes: u64,
}
