//! The changes that a user makes between steps, checked and carried out alike on every engine.

use std::mem::discriminant;

use super::check;
use crate::engine::Engine;
use crate::error::{Fault, Result};
use crate::field::{Cell, Link, Place, Rect};
use crate::rule::Rule;

/// A change that the user makes between steps.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Replaces cells. Changing the state of a wormhole's end dissolves the wormhole.
    Cells(Vec<(Place, Cell)>),
    /// Makes two cells the ends of an open wormhole.
    Wormhole([Place; 2]),
    /// Goes on under another rule of the same family, with the same field.
    Rule(Rule),
}

/// An edit that is refused changes nothing.
pub(super) fn apply(edit: &Edit, engine: &mut dyn Engine) -> Result<()> {
    match edit {
        Edit::Cells(cells) => replace_cells(engine, cells),
        Edit::Wormhole(ends) => join(engine, *ends),
        Edit::Rule(rule) => change_rule(engine, rule),
    }
}

fn replace_cells(engine: &mut dyn Engine, cells: &[(Place, Cell)]) -> Result<()> {
    let (rule, mut wormholes) = (engine.rule(), engine.wormholes().clone());
    let linked = rule.link_states();
    let mut fitted = Vec::with_capacity(cells.len());
    for &(place, mut cell) in cells {
        let size = place.check(engine.sizes())?;
        check::state(rule, cell.state)?;
        cell.well &= matches!(rule, Rule::Pulse(_));
        cell.link = if linked.contains(cell.state) { check::link(cell.link, size)? } else { Link::default() };
        if wormholes.partner(place).is_some() && engine.cell(place)?.state != cell.state {
            wormholes.dissolve(place);
        }
        fitted.push((place, cell));
    }
    engine.write(&fitted, wormholes)
}

fn join(engine: &mut dyn Engine, ends: [Place; 2]) -> Result<()> {
    ends.iter().try_for_each(|&end| end.check(engine.sizes()).map(drop))?;
    let Some([open, _]) = engine.rule().wormhole_states() else {
        return Err(Fault::input(format!("rule {} has no !wormhole states", engine.rule().name())));
    };
    if ends[0] == ends[1] {
        return Err(Fault::input("a wormhole's ends must be two different cells"));
    }
    let mut wormholes = engine.wormholes().clone();
    wormholes.join(ends[0], ends[1]);
    engine.write(&ends.map(|end| (end, Cell::new(open))), wormholes)
}

fn change_rule(engine: &mut dyn Engine, rule: &Rule) -> Result<()> {
    if discriminant(rule) != discriminant(engine.rule()) {
        let (old, new) = (engine.rule().name(), rule.name());
        return Err(Fault::input(format!(
            "rule {new} cannot take over a field of rule {old}: their states differ in kind"
        )));
    }
    check::sizes(rule, engine.sizes().iter().copied())?;
    if rule.state_count() < engine.rule().state_count() {
        for (world, &size) in (0..).zip(engine.sizes()) {
            for band in Rect::bands(size) {
                check::state(rule, engine.read(world, band)?.states().iter().copied().max().unwrap_or(0))?;
            }
        }
    }
    let mut wormholes = engine.wormholes().clone();
    for [end, _] in engine.wormholes().pairs() {
        let state = engine.cell(end)?.state;
        if !rule.wormhole_states().is_some_and(|states| states.contains(&state)) {
            wormholes.dissolve(end);
        }
    }
    engine.set_rule(rule.clone())?;
    engine.write(&[], wormholes)
}
