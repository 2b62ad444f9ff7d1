//! The smallest nodes, which hold cells and are stepped by the rule itself.
//!
//! A rule with a small circuit gets leaves of 16x16: one gate steps a whole block of them, so that is far quicker
//! than looking up the smaller nodes would be. Other rules go cell by cell, which makes it pay to remember leaves
//! as small as 4x4.

mod cellwise;
mod format;
mod pulse;
mod routine;
mod sliced;
mod table;

pub(super) use format::{Layer, Leaves, MAX_LEAF_SLOTS, Slot};

use cellwise::Cellwise;
use pulse::PulseCells;
use sliced::Sliced;
use table::TableCells;

use crate::engine::Tuning;
use crate::engine::packed::costs::Costs;
use crate::engine::packed::program::{Compiled, Logic, Lookup, Program};
use crate::field::{CellKinds, StateSet};
use crate::rule::{Algorithm, Rule};

/// Leaves for a rule, and what they are good for.
pub(super) struct LeafChoice {
    pub leaves: Box<dyn Leaves>,
    /// The states that they can hold.
    pub states: StateSet,
    pub description: String,
}

impl LeafChoice {
    /// For cells in these states, in the stage of the rule that follows `step`.
    pub fn new(rule: &Rule, states: StateSet, step: u64, tuning: Tuning) -> Self {
        if let Algorithm::Pulse(&pulse) = rule.algorithm() {
            return Self {
                leaves: Box::new(Cellwise(PulseCells {
                    pulse,
                    seeds_wells: pulse.seeds_wells(step.saturating_add(1)),
                })),
                states: (0..=u8::MAX).collect(),
                description: "HashLife on the pulse rule".into(),
            };
        }
        let program =
            Program::new(rule.clone(), CellKinds { states, ..CellKinds::default() }, tuning, Costs::HASHLIFE);
        let description = format!("HashLife on {}", program.describe());
        let Program { encoding, compiled, .. } = program;
        let states = encoding.cell_kinds().states;
        let leaves: Box<dyn Leaves> = match compiled {
            Compiled::Logic(Logic::Circuit(circuit)) => Box::new(Sliced::new(
                &circuit,
                encoding,
                tuning.simd.unwrap_or_else(fearless_simd::Level::new),
            )),
            Compiled::Lookup(Lookup::Levels(levels)) => {
                Box::new(Cellwise(TableCells::new(rule, encoding, Some(levels))))
            }
            _ => Box::new(Cellwise(TableCells::new(rule, encoding, None))),
        };
        Self { leaves, states, description }
    }
}
