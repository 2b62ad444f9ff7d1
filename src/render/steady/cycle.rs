//! The states that empty space passes through under a B0 rule.

use crate::rule::Rule;
use crate::rule::golly::WolframForm;
use crate::rule::table::Answer;

/// A state for each state.
pub(super) type StateMap = [u8; 256];

/// Empty space ends up going round a cycle of states. A state's *position* is the number of steps that space takes to
/// reach it, modulo the cycle's length.
pub(super) struct Cycle {
    pub length: usize,
    /// What each state becomes among cells like itself.
    next: StateMap,
    positions: [Option<usize>; 256],
}

impl Cycle {
    /// `None` if empty space comes to rest.
    pub fn of(rule: &Rule) -> Option<Self> {
        let (background, next_of) = (rule.background(), uniform_step(rule));
        // Wolfram's pictures change only one row at a time.
        let draws_rows = rule.as_wolfram().is_some_and(|wolfram| wolfram.form != WolframForm::InPlace);
        if next_of(background) == background || draws_rows {
            return None;
        }
        let mut next: StateMap = std::array::from_fn(|state| match state < rule.state_count() {
            true => next_of(state as u8),
            false => state as u8,
        });
        // Space that survives once it is full still flashes as it fills, and wherever its cells go on dying.
        let is_rulestring = rule.has_numbered_states() && !rule.has_text();
        if is_rulestring {
            next[1] = (2 % rule.state_count()) as u8;
        }
        let (mut steps_to, mut state, mut steps) = ([None; 256], usize::from(background), 0);
        let length = loop {
            match steps_to[state] {
                Some(first) => break steps - first,
                None => steps_to[state] = Some(steps),
            }
            (state, steps) = (next[state].into(), steps + 1);
        };
        let positions = steps_to.map(|steps| steps.map(|steps| steps % length));
        (length > 1).then_some(Self { length, next, positions })
    }

    pub fn position(&self, state: u8) -> Option<usize> {
        self.positions[usize::from(state)]
    }

    /// Takes each state that goes round with empty space so many steps back. No two states become one.
    pub fn turned_back(&self, steps: usize) -> StateMap {
        let after = |state: u8, steps| (0..steps).fold(state, |state, _| self.next[usize::from(state)]);
        std::array::from_fn(|state| match state as u8 {
            state if after(state, self.length) == state => after(state, self.length - steps),
            state => state,
        })
    }
}

/// What a cell becomes if all that it sees is like itself. If chance or a link decides, it is taken to stay.
fn uniform_step(rule: &Rule) -> Box<dyn Fn(u8) -> u8 + '_> {
    match rule {
        Rule::Pulse(_) => Box::new(|state| state),
        Rule::Golly(golly) => Box::new(|state| golly.next(&[state; 9])),
        Rule::Wide(wide) => {
            let weight: i64 = wide.neighbours().map(|neighbour| i64::from(neighbour.weight)).sum();
            Box::new(move |state| wide.next(state, wide.state_weight(state) * weight))
        }
        Rule::RulesFile(rules_file) => {
            Box::new(|state| match rules_file.table_over([state].into_iter().collect()).answer(&[state; 9]) {
                Answer::Becomes { state, .. } => state,
                Answer::Defer | Answer::Draw(_) => state,
            })
        }
    }
}
