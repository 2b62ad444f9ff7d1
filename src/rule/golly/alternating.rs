//! Two rules that take turns, as one ordinary rule. It steps Golly's cells of a B0 rule whose space blinks.
//!
//! A live cell has its own state at an even step, and a *marked* one at an odd step. So any neighbourhood that has a
//! live cell tells whose turn it is, and both rules leave the others alone.

use super::definition::Definition;
use super::history::BOUNDARY;
use crate::rule::table::tabulate;
use crate::rule::table::{Diagram, Neighbourhood};

/// The marked states of a rule whose live states are the odd ones. They follow its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks {
    own_states: u8,
}

impl Marks {
    pub fn after(own_states: usize) -> Self {
        Self { own_states: own_states as u8 }
    }

    /// The rule's own states and the marked ones together.
    pub fn all_states(self) -> u8 {
        self.own_states + self.own_states / 2
    }

    pub fn add(self, state: u8) -> u8 {
        if state % 2 == 1 { self.own_states + state / 2 } else { state }
    }

    pub fn remove(self, state: u8) -> u8 {
        state.checked_sub(self.own_states).map_or(state, |index| 2 * index + 1)
    }
}

/// The rule that follows an even step, and the one that follows an odd step.
#[derive(Debug)]
pub(super) struct Alternating(pub [Definition; 2]);

impl Alternating {
    pub fn marks(&self) -> Marks {
        Marks::after(self.0[0].state_count())
    }

    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        let marks = self.marks();
        let unmarked = cells.map(|state| marks.remove(state));
        if unmarked == *cells { marks.add(self.0[0].next(cells)) } else { self.0[1].next(&unmarked) }
    }

    pub fn diagram(&self) -> Diagram {
        let marks = self.marks();
        let alike = |centre, _, state| match marks.remove(state) {
            BOUNDARY if marks.remove(centre) % 2 == 1 => BOUNDARY,
            own if own == state => state % 2,
            _ => marks.add(1),
        };
        tabulate(marks.all_states().into(), alike, |cells| self.next(cells))
    }
}
