//! From what a tool did to the cells that change.

use indicatif::HumanCount;

use super::Change;
use crate::error::{Fault, Result};
use crate::field::{Cell, Field, Link, Patch, Place, Size, world_size};
use crate::memory;
use crate::rule::{Rule, pulse};
use crate::run::Edit;
use crate::viewer::shapes::{self, Region, Spot};

/// The most cells that one edit may change, since the log keeps each of them.
const MAX_EDIT_CELLS: usize = 1 << 24;
/// The most cells that may be copied or cleared, since they are read to the host.
const MAX_REGION_CELLS: u64 = 1 << 28;

/// `elapsed` is the steps since the stroke that this continues began.
pub(super) fn edit(change: Change, rule: &Rule, field: &dyn Field, elapsed: u64) -> Result<Edit> {
    match change {
        Change::Stroke { from, to, diameter, state, .. } => {
            let (size, cell) =
                (world_size(field.sizes(), from.world)?, Cell::new(in_phase(rule, state, elapsed)));
            collect(shapes::stroke(from, to, diameter).map(|spot| (spot.place(size), cell)))
        }
        Change::Clear(region) => {
            let (size, empty) =
                (world_size(field.sizes(), region.corner.world)?, Cell::new(rule.background()));
            let patch = read(field, region)?;
            collect(laid(&patch, region.corner, size, empty).map(|(place, _)| (place, empty)))
        }
        Change::Stamp(corner, patch) => stamp(rule, world_size(field.sizes(), corner.world)?, corner, &patch),
        Change::Link { from, to, state } => {
            if !exists(field, from) || !exists(field, to) {
                return Err(Fault::input("an end of the link lies outside the worlds"));
            }
            let link_states = rule.link_states();
            let mut states = [field.cell(from)?.state, state].into_iter().chain(link_states.iter());
            let state = states.find(|&state| link_states.contains(state));
            let state = state.ok_or_else(|| Fault::input("this rule has no link states"))?;
            Ok(Edit::Cells(vec![(from, Cell::linked(state, aim(rule, field, from, to)?))]))
        }
        Change::Wormhole(ends) => Ok(Edit::Wormhole(ends)),
    }
}

/// A pulser that is painted while the field runs keeps time with the start of its stroke.
fn in_phase(rule: &Rule, state: u8, elapsed: u64) -> u8 {
    match (rule, pulse::State::from_number(state)) {
        (Rule::Pulse(_), pulse::State::Pulser { lit, colour }) => {
            pulse::State::Pulser { lit: lit ^ (elapsed % 2 == 1), colour }.number()
        }
        _ => state,
    }
}

fn stamp(rule: &Rule, world: Size, corner: Spot, patch: &Patch) -> Result<Edit> {
    if patch.size().width > world.width || patch.size().height > world.height {
        return Err(Fault::input(format!(
            "a pattern of {} does not fit in a world of {world}: use Open clipboard, in the File menu",
            patch.size()
        )));
    }
    collect(laid(patch, corner, world, Cell::new(rule.background())))
}

/// The cells of a patch that are not `empty`, and where they fall with its top left at `corner`.
fn laid(patch: &Patch, corner: Spot, world: Size, empty: Cell) -> impl Iterator<Item = (Place, Cell)> {
    shapes::positions(patch.size())
        .map(|(x, y)| (x, y, patch.get(x, y)))
        .filter(move |&(_, _, cell)| cell != empty)
        .map(move |(x, y, cell)| (corner.moved(x.into(), y.into()).place(world), cell))
}

fn collect(cells: impl Iterator<Item = (Place, Cell)>) -> Result<Edit> {
    let cells: Vec<_> = cells.take(MAX_EDIT_CELLS + 1).collect();
    if cells.len() > MAX_EDIT_CELLS {
        let limit = HumanCount(MAX_EDIT_CELLS as u64);
        return Err(Fault::input(format!("one edit may change {limit} cells at most")));
    }
    Ok(Edit::Cells(cells))
}

pub(super) fn read(field: &dyn Field, region: Region) -> Result<Patch> {
    let world = region.corner.world;
    let size = world_size(field.sizes(), world)?;
    if region.size.width > size.width || region.size.height > size.height {
        return Err(Fault::input(format!(
            "a selection of {} does not fit in a world of {size}",
            region.size
        )));
    }
    if region.size.cells() > MAX_REGION_CELLS {
        let limit = HumanCount(MAX_REGION_CELLS);
        return Err(Fault::input(format!(
            "a selection of more than {limit} cells is too large: save the field"
        )));
    }
    memory::ensure_room(2 * region.size.cells(), format_args!("a selection of {}", region.size))?;
    let mut whole = Patch::filled(region.size, 0);
    for (rect, [across, down]) in region.pieces(size) {
        let piece = field.read(world, rect)?;
        shapes::positions(rect.size).for_each(|(x, y)| whole.set(across + x, down + y, piece.get(x, y)));
    }
    Ok(whole)
}

/// The link from one cell to another. Between worlds it goes through the nearest open wormhole.
fn aim(rule: &Rule, field: &dyn Field, from: Place, to: Place) -> Result<Link> {
    let (near_size, far_size) =
        (world_size(field.sizes(), from.world)?, world_size(field.sizes(), to.world)?);
    let vector = |size: Size, from: Place, to: Place| {
        size.reduce(i64::from(to.x) - i64::from(from.x), i64::from(to.y) - i64::from(from.y))
    };
    if from.world == to.world {
        return Ok(Link::direct(vector(near_size, from, to)));
    }
    let mut ways: Vec<_> = (field.wormholes().pairs())
        .flat_map(|[one, other]| [(one, other), (other, one)])
        .filter(|(near, far)| (near.world, far.world) == (from.world, to.world))
        .map(|(near, far)| (near, vector(near_size, from, near), vector(far_size, far, to)))
        .collect();
    ways.sort_by_key(|(_, first, _)| i32::from(first.dx).pow(2) + i32::from(first.dy).pow(2));
    let open = rule.wormhole_states().map(|[open, _]| open);
    for (near, first, second) in ways {
        if Some(field.cell(near)?.state) == open {
            return Ok(Link { first, second: Some(second) });
        }
    }
    Err(Fault::input(format!("no open wormhole leads from world {} to world {}", from.world, to.world)))
}

/// The window may name a cell of a world that has gone since, by Back or by opening another field.
pub(super) fn exists(field: &dyn Field, place: Place) -> bool {
    place.check(field.sizes()).is_ok()
}
