//! Rules that leave empty space alone, and do the work of B0 rules on the cells that Golly's files hold.
//!
//! Any field but a torus needs one. If the files always hold the complement of the true cells, the stand-in is the
//! complemented rule. If they hold it at odd steps, two rules take turns. The stand-in then has state 1 for a live cell
//! at an even step and state 2 for one at an odd step, so any neighbourhood that is not empty tells whose turn it is.
//! Being one ordinary rule, it keeps fused passes, skipping and HashLife.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::rule::Rule;
use crate::rule::edges::Complement;
use crate::rule::golly::GollyRule;
use crate::rule::table::Neighbourhood;

/// Whether the stand-in has three states.
pub(super) fn alternates(rule: &Rule) -> bool {
    rule.complement() == Some(Complement::AtOddSteps)
}

/// Whether the stand-in's live cells are in state 2 at this step.
pub(super) fn holds_twos(rule: &Rule, step: u64) -> bool {
    step % 2 == 1 && alternates(rule)
}

/// The rule that an engine runs for this one. It is the same rule, unless that has B0.
pub(super) fn stand_in(rule: &Rule) -> Result<Rule> {
    let (Rule::Golly(golly), Some(complement)) = (rule, rule.complement()) else { return Ok(rule.clone()) };
    let next = |cells: &Neighbourhood| {
        let step = u64::from(cells.contains(&2));
        let true_cells = cells.map(|state| u8::from((state != 0) != complement.at(step)));
        let is_live = (golly.next(&true_cells) != 0) != complement.at(step + 1);
        u8::from(is_live) << u8::from(complement == Complement::AtOddSteps && step == 0)
    };
    let states = if alternates(rule) { 3 } else { 2 };
    let mut tree = TreeText { states, next: &next, numbers: FxHashMap::default(), nodes: String::new() };
    tree.node(&mut [0; 9], &TreeText::PLACES);
    let text = format!("@RULE B0\n@TREE\nnum_states={states}\nnum_neighbors=8\n{}", tree.nodes);
    Ok(GollyRule::parse(Some(rule.name()), rule.name(), 1, &text)?.into())
}

/// Writes a function of the neighbourhood as the nodes of a `@TREE`.
struct TreeText<'a> {
    states: u8,
    next: &'a dyn Fn(&Neighbourhood) -> u8,
    /// Each node's number, by its depth and its children.
    numbers: FxHashMap<(usize, [usize; 3]), usize>,
    nodes: String,
}

impl TreeText<'_> {
    /// The order in which a tree reads the neighbourhood: NW NE SW SE N W E S C.
    const PLACES: [usize; 9] = [7, 1, 5, 3, 0, 6, 2, 4, 8];

    /// The number of the node that reads these places, or with none left, the next state.
    fn node(&mut self, cells: &mut Neighbourhood, places: &[usize]) -> usize {
        let [place, rest @ ..] = places else { return (self.next)(cells).into() };
        let mut children = [0; 3];
        for state in 0..self.states {
            cells[*place] = state;
            children[usize::from(state)] = self.node(cells, rest);
        }
        let number = self.numbers.len();
        *self.numbers.entry((places.len(), children)).or_insert_with(|| {
            let children: Vec<_> = children[..self.states.into()].iter().map(usize::to_string).collect();
            writeln!(self.nodes, "{} {}", places.len(), children.join(" ")).expect("a string takes any text");
            number
        })
    }
}
