//! From what a tool did to the cells that change.

use std::sync::Arc;

use indicatif::HumanCount;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::messages::Change;
use crate::error::{Error, Result};
use crate::field::{
    Cell, CellRun, Field, Link, Patch, Place, Size, Topology, Wormholes, check_world, world_size,
};
use crate::memory;
use crate::rule::{Rule, pulse};
use crate::run::Edit;
use crate::viewer::clip::{Clip, Partner};
use crate::viewer::shapes::{self, Region, Spot};
use crate::viewer::worlds::Worlds;

/// The most cells that one piece of a stroke or one paste may paint.
const MAX_PAINTED_CELLS: u64 = 1 << 24;
/// The most cells that may be copied or cleared, since they are read to the host.
const MAX_REGION_CELLS: u64 = 1 << 28;

/// A clip that has been painted, and whose wormholes have yet to be joined.
pub(super) struct Placed {
    clip: Arc<Clip>,
    corner: Spot,
    /// The regions that were cleared for it.
    cleared: Vec<Region>,
}

/// `elapsed` is the steps since the stroke that this continues began.
pub(super) fn edit(
    change: Change,
    rule: &Rule,
    field: &dyn Field,
    elapsed: u64,
) -> Result<(Edit, Option<Placed>)> {
    let run = |Spot { x, y, .. }, length, cell| CellRun { x, y, length, cell };
    let edit = match change {
        Change::Stroke { from, to, diameter, state, .. } => {
            check_painted(from.distance(to).saturating_mul(diameter.into()))?;
            let cell = Cell::new(in_phase(rule, state, elapsed));
            let runs = shapes::stroke(from, to, diameter).map(|(start, length)| run(start, length, cell));
            Edit::Paint { world: from.world, runs: runs.collect() }
        }
        Change::Clear(region) => {
            check_region(field, region)?;
            Edit::Paint { world: region.corner.world, runs: cleared(field, region).collect() }
        }
        Change::Stamp(corner, clip) => return place(field, Placed { clip, corner, cleared: Vec::new() }),
        Change::Turn(region, turn) => {
            let turned = shapes::turned(region, turn);
            if !Worlds::of(field).fit(turned) {
                return Err(Error::input("the selection would not fit in its world once it is turned"));
            }
            let clip = Arc::new(clip(field, region)?.turned(turn));
            return place(field, Placed { clip, corner: turned.corner, cleared: vec![region, turned] });
        }
        Change::Fill { region, state, density, seed } => {
            check_region(field, region)?;
            let is_drawn = |x, y| {
                (xxh3_64_with_seed(bytemuck::bytes_of(&[x, y]), seed) >> 11) as f64 * 0.5f64.powi(53)
                    < density
            };
            let cell = |x: u32, y: u32| Cell::new(if is_drawn(x, y) { state } else { field.background() });
            let runs = cleared(field, region).chain(live_runs(field, region, cell)?).collect();
            Edit::Paint { world: region.corner.world, runs }
        }
        Change::Link { from, to, state } => {
            if from.check(field.sizes()).and(to.check(field.sizes())).is_err() {
                return Err(Error::input("an end of the link lies outside the worlds"));
            }
            let link_states = rule.link_states();
            let mut states = [field.cell(from)?.state, state].into_iter().chain(link_states.iter());
            let state = states.find(|&state| link_states.contains(state));
            let state = state.ok_or_else(|| Error::input("this rule has no link states"))?;
            Edit::Cells(vec![(from, Cell::linked(state, aim(rule, field, from, to)?))])
        }
        Change::Wormhole(ends) => Edit::Wormhole(ends),
    };
    Ok((edit, None))
}

/// Pulsers change phase at every step. So one that is painted while the field runs gets the phase that the start of
/// its stroke has by now.
fn in_phase(rule: &Rule, state: u8, elapsed: u64) -> u8 {
    match (rule.as_pulse(), pulse::State::from_number(state)) {
        (Some(_), pulse::State::Pulser { lit, colour }) => {
            pulse::State::Pulser { lit: lit ^ (elapsed % 2 == 1), colour }.number()
        }
        _ => state,
    }
}

/// Paints the live cells of a clip.
fn place(field: &dyn Field, placed: Placed) -> Result<(Edit, Option<Placed>)> {
    let (corner, patch) = (placed.corner, &placed.clip.patch);
    if let Some(world) = too_small_for(field, corner.world, patch.size())? {
        return Err(Error::input(format!(
            "a pattern of {} does not fit in a world of {world}: use Open clipboard, in the File menu",
            patch.size()
        )));
    }
    let live = live_runs(field, Region { corner, size: patch.size() }, |x, y| patch.get(x, y))?;
    let runs = placed.cleared.iter().flat_map(|&region| cleared(field, region)).chain(live).collect();
    Ok((Edit::Paint { world: corner.world, runs }, Some(placed)))
}

/// The field's wormholes, with those of a clip that has just been painted on it.
///
/// An end that was left behind is joined again only if it is still free. So a cut end finds its partner, and a copy of an
/// end does not take that from the original.
pub(super) fn rewired(
    Placed { clip, corner, cleared }: &Placed,
    rule: &Rule,
    field: &dyn Field,
) -> Result<Wormholes> {
    let (mut wormholes, size) = (field.wormholes().clone(), world_size(field.sizes(), corner.world)?);
    let Some(states) = rule.wormhole_states() else { return Ok(wormholes) };
    let is_cleared = |place| cleared.iter().any(|region| region.position_of(place, size).is_some());
    // Painting leaves a wormhole alone where its end comes to be covered by a cell in the same state.
    field.wormholes().ends().filter(|&end| is_cleared(end)).for_each(|end| _ = wormholes.dissolve(end));
    let place = |[x, y]: [u32; 2]| corner.moved(x.into(), y.into()).place(size);
    for &(end, partner) in &clip.ends {
        let (end, other) = match partner {
            Partner::Inside(other) => (place(end), place(other)),
            Partner::Outside(other) if is_cleared(other) || wormholes.partner(other).is_some() => continue,
            Partner::Outside(other) => (place(end), other),
        };
        let state = field.cell(end)?.state;
        if end != other
            && states.contains(&state)
            && other.check(field.sizes()).is_ok()
            && field.cell(other)?.state == state
        {
            wormholes.join(end, other);
        }
    }
    Ok(wormholes)
}

/// The runs that make all of a region background.
fn cleared(field: &dyn Field, Region { corner, size }: Region) -> impl Iterator<Item = CellRun> + use<> {
    let cell = Cell::new(field.background());
    (0..size.height).map(move |row| CellRun {
        x: corner.x,
        y: corner.y + i64::from(row),
        length: size.width,
        cell,
    })
}

/// The runs of a region's cells that are not background. `cell` is asked about each column and row of the region.
fn live_runs(
    field: &dyn Field,
    Region { corner, size }: Region,
    cell: impl Fn(u32, u32) -> Cell,
) -> Result<Vec<CellRun>> {
    let (empty, mut runs, mut painted) = (Cell::new(field.background()), Vec::<CellRun>::new(), 0);
    for (x, y, cell) in
        shapes::positions(size).map(|(x, y)| (x, y, cell(x, y))).filter(|&(.., cell)| cell != empty)
    {
        let next = CellRun::single(corner.moved(x.into(), y.into()).into(), cell);
        match runs.last_mut() {
            Some(last) if (last.end(), last.y, last.cell) == (next.x, next.y, next.cell) => last.length += 1,
            _ => runs.push(next),
        }
        painted += 1;
        check_painted(painted)?;
    }
    Ok(runs)
}

fn check_painted(cells: u64) -> Result<()> {
    if cells > MAX_PAINTED_CELLS {
        return Err(Error::input(format!(
            "one edit may change {} cells at most",
            HumanCount(MAX_PAINTED_CELLS)
        )));
    }
    Ok(())
}

/// A world's size, if a rectangle of this size does not fit in it.
fn too_small_for(field: &dyn Field, world: u32, size: Size) -> Result<Option<Size>> {
    check_world(world, field.sizes().len())?;
    let fits = Worlds::of(field)
        .room_in(world)
        .is_some_and(|room| size.width <= room.width && size.height <= room.height);
    Ok((!fits).then(|| field.sizes()[world as usize]))
}

fn check_region(field: &dyn Field, Region { corner, size }: Region) -> Result<()> {
    if let Some(world) = too_small_for(field, corner.world, size)? {
        return Err(Error::input(format!("a selection of {size} does not fit in a world of {world}")));
    }
    if size.cells() > MAX_REGION_CELLS {
        let limit = HumanCount(MAX_REGION_CELLS);
        return Err(Error::input(format!(
            "a selection of more than {limit} cells is too large: save the field"
        )));
    }
    Ok(())
}

pub(super) fn clip(field: &dyn Field, region: Region) -> Result<Clip> {
    let (patch, wormholes) = (read(field, region)?, field.wormholes());
    let inside = |end| region.position_of(end, field.sizes()[region.corner.world as usize]);
    let ends = wormholes.ends().filter_map(|end| {
        let other = wormholes.partner(end)?;
        Some((inside(end)?, inside(other).map_or(Partner::Outside(other), Partner::Inside)))
    });
    Ok(Clip { patch, ends: ends.collect() })
}

pub(super) fn read(field: &dyn Field, region: Region) -> Result<Patch> {
    check_region(field, region)?;
    memory::ensure_room(2 * region.size.cells(), format_args!("a selection of {}", region.size))?;
    let world = region.corner.world;
    if field.topology() != Topology::TORUS {
        return field.read_at(world, region.corner.into(), region.size);
    }
    let mut whole = Patch::filled(region.size, 0);
    for (rect, [across, down]) in region.pieces(field.sizes()[world as usize]) {
        whole.paste(across, down, &field.read(world, rect)?);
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
    Err(Error::input(format!("no open wormhole leads from world {} to world {}", from.world, to.world)))
}
