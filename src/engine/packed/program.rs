//! A rule made ready for one encoding. This is the one place that picks a kernel.

use std::sync::Arc;

use crate::engine::Tuning;
use crate::field::{CellKinds, Encoding, StateSet};
use crate::rule::Rule;
use crate::rule::circuit::{self, Circuit};
use crate::rule::pulse::{Packing, Pulse};
use crate::rule::table::walk::Walk;
use crate::rule::table::{Answer, Diagram, Levels, Table};

/// How a step is computed.
#[derive(Debug)]
pub(crate) enum Algorithm {
    /// Logic on bit planes, which can take several steps in a pass.
    Logic(Logic),
    /// A table, consulted for each cell.
    Lookup(Lookup),
}

#[derive(Debug)]
pub(crate) enum Logic {
    Pulse { pulse: Pulse, packing: Packing },
    Circuit(Circuit),
}

#[derive(Debug)]
pub(crate) enum Lookup {
    /// From codes to a code.
    Levels(Levels),
    /// From states to a state.
    Walk(Walk),
}

#[derive(Debug)]
pub(crate) struct Program {
    pub rule: Rule,
    pub encoding: Arc<Encoding>,
    pub algorithm: Algorithm,
    /// Whether the kernel may hand cells to the matcher.
    pub can_defer: bool,
    /// Whether empty space stays empty.
    pub keeps_background: bool,
}

impl Program {
    pub fn new(rule: Rule, cell_kinds: CellKinds, tuning: Tuning) -> Self {
        let encoding = rule.encoding(cell_kinds);
        let narrowed = match &rule {
            Rule::RulesFile(rules_file) => Some(rules_file.table_over(encoding.cell_kinds().states)),
            Rule::Pulse(_) | Rule::Golly(_) => None,
        };
        let table = narrowed.as_deref().or_else(|| rule.table());
        let keeps_background = table.is_none_or(|table| keeps(table, rule.background()));
        let (algorithm, table_defers) = match (&rule, table) {
            (Rule::Pulse(pulse), _) => {
                let packing = Packing::new(pulse, cell_kinds);
                (Algorithm::Logic(Logic::Pulse { pulse: *pulse, packing }), false)
            }
            (_, Some(Table::Walk(walk))) => (Algorithm::Lookup(Lookup::Walk(walk.clone())), walk.can_defer()),
            (_, Some(Table::Diagram(diagram))) => {
                algorithm_for(&diagram.encoded(&encoding), &encoding, tuning)
            }
            (_, None) => unreachable!("every rule but the pulse rule has a table"),
        };
        let can_defer = table_defers || encoding.link_words == 2;
        Self { rule, encoding: Arc::new(encoding), algorithm, can_defer, keeps_background }
    }

    /// The codes of the link states.
    pub fn linked_codes(&self) -> StateSet {
        let linked = self.rule.link_states();
        (0..=u8::MAX)
            .zip(&self.encoding.states)
            .filter(|&(_, &state)| linked.contains(state))
            .map(|(code, _)| code)
            .collect()
    }

    /// The kernel, in words.
    pub fn describe(&self) -> String {
        match &self.algorithm {
            Algorithm::Logic(Logic::Pulse { .. }) => {
                format!("pulse logic on {} planes", self.encoding.planes())
            }
            Algorithm::Logic(Logic::Circuit(circuit)) => format!("a circuit of {} gates", circuit.cost()),
            Algorithm::Lookup(Lookup::Levels(table)) => format!("a {}-level table", table.levels.len()),
            Algorithm::Lookup(Lookup::Walk(_)) => "a walk through the rules".into(),
        }
    }
}

fn keeps(table: &Table, background: u8) -> bool {
    use crate::rule::table::LinkAnswer::{Keep, Zero};
    matches!(table.answer(&[background; 9]), Answer::Becomes { state, link: Zero | Keep } if state == background)
}

/// The quickest kernel for a diagram over codes, and whether it can defer.
fn algorithm_for(diagram: &Diagram, encoding: &Encoding, tuning: Tuning) -> (Algorithm, bool) {
    let codes = encoding.states.len();
    if encoding.link_words == 0
        && !tuning.no_circuits
        && let Some(circuit) = circuit::from_diagram(diagram, codes, encoding.state_planes())
    {
        return (Algorithm::Logic(Logic::Circuit(circuit)), false);
    }
    let (levels, defers) = Levels::new(diagram, codes)
        .map_or_else(|| (Levels::deferring(), true), |levels| (levels, diagram.can_defer()));
    (Algorithm::Lookup(Lookup::Levels(levels)), defers)
}

impl Logic {
    /// About how many gates a step takes.
    pub fn gates(&self) -> u32 {
        match self {
            Self::Pulse { pulse, packing } => {
                circuit::exposure(pulse, *packing).cost()
                    + 10
                    + 2 * packing.payload_bits()
                    + 10 * packing.colour_bits
            }
            Self::Circuit(circuit) => circuit.cost().max(1),
        }
    }
}
