//! Puts a field under a rule with states of another kind. Each cell keeps the number that a pattern would give its state.

use crate::error::{Error, Result};
use crate::field::World;
use crate::field::quadtree::Quadtree;
use crate::format::pattern::numbering::numbers_of;
use crate::rule::{Rule, StateKind};
use crate::setup::{PlaneCells, Setup};

/// Whether a field of one rule has to be renumbered to go on under the other, and can be.
pub(crate) fn applies(old: &Rule, new: &Rule) -> bool {
    !old.has_states_like(new) && ![old, new].map(|rule| rule.state_kind()).contains(&StateKind::Packed)
}

/// The same cells under `rule`.
pub(crate) fn under(setup: Setup, rule: Rule) -> Result<Setup> {
    let states = new_states(&setup, &rule).map_err(|cause| {
        Error::input(format!(
            "rule {} cannot take over a field of rule {}: {cause}",
            rule.name(),
            setup.rule.name()
        ))
    })?;
    let world = |world: &World| world.mapped(setup.rule.background(), |state| states[usize::from(state)]);
    let tree = |tree: &Quadtree| PlaneCells::Tree(tree.mapped(|state| states[usize::from(state)]));
    let plane = match &setup.plane {
        None => None,
        Some(PlaneCells::Pieces(pieces)) => {
            Some(PlaneCells::Pieces(pieces.iter().map(|(at, piece)| (*at, world(piece))).collect()))
        }
        Some(PlaneCells::Compact(cells)) => Some(tree(&cells.to_quadtrees(setup.origin())?[0])),
        Some(PlaneCells::Tree(cells)) => Some(tree(cells)),
    };
    let worlds = setup.worlds.iter().map(world).collect();
    Ok(Setup { rule, worlds, plane, ..setup })
}

/// The state of `rule` for each state of the old one.
fn new_states(setup: &Setup, rule: &Rule) -> Result<[u8; 256], String> {
    if setup.worlds.len() > 1 || !setup.wormholes.is_empty() {
        return Err("it would lose the wormholes or the other worlds".into());
    }
    let (old, numbers, new_states) = (&setup.rule, numbers_of(&setup.rule), rule.numbered_states());
    for state in setup.cell_kinds().states.iter().filter(|&state| state != old.background()) {
        let (name, number) = (old.state_name(state), usize::from(numbers[usize::from(state)]));
        if number == 0 {
            return Err(format!("state {name} is not in `!states`, so it has no number"));
        } else if number >= new_states.len() {
            return Err(format!(
                "state {name} has the number {number}, and the last is {}",
                new_states.len() - 1
            ));
        } else if old.link_states().contains(state) {
            return Err(format!("it would lose the links of state {name}"));
        }
    }
    Ok(numbers.map(|number| new_states.get(usize::from(number)).copied().unwrap_or(rule.background())))
}
