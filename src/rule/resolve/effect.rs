//! Applying a rule's result.

use super::matcher::Memory;
use super::space::{Seen, Space, Spot};
use super::{Cells, Outcome};
use crate::field::{Cell, Link, Place, Vector};
use crate::rule::RuleInfo;
use crate::rule::language::syntax::{Effect, NewLink, NewState, Pattern};

pub(super) fn apply<C: Cells>(
    space: &Space<C>,
    effect: Effect,
    base: Seen,
    memory: &Memory,
) -> Result<Outcome, C::Missing> {
    let (state, link) = match effect {
        Effect::Become { state, link } => (state, link),
        Effect::Wormhole(written) => {
            let open = space.rules_file.wormhole_states().map(|[open, _]| open);
            let state = written.or(open).expect("the checker lets `@` pass only with `!wormhole`");
            return Ok(Outcome { creates_world: true, ..Outcome::becomes(Cell::new(state)) });
        }
    };
    let mut cell = Cell::new(match state {
        NewState::Kept => base.cell.state,
        NewState::OfProbe => memory.probe.cell.state,
        NewState::Written(Pattern::State(state)) => state,
        NewState::Written(Pattern::Set(number)) => memory.of_set[usize::from(number)],
        NewState::Written(Pattern::Any) => memory.saved,
    });
    if space.has_link(cell) {
        let aim = |target| aim(space, base.spot.place, target);
        cell.link = match (link, memory.held, memory.last_link) {
            (NewLink::AtProbe, ..) => aim(memory.probe.spot),
            (NewLink::Plain, Some(held), _) => aim(held),
            (NewLink::Plain, None, Some(last)) => aim(space.target(last)?.unwrap_or(base.spot)),
            (NewLink::Sum, _, Some(last)) => {
                let Link { first, second } = last.cell.link;
                sum(space, base, second.unwrap_or(first))?
            }
            (NewLink::SumWith(vector), ..) => sum(space, base, vector)?,
            (NewLink::Written(Vector { dx, dy }), ..) => {
                Link::direct(space.size(base.spot.place).reduce(dx.into(), dy.into()))
            }
            (NewLink::Kept, ..) | (NewLink::Plain | NewLink::Sum, _, None) => base.cell.link,
        };
    }
    Ok(Outcome::becomes(cell))
}

fn aim<C: Cells>(space: &Space<C>, base: Place, target: Spot) -> Link {
    let between = |from: Place, to: Place| {
        space.size(from).reduce(i64::from(to.x) - i64::from(from.x), i64::from(to.y) - i64::from(from.y))
    };
    if target.place.world == base.world {
        return Link::direct(between(base, target.place));
    }
    let wormhole = target.way.entrance.and_then(|end| Some((end, space.cells.wormholes().partner(end)?)));
    match wormhole {
        Some((entrance, exit)) if exit.world == target.place.world => {
            Link { first: between(base, entrance), second: Some(between(exit, target.place)) }
        }
        _ => Link::default(),
    }
}

/// The base's link, with a vector added to its final one.
fn sum<C: Cells>(space: &Space<C>, base: Seen, added: Vector) -> Result<Link, C::Missing> {
    let own = base.cell.link;
    let plus = |vector: Vector, in_world_of: Place| {
        let (dx, dy) =
            (i64::from(vector.dx) + i64::from(added.dx), i64::from(vector.dy) + i64::from(added.dy));
        space.size(in_world_of).reduce(dx, dy)
    };
    let Some(second) = own.second else { return Ok(Link::direct(plus(own.first, base.spot.place))) };
    Ok(space.target(base)?.map_or(own, |target| Link { second: Some(plus(second, target.place)), ..own }))
}
