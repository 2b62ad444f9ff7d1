//! The questions that the rest of the crate asks of a rule, whatever its family.

use std::sync::Arc;

use super::golly::Icons;
use super::table::Table;
use super::tally::{Counter, POPULATION, PlaneTest, Tally};
use crate::error::{Error, Result};
use crate::field::start::{Seeds, StateNames};
use crate::field::{Cell, CellKinds, Encoding, StateSet, Vector};

/// A stretch of a run in which a rule behaves the same. Kernels are told its number, and no pass spans two stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub number: u32,
    pub last_step: u64,
}

/// What each family of rules implements.
///
/// The defaults describe the plainest kind of rule: its states are numbered from 0, which is the background, its
/// cells hold nothing but a state, and only its population is counted.
pub(crate) trait Family {
    /// The family's name, as `check --json` gives it.
    fn family_name(&self) -> &'static str;

    /// The name of this rule.
    fn name(&self) -> &str;

    /// The text that defines the rule: its file, or else its name. Settings that can change during a run are not
    /// part of it.
    fn source(&self) -> &str {
        self.name()
    }

    /// What the user should be told about the rule's text, ready to print.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The rule's states are the numbers below this.
    fn state_count(&self) -> usize;

    /// How many cells away a cell can look without a link, and so how far a change can spread in one step.
    fn range(&self) -> u32 {
        1
    }

    /// The state of an empty cell.
    fn background(&self) -> u8 {
        0
    }

    /// The state that each number stands for in a pattern file. The background comes first.
    fn numbered_states(&self) -> Vec<u8> {
        (0..=u8::MAX).take(self.state_count()).collect()
    }

    /// A state as users write it.
    fn state_name(&self, state: u8) -> String {
        state.to_string()
    }

    /// The word that the rule's own file gives to a state.
    fn state_word(&self, _state: u8) -> Option<&str> {
        None
    }

    /// A state as it is shown to people: its name, and its word if it has one.
    fn state_label(&self, state: u8) -> String {
        let name = self.state_name(state);
        self.state_word(state).map_or_else(|| name.clone(), |word| format!("{name} ({word})"))
    }

    /// The colour that the rule's own file gives to a state.
    fn colour(&self, _state: u8) -> Option<[u8; 3]> {
        None
    }

    /// The icons that the rule's own file gives to its states.
    fn icons(&self) -> Option<&Icons> {
        None
    }

    /// Whether the states after the first live one are stages that a dying cell goes through.
    fn has_dying_states(&self) -> bool {
        false
    }

    /// Whether its neighbourhood is that of a hexagonal grid, sheared so that NW and SE are neighbours.
    fn is_hexagonal(&self) -> bool {
        false
    }

    /// The states in which a cell carries a link.
    fn link_states(&self) -> StateSet {
        StateSet::default()
    }

    /// The vectors that the answers of its table refer to by index.
    fn written_vectors(&self) -> &[Vector] {
        &[]
    }

    /// The seed of its chances, if it has any.
    fn chance_seed(&self) -> Option<u64> {
        None
    }

    /// Whether a cell's future can depend on chance, and not only on the cells.
    fn has_chance(&self) -> bool {
        self.chance_seed().is_some()
    }

    /// The open wormhole state and the closed one.
    fn wormhole_states(&self) -> Option<[u8; 2]> {
        None
    }

    /// Whether a cell can be marked as a well.
    fn has_wells(&self) -> bool {
        false
    }

    /// The lookup table for all of the rule's states, compiled on first use. A family that has kernels of its own
    /// has no table.
    fn table(&self) -> Option<&Table> {
        None
    }

    /// A table that is right only where all nine cells are in these states, if that can be smaller than
    /// [`Self::table`].
    fn narrowed_table(&self, _states: StateSet) -> Option<Arc<Table>> {
        None
    }

    /// The states that generated starts use. A family whose cells have no colour ignores `colours`.
    fn seeds(&self, _colours: u8) -> Result<Seeds> {
        let soup = self.numbered_states().split_off(1);
        let Some(&first) = soup.first() else {
            return Err(Error::input(format!("rule {} has no live state to start with", self.name())));
        };
        Ok(Seeds { background: self.background(), solid: vec![first], soup, names: self.state_names() })
    }

    /// All that a start may call the states.
    fn state_names(&self) -> StateNames {
        let word = |state| Some((self.state_word(state)?.to_owned(), state));
        let words = (0..=u8::MAX).filter_map(word).collect();
        StateNames { numbered: self.numbered_states(), letters: self.letters(), words }
    }

    /// The letter of each state, if the family writes its states as letters.
    fn letters(&self) -> Vec<String> {
        Vec::new()
    }

    /// The narrowest encoding that holds these cells and all that the rule can make of them.
    fn encoding(&self, _cell_kinds: CellKinds) -> Encoding {
        Encoding::new((0..=u8::MAX).take(self.state_count()).collect(), false, 0)
    }

    /// The name that users know each counter by, in the order of the counters' numbers.
    fn counter_names(&self) -> &'static [&'static str] {
        &["population"]
    }

    /// How each counter is kept for a field that is stored in this encoding. The population comes first.
    fn counters(&self, encoding: &Encoding) -> Vec<Counter> {
        // The background is code 0, so every other cell has a bit set.
        vec![Counter::Cells(PlaneTest::Any((1 << encoding.state_planes()) - 1))]
    }

    /// Adds one cell to each [`Counter::Cells`] that counts it. This is what those counters mean, with no encoding.
    fn count_cell(&self, cell: Cell, tally: &mut Tally) {
        tally[POPULATION] += u64::from(cell.state != self.background());
    }

    /// The stage of the run that the step after `step` belongs to.
    fn stage_after(&self, _step: u64) -> Stage {
        Stage { number: 0, last_step: u64::MAX }
    }
}
