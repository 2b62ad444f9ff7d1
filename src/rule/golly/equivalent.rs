//! Finds a form in which Golly can run a rule that it does not know.

use super::rulestring::Rulestring;
use super::tree_writer;
use crate::field::CENTRE;
use crate::rule::table::tabulate;
use crate::rule::table::{Answer, Diagram, Neighbourhood};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Equivalent {
    Rulestring(String),
    /// The name of a rule that comes with Golly.
    Shipped(&'static str),
    /// A `@TREE` section.
    Tree(String),
}

impl Equivalent {
    /// The simplest form of a diagram over this many states, of which 0 is the background. `None` if the diagram is
    /// not local or is too large, or if it changes empty space, which Golly cannot run as written.
    pub fn of(diagram: &Diagram, states: usize) -> Option<Self> {
        if states < 2 || diagram.answer(&[0; 9]) != Answer::state(0) {
            return None;
        }
        let tree = tree_writer::section(diagram, states)?;
        let is_same = |other: Diagram| tree_writer::section(&other, states).as_ref() == Some(&tree);
        let rulestring = Rulestring::simplest(states, |cells| diagram.answer(cells) == Answer::state(1));
        Some(if is_same(rulestring.diagram()) {
            Self::Rulestring(rulestring.to_string())
        } else if states == WIREWORLD_STATES && is_same(wireworld()) {
            Self::Shipped("WireWorld")
        } else {
            Self::Tree(tree)
        })
    }
}

const WIREWORLD_STATES: usize = 4;

fn wireworld() -> Diagram {
    let [head, tail, wire] = [1, 2, 3];
    let next = |cells: &Neighbourhood| {
        let heads = cells[..CENTRE].iter().filter(|&&state| state == head).count();
        let of_wire = if (1..=2).contains(&heads) { head } else { wire };
        [0, tail, wire, of_wire][usize::from(cells[CENTRE])]
    };
    tabulate(WIREWORLD_STATES, |_, _, state| u8::from(state == head), next)
}
