//! The counts of a run, by name.

use super::Run;
use crate::error::Result;
use crate::rule::{Rule, Tally, pulse};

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

impl Counts {
    /// Only the pulse rule has counters besides the population, so under any other the rest are 0.
    pub(crate) fn of(tally: Tally) -> Self {
        Self {
            population: tally.population(),
            lit: tally[pulse::LIT],
            born: tally[pulse::BORN],
            folded: tally[pulse::FOLDED],
            flips: tally[pulse::FLIPS],
            void: tally[pulse::VOID],
            wells: tally[pulse::WELLS],
        }
    }
}

/// The counts that mean something under a rule, by the names that scripts know. The population is first.
pub(crate) fn count_names(rule: &Rule) -> &'static [&'static str] {
    match rule.as_pulse() {
        Some(_) => &["pulsers", "lit", "born", "folded", "flips", "void", "wells"],
        None => &["population"],
    }
}

impl Run {
    /// Each of the [`count_names`], with its value.
    pub fn named_counts(&self) -> Result<Vec<(&'static str, u128)>> {
        let Counts { population, lit, born, folded, flips, void, wells } = self.counts()?;
        let mut values = [population, lit, born, folded, flips, void, wells].map(u128::from);
        // A count stops at 2^64 - 1, which only HashLife can pass.
        if population == u64::MAX {
            values[0] = self.population()?;
        }
        Ok(count_names(self.rule()).iter().copied().zip(values).collect())
    }
}
