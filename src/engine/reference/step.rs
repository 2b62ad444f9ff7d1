//! One step of the reference engine.

use super::{Generation, Reference};
use crate::engine::Progress;
use crate::error::{Error, Result};
use crate::field::{Cell, Patch, Place};
use crate::rule::pulse::{BORN, FLIPS, FOLDED, Pulse, VOID};
use crate::rule::resolve::pulse::{self, Event};
use crate::rule::resolve::{Moment, Resolver, check_world_limit, neighbourhood, places, settle};
use crate::rule::{Algorithm, Tally};

impl Reference {
    /// Changes nothing if it fails, or if `progress` breaks within it.
    pub(super) fn take_step(&mut self, progress: Progress) -> Result<()> {
        self.reserve(&self.sizes, "the next step of")?;
        let blank = |&size| Patch::filled(size, self.rule.background());
        let next = self.sizes.iter().map(blank).collect();
        match self.rule.algorithm() {
            Algorithm::Pulse(&pulse) => self.step_pulse(&pulse, next, progress)?,
            _ => self.step_rules(next, progress)?,
        }
        self.step += 1;
        Ok(())
    }

    /// Every place, until `progress` breaks. One step of a large field or a wide rule can take minutes.
    fn watched_places(&self, progress: Progress) -> impl Iterator<Item = Result<Place>> {
        const READS_BETWEEN_REPORTS: usize = 1 << 22;
        let interval = READS_BETWEEN_REPORTS.div_ceil((2 * self.rule.range() as usize + 1).pow(2));
        (1usize..).zip(places(&self.sizes)).map(move |(count, place)| {
            let is_stopped = count.is_multiple_of(interval) && progress(self.step).is_break();
            if is_stopped { Err(Error::Interrupted) } else { Ok(place) }
        })
    }

    fn step_pulse(&mut self, pulse: &Pulse, mut next: Vec<Patch>, progress: Progress) -> Result<()> {
        let seeds_wells = pulse.seeds_wells(self.step + 1);
        let mut tally = Tally::default();
        for place in self.watched_places(progress) {
            let place @ Place { world, x, y } = place?;
            let Ok(states) = neighbourhood(&Generation(self), place);
            let (event, state) = pulse::next(pulse, &states);
            tally[BORN] += u64::from(event == Event::Birth);
            tally[FLIPS] += u64::from(event == Event::Birth || event == Event::Flip);
            tally[FOLDED] += u64::from(event == Event::Fold);
            let well = self.worlds[world as usize].get(x, y).well || (event == Event::Fold && seeds_wells);
            next[world as usize].set(x, y, Cell { well, ..Cell::new(state.number()) });
        }
        tally[VOID] = self.tally[VOID].saturating_add(tally[FOLDED]);
        (self.worlds, self.tally) = (next, tally);
        Ok(())
    }

    fn step_rules(&mut self, mut next: Vec<Patch>, progress: Progress) -> Result<()> {
        let generation = Generation(self);
        let resolver =
            Resolver::new(&self.rule, &generation, Moment { step: self.step, corner: self.corner });
        // Wormholes' ends, and cells that become one, are not decided by their own outcome alone.
        let mut unsettled = Vec::new();
        let mut creators = 0;
        for place in self.watched_places(progress) {
            let place = place?;
            let Ok(outcome) = resolver.outcome(place);
            next[place.world as usize].set(place.x, place.y, outcome.cell);
            let is_end = self.wormholes.partner(place).is_some();
            creators += usize::from(outcome.creates_world && !is_end);
            if is_end || outcome.creates_world {
                unsettled.push((place, outcome));
                // Found out here, the limit also bounds this list.
                check_world_limit(self.sizes.len(), creators, self.max_worlds)?;
            }
        }
        let changes = settle(&self.rule, &self.sizes, &self.wormholes, unsettled, self.max_worlds)?;
        self.reserve(&changes.new_worlds, "creating")?;

        next.extend(changes.new_worlds.iter().map(|&size| Patch::filled(size, self.rule.background())));
        changes.rewire(&mut self.wormholes);
        for (place, cell) in changes.cells {
            next[place.world as usize].set(place.x, place.y, cell);
        }
        self.sizes.extend(changes.new_worlds);
        self.worlds = next;
        Ok(())
    }
}
