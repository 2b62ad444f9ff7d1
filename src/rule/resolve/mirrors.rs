//! Following mirrors, in time that is linear in their number however many cells read them.

use std::sync::{OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::Cells;
use super::space::{Seen, Space, Spot, Way};
use crate::field::{Cell, Place};
use crate::rule::language::syntax::Limits;

/// A walk leaves a shortcut every so many links, and looks for none in its first so many: short chains, which
/// are the usual ones, then cost neither memory nor a lock.
const STRIDE: u64 = 8;

impl<C: Cells> Space<'_, C> {
    /// The cell that a term reads when it comes upon `first`.
    pub fn reflect(&self, first: Seen, limits: Limits) -> Result<Seen, C::Missing> {
        if !self.is_mirror(first.cell) {
            return Ok(first);
        }
        match (limits.mirrors, limits.wormholes) {
            (Some(links), wormholes) => self.follow_a_few(first, links, wormholes),
            (None, Some(wormholes)) => self.follow_world_by_world(first, wormholes),
            (None, None) => Ok(self.chain_end(first, true)?.unwrap_or(first)),
        }
    }

    fn is_mirror(&self, cell: Cell) -> bool {
        self.rules_file.file_settings().mirror == Some(cell.state)
    }

    fn follow_a_few(&self, mut at: Seen, links: u8, wormholes: Option<u8>) -> Result<Seen, C::Missing> {
        for _ in 0..links {
            if self.is_mirror(at.cell)
                && let Some(next) = self.follow(at, wormholes)?
            {
                at = next;
            }
        }
        Ok(at)
    }

    /// Goes from one mirror with two vectors to the next. A chain that comes back to any cell comes back to
    /// the next such mirror too, with no further wormhole between, so these are all that it must remember.
    fn follow_world_by_world(&self, first: Seen, wormholes: u8) -> Result<Seen, C::Missing> {
        let (mut at, mut gates) = (first, Vec::new());
        while let Some(end) = self.chain_end(at, false)?.filter(|end| !gates.contains(&end.spot.place)) {
            let beyond = if self.is_mirror(end.cell) { self.follow(end, Some(wormholes))? } else { None };
            let Some(beyond) = beyond else { return Ok(end) };
            gates.push(end.spot.place);
            at = beyond;
        }
        Ok(first)
    }

    /// The first cell from `start` on that is no mirror or cannot be followed; `None` for a cycle. It passes
    /// through wormholes only if it `crosses`.
    fn chain_end(&self, start: Seen, crosses: bool) -> Result<Option<Seen>, C::Missing> {
        // The walk is cut into legs. `at.spot.way` is the way since the leg began.
        let (mut legs, mut leg_start) = (Vec::new(), start.spot.place);
        let mut at = with_way(start, Way::default());
        // Brent's method: a cycle comes back to an anchor that is moved ever more rarely.
        let mut anchor = start.spot.place;
        let mut links = 0u64;
        let is_cycle = loop {
            if !self.is_mirror(at.cell) || (!crosses && at.cell.link.second.is_some()) {
                break Ok(false);
            }
            let known = if links < STRIDE { None } else { self.shortcuts.get(at.spot.place, crosses) };
            at = match known {
                Some(Shortcut::Cycle) => break Ok(true),
                Some(Shortcut::To(further)) => with_way(further, at.spot.way.then(further.spot.way)),
                None => match self.follow(at, None) {
                    Ok(Some(next)) => next,
                    Ok(None) => break Ok(false),
                    Err(missing) => break Err(missing),
                },
            };
            if at.spot.place == anchor {
                break Ok(true);
            }
            links += 1;
            if links.is_power_of_two() {
                anchor = at.spot.place;
            }
            if links.is_multiple_of(STRIDE) {
                legs.push((
                    std::mem::replace(&mut leg_start, at.spot.place),
                    std::mem::take(&mut at.spot.way),
                ));
            }
        };
        // A shortcut claims only to lead further along the chain, so it is true after a missing cell too.
        for (index, &(place, way)) in legs.iter().enumerate().rev() {
            at.spot.way = way.then(at.spot.way);
            if index > 0 {
                let shortcut = if matches!(is_cycle, Ok(true)) { Shortcut::Cycle } else { Shortcut::To(at) };
                self.shortcuts.insert(place, crosses, shortcut);
            }
        }
        Ok((!is_cycle?).then(|| with_way(at, start.spot.way.then(at.spot.way))))
    }
}

fn with_way(seen: Seen, way: Way) -> Seen {
    Seen { spot: Spot { way, ..seen.spot }, ..seen }
}

/// What is known of the chain from a mirror on.
#[derive(Clone, Copy)]
enum Shortcut {
    /// It passes this cell, by this way from the mirror.
    To(Seen),
    Cycle,
}

type Shard = RwLock<FxHashMap<(Place, bool), Shortcut>>;

/// The shortcuts of one generation, by mirror and by whether they may cross wormholes. All threads share them.
#[derive(Default)]
pub(super) struct Shortcuts(OnceLock<Box<[Shard]>>);

impl Shortcuts {
    fn shard(&self, place: Place) -> &Shard {
        const SHARDS: u32 = 61;
        let shards = self.0.get_or_init(|| (0..SHARDS).map(|_| Shard::default()).collect());
        &shards[((place.x + 7 * place.y) % SHARDS) as usize]
    }

    fn get(&self, place: Place, crosses: bool) -> Option<Shortcut> {
        self.shard(place).read().unwrap_or_else(PoisonError::into_inner).get(&(place, crosses)).copied()
    }

    fn insert(&self, place: Place, crosses: bool, shortcut: Shortcut) {
        self.shard(place).write().unwrap_or_else(PoisonError::into_inner).insert((place, crosses), shortcut);
    }
}
