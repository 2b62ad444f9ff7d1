//! Bringing the ends of wormholes to agree, and creating worlds.

use super::Outcome;
use crate::error::{Error, Result, Setting, message};
use crate::field::{Cell, Place, Size, Wormholes};
use crate::rule::{Algorithm, Rule};

/// What a step does to the cells that were resolved.
#[derive(Default)]
pub(crate) struct Changes {
    /// Every resolved cell, changed or not, and the far end in each new world. No place twice.
    pub cells: Vec<(Place, Cell)>,
    /// Filled with the background, but for what `cells` says.
    pub new_worlds: Vec<Size>,
    /// The wormholes that end, and those that begin, each with its first end first.
    pub dissolved: Vec<[Place; 2]>,
    pub joined: Vec<[Place; 2]>,
}

impl Changes {
    pub fn rewire(&self, wormholes: &mut Wormholes) {
        for &[end, _] in &self.dissolved {
            wormholes.dissolve(end);
        }
        self.joined.iter().for_each(|&[one, other]| wormholes.join(one, other));
    }
}

/// `outcomes` is sorted by place, and holds both ends of a wormhole or neither. Fails past `max_worlds`.
pub(crate) fn settle(
    rule: &Rule,
    sizes: &[Size],
    wormholes: &Wormholes,
    outcomes: Vec<(Place, Outcome)>,
    max_worlds: u32,
) -> Result<Changes> {
    let cells = outcomes.iter().map(|&(place, outcome)| (place, outcome.cell)).collect();
    let mut changes = Changes { cells, ..Changes::default() };
    let Algorithm::Matcher(rules_file) = rule.algorithm() else { return Ok(changes) };

    let pairs = outcomes.iter().filter_map(|&(end, _)| Some([end, wormholes.partner(end)?]));
    for ends in pairs.filter(|[one, other]| one < other) {
        let indices = ends.map(|end| {
            outcomes.binary_search_by_key(&end, |&(place, _)| place).expect("both ends have been resolved")
        });
        let Some(decider) = indices.map(|index| outcomes[index].1).into_iter().find(|end| end.matched) else {
            continue;
        };
        let state = decider.cell.state;
        for index in indices {
            changes.cells[index].1 = Cell::new(state);
        }
        if !rule.wormhole_states().is_some_and(|states| states.contains(&state)) {
            changes.dissolved.push(ends);
        }
    }

    let creators = outcomes
        .iter()
        .filter(|(place, outcome)| outcome.creates_world && wormholes.partner(*place).is_none());
    check_world_limit(sizes.len(), creators.clone().count(), max_worlds)?;
    for (world, &(creator, outcome)) in (sizes.len() as u32..).zip(creators) {
        let size = rules_file.file_settings().world.unwrap_or(sizes[creator.world as usize]);
        let far_end = Place::new(world, size.width / 2, size.height / 2);
        changes.new_worlds.push(size);
        changes.cells.push((far_end, outcome.cell));
        changes.joined.push([creator, far_end]);
    }
    Ok(changes)
}

/// Fails if creating this many worlds would pass the limit.
pub(crate) fn check_world_limit(worlds: usize, created: usize, max_worlds: u32) -> Result<()> {
    if created == 0 || worlds + created <= max_worlds as usize {
        return Ok(());
    }
    Err(Error::run(message![
        format!("the next step would pass the limit of {max_worlds} worlds ("),
        Setting::named("max_worlds"),
        " raises it)"
    ]))
}
