use std::sync::atomic::{AtomicUsize, Ordering};

use super::space::{Seen, Spot};
use super::*;
use crate::field::{Link, Patch, Vector};
use crate::rule::language::random::Dice;
use crate::rule::language::random::samples::{self, Worlds, parsed, states};
use crate::rule::language::syntax::Limits;

/// Counts reads, and has no cell from column `known` on.
struct Counted {
    worlds: Worlds,
    reads: AtomicUsize,
    known: AtomicUsize,
}

impl Cells for Counted {
    type Missing = Place;

    fn sizes(&self) -> &[Size] {
        &self.worlds.sizes
    }

    fn wormholes(&self) -> &Wormholes {
        &self.worlds.wormholes
    }

    fn cell(&self, place: Place) -> Result<Cell, Place> {
        self.reads.fetch_add(1, Ordering::Relaxed);
        let is_known = (place.x as usize) < self.known.load(Ordering::Relaxed);
        is_known.then(|| self.worlds.at(place)).ok_or(place)
    }
}

const LENGTH: u32 = 20_000;

/// A row of mirrors, each aimed at the next, over a row of `a`. The last in the row is in state `last`.
fn long_chain(last: &str) -> Counted {
    let size = Size::new(LENGTH, 3);
    let mut patch = Patch::filled(size, states("x")[0]);
    for x in 0..LENGTH {
        let state = states(if x == LENGTH - 1 { last } else { "o" })[0];
        patch.set(x, 0, Cell::linked(state, Link::direct(Vector::new(1, 0))));
        patch.set(x, 1, Cell::new(states("a")[0]));
    }
    let worlds = Worlds { sizes: vec![size], patches: vec![patch], wormholes: Wormholes::default() };
    Counted { worlds, reads: 0.into(), known: usize::MAX.into() }
}

fn chain_rule(limit: &str) -> Rule {
    Rule::new(parsed(&format!("!mirror o\n!links k\na{limit}k:b\na{limit}o:c")))
}

#[test]
fn many_readers_of_one_chain_or_cycle_cost_linear_time() {
    for (limit, last, expected) in [("", "k", "b"), ("$3", "k", "b"), ("", "o", "c"), ("$3", "o", "c")] {
        for backward in [false, true] {
            let cells = long_chain(last);
            let mut readers: Vec<_> = (0..LENGTH).map(|x| Place::new(0, x, 1)).collect();
            if backward {
                readers.reverse();
            }
            let outcomes = resolve(&chain_rule(limit), &cells, Moment::default(), &readers);
            assert!(outcomes.iter().all(|outcome| outcome.unwrap().cell.state == states(expected)[0]));
            assert!(cells.reads.into_inner() < 200 * LENGTH as usize, "{limit} {last}");
        }
    }
}

#[test]
fn a_missing_cell_costs_linear_time_and_leaves_no_false_memory() {
    let (rule, cells) = (chain_rule(""), long_chain("k"));
    let resolver = Resolver::new(&rule, &cells, Moment::default());
    let readers = || (1..LENGTH / 2).map(|x| resolver.outcome(Place::new(0, x, 1)));
    cells.known.store(LENGTH as usize - 5, Ordering::Relaxed);
    assert!(readers().all(|outcome| outcome == Err(Place::new(0, LENGTH - 5, 0))));
    assert!(cells.reads.load(Ordering::Relaxed) < 50 * LENGTH as usize);
    cells.known.store(usize::MAX, Ordering::Relaxed);
    assert!(readers().all(|outcome| outcome.unwrap().cell.state == states("b")[0]));
}

/// Mirrors one link at a time, with no shortcut.
fn reflect_plainly(space: &Space<Worlds>, first: Seen, wormholes: Option<u8>) -> Seen {
    let (mut at, mut passed) = (first, vec![first.spot.place]);
    while space.rules_file.file_settings().mirror == Some(at.cell.state)
        && let Ok(Some(next)) = space.follow(at, wormholes)
    {
        if passed.contains(&next.spot.place) {
            return first;
        }
        passed.push(next.spot.place);
        at = next;
    }
    at
}

#[test]
fn shortcuts_lead_to_the_same_cell_by_the_same_way() {
    let text = format!("!mirror o\n!wormhole W w\n!states W W W {}", "o".repeat(120));
    let mut longest_way = 0;
    for seed in 0..30 {
        let sizes = [Size::new(30, 30), Size::new(25, 31)];
        let setup = samples::setup(parsed(&text), &sizes, 1, &mut Dice::new(seed));
        let (rules_file, worlds) = (parsed(&text), Worlds::of_setup(&setup));
        let space = Space::new(&rules_file, &worlds, Moment::default());
        for wormholes in [None, Some(0), Some(2), Some(9)] {
            for place in places(&sizes) {
                let Ok(first) = space.read(Spot::at(place));
                let Ok(found) = space.reflect(first, Limits { mirrors: None, wormholes });
                let expected = reflect_plainly(&space, first, wormholes).spot;
                assert_eq!((found.spot.place, found.spot.way), (expected.place, expected.way), "seed {seed}");
                longest_way = longest_way.max(expected.way.wormholes);
            }
        }
    }
    assert!(longest_way > 9);
}
