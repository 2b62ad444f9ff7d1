//! The three families of rule, and the tables and circuits that they compile to.

pub(crate) mod circuit;
pub(crate) mod golly;
pub(crate) mod language;
pub(crate) mod pulse;
pub(crate) mod resolve;
pub(crate) mod table;
pub(crate) mod tally;

use std::sync::Arc;

use golly::GollyRule;
use language::RulesFile;
use pulse::Pulse;
use table::Table;
pub(crate) use tally::Tally;
use tally::{Counter, PlaneTest};

use crate::error::{Fault, Result};
use crate::field::start::Seeds;
use crate::field::{CellKinds, Encoding, StateSet};

/// A rule of any family. It is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Pulse(Pulse),
    /// A `.rules` file.
    RulesFile(Arc<RulesFile>),
    /// A rulestring or a `.rule` file.
    Golly(Arc<GollyRule>),
}

/// A stretch of a run in which a rule behaves the same. Kernels are told its number, and no pass spans two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub number: u32,
    pub last_step: u64,
}

impl Rule {
    pub fn name(&self) -> &str {
        match self {
            Self::Pulse(_) => "Pulse",
            Self::RulesFile(rules_file) => rules_file.name(),
            Self::Golly(golly) => golly.name(),
        }
    }

    /// The rule's states are the numbers below this.
    pub fn state_count(&self) -> usize {
        match self {
            Self::Pulse(_) => 256,
            Self::RulesFile(_) => language::STATES,
            Self::Golly(golly) => golly.state_count(),
        }
    }

    /// The state of an empty cell.
    pub fn background(&self) -> u8 {
        match self {
            Self::RulesFile(rules_file) => rules_file.background(),
            Self::Pulse(_) | Self::Golly(_) => 0,
        }
    }

    pub fn link_states(&self) -> StateSet {
        match self {
            Self::RulesFile(rules_file) => rules_file.link_states(),
            Self::Pulse(_) | Self::Golly(_) => StateSet::default(),
        }
    }

    /// The open wormhole state and the closed one.
    pub fn wormhole_states(&self) -> Option<[u8; 2]> {
        match self {
            Self::RulesFile(rules_file) => rules_file.wormhole_states(),
            Self::Pulse(_) | Self::Golly(_) => None,
        }
    }

    /// A state as users write it.
    pub fn state_name(&self, state: u8) -> String {
        match self {
            Self::Pulse(_) => pulse::State::from_number(state).to_string(),
            Self::RulesFile(_) => language::state_name(state),
            Self::Golly(golly) => golly.state_name(state),
        }
    }

    /// The lookup table, compiled on first use. The pulse rule has none.
    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::Pulse(_) => None,
            Self::RulesFile(rules_file) => Some(rules_file.table()),
            Self::Golly(golly) => Some(golly.table()),
        }
    }

    /// The states that generated starts use. Only the pulse rule has `colours`.
    pub fn seeds(&self, colours: u8) -> Result<Seeds> {
        let soup: Vec<u8> = match self {
            Self::Pulse(_) => return pulse::seeds(colours),
            Self::RulesFile(rules_file) => rules_file.numbered_states()[1..].to_vec(),
            Self::Golly(golly) => (1..golly.state_count()).map(|state| state as u8).collect(),
        };
        let Some(&first) = soup.first() else {
            return Err(Fault::input(format!("rule {} has no live state to start with", self.name())));
        };
        Ok(Seeds { background: self.background(), solid: vec![first], soup })
    }

    /// What is counted in a field that is stored in this encoding. The population comes first.
    pub fn counters(&self, encoding: &Encoding) -> Vec<Counter> {
        match self {
            Self::Pulse(_) => pulse::counters(encoding),
            // The background is code 0, so every other cell has a bit set.
            Self::RulesFile(_) | Self::Golly(_) => {
                vec![Counter::Cells(PlaneTest::Any((1 << encoding.state_planes()) - 1))]
            }
        }
    }

    /// The stage of the run that the step after `step` belongs to.
    pub fn stage_after(&self, step: u64) -> Stage {
        match self {
            Self::Pulse(pulse) => pulse.stage_after(step),
            Self::RulesFile(_) | Self::Golly(_) => Stage { number: 0, last_step: u64::MAX },
        }
    }

    /// The narrowest encoding that holds these cells and all that the rule can make of them.
    pub fn encoding(&self, cell_kinds: CellKinds) -> Encoding {
        match self {
            Self::Pulse(pulse) => pulse.encoding(cell_kinds),
            Self::Golly(golly) => {
                Encoding::new((0..golly.state_count()).map(|state| state as u8).collect(), false, 0)
            }
            Self::RulesFile(rules_file) => {
                let background = rules_file.background();
                let others = cell_kinds.states.union(rules_file.written_states());
                let states: Vec<u8> = std::iter::once(background)
                    .chain(others.iter().filter(|&state| state != background))
                    .collect();
                let links = states.iter().any(|&state| rules_file.link_states().contains(state));
                let second_vectors = cell_kinds.second_vectors || rules_file.wormhole_states().is_some();
                Encoding::new(states, false, if links { 1 + u32::from(second_vectors) } else { 0 })
            }
        }
    }
}
