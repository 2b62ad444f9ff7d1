//! The three families of rule, and the tables and circuits that they compile to.

pub(crate) mod circuit;
pub(crate) mod golly;
pub(crate) mod language;
pub(crate) mod pulse;
pub(crate) mod resolve;
mod setup;
pub(crate) mod table;

use std::sync::Arc;

use golly::GollyRule;
use language::Language;
use pulse::Pulse;
pub(crate) use setup::{Moment, Setup, Tally};
use table::Table;

use crate::error::{Error, Result};
use crate::field::start::Seeds;
use crate::field::{Encoding, StateSet, Variety};

/// A rule of any family. It is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Pulse(Pulse),
    /// A `.rules` file.
    Language(Arc<Language>),
    /// A rulestring or a `.rule` file.
    Golly(Arc<GollyRule>),
}

impl Rule {
    pub fn name(&self) -> &str {
        match self {
            Self::Pulse(_) => "Pulse",
            Self::Language(language) => language.name(),
            Self::Golly(golly) => golly.name(),
        }
    }

    /// The rule's states are the numbers below this.
    pub fn state_count(&self) -> usize {
        match self {
            Self::Pulse(_) => 256,
            Self::Language(_) => language::STATES,
            Self::Golly(golly) => golly.state_count(),
        }
    }

    /// The state of an empty cell.
    pub fn background(&self) -> u8 {
        match self {
            Self::Language(language) => language.background(),
            Self::Pulse(_) | Self::Golly(_) => 0,
        }
    }

    pub fn link_states(&self) -> StateSet {
        match self {
            Self::Language(language) => language.link_states(),
            Self::Pulse(_) | Self::Golly(_) => StateSet::default(),
        }
    }

    /// The open wormhole state and the closed one.
    pub fn wormhole_states(&self) -> Option<[u8; 2]> {
        match self {
            Self::Language(language) => language.wormhole_states(),
            Self::Pulse(_) | Self::Golly(_) => None,
        }
    }

    /// A state as users write it.
    pub fn state_name(&self, state: u8) -> String {
        match self {
            Self::Pulse(_) => pulse::State::from_number(state).to_string(),
            Self::Language(_) => language::state_name(state),
            Self::Golly(golly) => golly.state_name(state),
        }
    }

    /// The lookup table, compiled on first use. The pulse rule has none.
    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::Pulse(_) => None,
            Self::Language(language) => Some(language.table()),
            Self::Golly(golly) => Some(golly.table()),
        }
    }

    /// The states that generated starts use. Only the pulse rule has `colours`.
    pub fn seeds(&self, colours: u8) -> Result<Seeds> {
        let soup: Vec<u8> = match self {
            Self::Pulse(_) => return pulse::seeds(colours),
            Self::Language(language) => language.numbered_states()[1..].to_vec(),
            Self::Golly(golly) => (1..golly.state_count()).map(|state| state as u8).collect(),
        };
        let Some(&first) = soup.first() else {
            return Err(Error::input(format!("rule {} has no live state to start with", self.name())));
        };
        Ok(Seeds { background: self.background(), solid: vec![first], soup })
    }

    /// The narrowest encoding that holds these cells and all that the rule can make of them.
    pub fn encoding(&self, variety: Variety) -> Encoding {
        match self {
            Self::Pulse(pulse) => pulse.encoding(variety),
            Self::Golly(golly) => {
                Encoding::new((0..golly.state_count()).map(|state| state as u8).collect(), false, 0)
            }
            Self::Language(language) => {
                let background = language.background();
                let others = variety.states.union(language.written_states());
                let states: Vec<u8> = std::iter::once(background)
                    .chain(others.iter().filter(|&state| state != background))
                    .collect();
                let links = states.iter().any(|&state| language.link_states().contains(state));
                let second_vectors = variety.second_vectors || language.wormhole_states().is_some();
                Encoding::new(states, false, if links { 1 + u32::from(second_vectors) } else { 0 })
            }
        }
    }
}
