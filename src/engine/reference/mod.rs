//! The plain engine that the others are tested against: one thread, one byte per cell, every cell in every step,
//! and no table.

mod step;
#[cfg(test)]
mod tests;

use std::convert::Infallible;

use super::{Checkpoint, Engine, Progress};
use crate::error::{Error, Result};
use crate::field::{
    Cell, CellKinds, CellRun, Field, Link, Patch, Place, Point, Rect, Size, Topology, Wormholes,
};
use crate::memory::ensure_room;
use crate::rule::resolve::{Cells, places};
use crate::rule::tally::Counter;
use crate::rule::{Rule, Tally};
use crate::setup::Setup;

#[derive(Clone)]
pub(crate) struct Reference {
    rule: Rule,
    step: u64,
    tally: Tally,
    sizes: Vec<Size>,
    topology: Topology,
    corner: Point,
    worlds: Vec<Patch>,
    wormholes: Wormholes,
    max_worlds: u32,
}

impl Reference {
    pub fn new(setup: &Setup, max_worlds: u32) -> Result<Self> {
        let sizes: Vec<_> = setup.worlds.iter().map(|world| world.size).collect();
        // A step holds two generations.
        let bytes = generation_bytes(&setup.rule, &sizes).saturating_mul(2);
        ensure_room(bytes, format_args!("{} on the reference back end", describe(&sizes)))?;
        let background = setup.rule.background();
        Ok(Self {
            rule: setup.rule.clone(),
            step: setup.step,
            tally: setup.tally,
            worlds: setup.worlds.iter().map(|world| world.whole(background)).collect::<Result<_>>()?,
            sizes,
            topology: setup.topology,
            corner: setup.corner,
            wormholes: setup.wormholes.clone(),
            max_worlds,
        })
    }

    /// Fails, as a run does, if worlds of these sizes would not fit beside what is held now.
    fn reserve(&self, sizes: &[Size], purpose: &str) -> Result<()> {
        ensure_room(generation_bytes(&self.rule, sizes), format_args!("{purpose} {}", describe(sizes)))
            .map_err(Error::while_running)
    }
}

/// The most memory that one generation can take.
fn generation_bytes(rule: &Rule, sizes: &[Size]) -> u64 {
    let well = usize::from(rule.has_wells());
    let link = if rule.link_states().is_empty() { 0 } else { size_of::<Link>() };
    let world = |size: &Size| size.cells() * (1 + well + link) as u64 + size_of::<Patch>() as u64;
    sizes.iter().map(world).fold(0, u64::saturating_add)
}

fn describe(sizes: &[Size]) -> String {
    match sizes {
        [size] => format!("a field of {size}"),
        _ => format!("a field of {} worlds", sizes.len()),
    }
}

impl Field for Reference {
    fn sizes(&self) -> &[Size] {
        &self.sizes
    }

    fn wormholes(&self) -> &Wormholes {
        &self.wormholes
    }

    fn topology(&self) -> Topology {
        self.topology
    }

    fn background(&self) -> u8 {
        self.rule.background()
    }

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        Ok(self.worlds[world as usize].crop(rect))
    }
}

/// The field as the matcher reads it.
struct Generation<'a>(&'a Reference);

impl Cells for Generation<'_> {
    type Missing = Infallible;

    fn sizes(&self) -> &[Size] {
        &self.0.sizes
    }

    fn topology(&self) -> Topology {
        self.0.topology
    }

    fn wormholes(&self) -> &Wormholes {
        &self.0.wormholes
    }

    fn cell(&self, place: Place) -> Result<Cell, Infallible> {
        Ok(self.0.worlds[place.world as usize].get(place.x, place.y))
    }
}

impl Engine for Reference {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn step(&self) -> u64 {
        self.step
    }

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        for left in (0..steps).rev() {
            self.take_step(progress)?;
            if progress(self.step).is_break() && left > 0 {
                return Err(Error::Interrupted);
            }
        }
        Ok(())
    }

    fn write(&mut self, cells: &[(Place, Cell)], wormholes: Wormholes) -> Result<()> {
        for &(place, cell) in cells {
            self.worlds[place.world as usize].set(place.x, place.y, cell);
        }
        self.wormholes = wormholes;
        Ok(())
    }

    fn paint(&mut self, world: u32, runs: &[CellRun]) -> Result<()> {
        super::paint_by_writing(self, world, runs)
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let link_states = rule.link_states();
        for world in self.worlds.iter_mut().filter(|world| !world.links().is_empty()) {
            for Place { x, y, .. } in places(&[world.size()]) {
                let cell = world.get(x, y);
                if !link_states.contains(cell.state) {
                    world.set(x, y, Cell { link: Link::default(), ..cell });
                }
            }
        }
        self.rule = rule;
        Ok(())
    }

    fn tally(&self) -> Result<Tally> {
        let mut tally = self.tally;
        for (number, counter) in
            self.rule.family().counters(&self.rule.family().encoding(CellKinds::default())).iter().enumerate()
        {
            if let Counter::Cells(_) = counter {
                tally[number] = 0;
            }
        }
        self.worlds
            .iter()
            .flat_map(Patch::cells)
            .for_each(|cell| self.rule.family().count_cell(cell, &mut tally));
        Ok(tally)
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        self.reserve(&self.sizes, "keeping a copy of")?;
        Ok(Box::new(self.clone()))
    }

    fn checkpoint_bytes(&self) -> u64 {
        let bytes = |world: &Patch| {
            size_of_val(world.states()) + size_of_val(world.wells()) + size_of_val(world.links())
        };
        self.worlds.iter().map(|world| bytes(world) as u64).sum()
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let past: &Self = checkpoint.downcast_ref().expect("a checkpoint returns to its own kind of engine");
        self.reserve(&past.sizes, "going back to")?;
        *self = past.clone();
        Ok(())
    }
}
