//! The families of rules, and the tables and circuits that they compile to.
//!
//! A new family is a module here that implements [`Family`], and a variant of [`Rule`]. The compiler then points at
//! the few places that must treat each family in its own way: its meaning in [`resolve`], its form in a snapshot,
//! and its colours. A family that has no [`table`] also needs kernels, which `engine::packed::program` picks.

pub(crate) mod chance;
pub(crate) mod circuit;
pub(crate) mod edges;
mod family;
pub(crate) mod golly;
pub(crate) mod language;
pub(crate) mod pulse;
pub(crate) mod resolve;
pub(crate) mod table;
pub(crate) mod tally;
pub(crate) mod wide;

use std::mem::discriminant;
use std::ops::Deref;
use std::sync::Arc;

pub(crate) use family::Family;
use golly::{GollyRule, Wolfram, WolframForm};
use language::RulesFile;
use pulse::Pulse;
pub(crate) use tally::Tally;
use wide::{WideRule, is_wide_notation};

use crate::error::Result;
use crate::field::{Size, Topology};

/// A rule of any family. It is cheap to clone, and has all the methods of [`Family`].
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Pulse(Pulse),
    /// A `.rules` file.
    RulesFile(Arc<RulesFile>),
    /// A rulestring or a `.rule` file.
    Golly(Arc<GollyRule>),
    /// Larger than Life or HROT.
    Wide(Arc<WideRule>),
}

impl Deref for Rule {
    type Target = dyn Family;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Pulse(pulse) => pulse,
            Self::RulesFile(rules_file) => &**rules_file,
            Self::Golly(golly) => &**golly,
            Self::Wide(wide) => &**wide,
        }
    }
}

impl Rule {
    /// Reads a rulestring of any family, with no topology after it.
    pub fn from_rulestring(text: &str) -> Result<Self> {
        match is_wide_notation(text) {
            true => WideRule::from_rulestring(text).map(Self::from),
            false => GollyRule::from_rulestring(text).map(Self::from),
        }
    }

    /// The settings of the pulse rule, for a feature that only that family has.
    pub fn as_pulse(&self) -> Option<&Pulse> {
        if let Self::Pulse(pulse) = self { Some(pulse) } else { None }
    }

    /// The rules file, for a feature that only that family has.
    pub fn as_rules_file(&self) -> Option<&Arc<RulesFile>> {
        if let Self::RulesFile(rules_file) = self { Some(rules_file) } else { None }
    }

    /// The rule, if it is one of Wolfram's.
    pub fn as_wolfram(&self) -> Option<Wolfram> {
        if let Self::Golly(golly) = self { golly.wolfram() } else { None }
    }

    /// One of Wolfram's rules in another form. Any other rule stays as it is.
    pub fn in_wolfram_form(&self, form: WolframForm) -> Self {
        self.as_wolfram()
            .map_or_else(|| self.clone(), |wolfram| GollyRule::from(Wolfram { form, ..wolfram }).into())
    }

    /// The rule as it acts on a field of this shape. On a single row, Wolfram's rules have nowhere to draw a picture.
    pub fn on_field(&self, size: Size, topology: Topology) -> Self {
        let is_one_row = size.height == 1 && !topology.open_axes()[1];
        if is_one_row { self.in_wolfram_form(WolframForm::InPlace) } else { self.clone() }
    }

    /// The same rule with another seed for its chances. A rule that has no chance stays as it is.
    pub fn with_seed(self, seed: u64) -> Self {
        match self.as_rules_file() {
            Some(rules_file) if self.chance_seed().is_some_and(|old| old != seed) => {
                rules_file.with_seed(seed).into()
            }
            _ => self,
        }
    }

    /// Whether its states are plain numbers, as in Golly.
    pub fn has_numbered_states(&self) -> bool {
        matches!(self, Self::Golly(_) | Self::Wide(_))
    }

    /// Whether a file defines it, and not its name alone.
    pub fn has_text(&self) -> bool {
        self.source() != self.name()
    }

    /// Whether a state's number means the same kind of thing to both rules.
    pub fn has_states_like(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other)
            || (self.has_numbered_states() && other.has_numbered_states())
    }

    /// Whether both rules were read from the same text. Their settings may differ.
    pub fn same_source(&self, other: &Self) -> bool {
        let (one, another) = (self.source(), other.source());
        // Clones share their text, which can be megabytes long.
        discriminant(self) == discriminant(other) && (std::ptr::eq(one, another) || one == another)
    }
}

/// Rules are equal if they have the same source and the same settings.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.same_source(other)
            && self.as_pulse() == other.as_pulse()
            && self.chance_seed() == other.chance_seed()
    }
}

impl From<Pulse> for Rule {
    fn from(pulse: Pulse) -> Self {
        Self::Pulse(pulse)
    }
}

impl From<RulesFile> for Rule {
    fn from(rules_file: RulesFile) -> Self {
        Self::RulesFile(Arc::new(rules_file))
    }
}

impl From<GollyRule> for Rule {
    fn from(golly: GollyRule) -> Self {
        Self::Golly(Arc::new(golly))
    }
}

impl From<WideRule> for Rule {
    fn from(wide: WideRule) -> Self {
        Self::Wide(Arc::new(wide))
    }
}
