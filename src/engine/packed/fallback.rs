//! Resolving on the host the cells that a table cannot: those that it deferred, and those at wormholes.
//! Only the blocks that the matcher reads are fetched.

use rustc_hash::FxHashMap;

use super::machine::{Block, Machine, Marked};
use super::store::Store;
use crate::error::{Fault, Result};
use crate::field::{Cell, Encoding, Place, RING, Size, Wormholes, packing};
use crate::memory::ensure_room;
use crate::rule::resolve::{self, Cells, Changes};

/// Each round follows links one step further. After this many, every block that holds a link is fetched, so
/// that a long chain does not cost a round trip a link.
const ROUNDS_BEFORE_ALL_LINKS: usize = 8;
/// About what a cell's place, outcome and patch take while it is being resolved.
const BYTES_PER_CELL: u64 = 160;

/// The changes that complete the pass just run, and how many cells the matcher was asked about.
pub(super) fn resolve<M: Machine>(
    store: &Store<M>,
    wormholes: &Wormholes,
    max_worlds: u32,
) -> Result<(Changes, u64)> {
    let rule = &store.plan.program.rule;
    let mut cache = Cache::new(store, wormholes);
    let mut deferred = store.machine.deferred()?;
    let count: u64 = deferred.iter().map(|marked| u64::from(marked.cells.count_ones())).sum();
    ensure_room(count * BYTES_PER_CELL, format_args!("resolving {count} cells on the CPU"))
        .map_err(Fault::while_running)?;
    deferred.sort_unstable_by_key(|marked| marked.first);
    let mut places: Vec<_> = deferred.iter().flat_map(places_of).collect();

    cache.fetch(store, wormholes.ends())?;
    let open = rule.wormhole_states().map(|[open, _]| open);
    for end in wormholes.ends() {
        places.push(end);
        if cache.cell(end).ok().map(|cell| cell.state) == open {
            places.extend(RING.map(|step| end.moved(step, store.layout.sizes[end.world as usize])));
        }
    }
    places.sort();
    places.dedup();

    let runs = places.chunk_by(|a, b| block_of(*a) == block_of(*b));
    let edges = runs.flat_map(|run| [(run[0], -1), (run[0], 0), (run[run.len() - 1], 1)]);
    let around = edges.flat_map(|(place, dx)| {
        [-1, 0, 1].map(|dy| place.moved((dx, dy), store.layout.sizes[place.world as usize]))
    });
    cache.fetch(store, around)?;

    let asked = places.len() as u64;
    let mut outcomes = Vec::with_capacity(places.len());
    let mut round = 0;
    while !places.is_empty() {
        let (mut again, mut missing) = (Vec::new(), Vec::new());
        for (outcome, &place) in resolve::resolve(rule, &cache, &places).into_iter().zip(&places) {
            match outcome {
                Ok(outcome) => outcomes.push((place, outcome)),
                Err(block) => {
                    again.push(place);
                    missing.push(block);
                }
            }
        }
        round += 1;
        if round == ROUNDS_BEFORE_ALL_LINKS && !again.is_empty() {
            missing.extend(store.machine.linked()?.iter().map(|marked| marked.first));
        }
        cache.fetch(store, missing.into_iter())?;
        places = again;
    }
    outcomes.sort_by_key(|&(place, _)| place);
    Ok((resolve::settle(rule, &store.layout.sizes, wormholes, outcomes, max_worlds)?, asked))
}

fn places_of(&Marked { first, cells }: &Marked) -> impl Iterator<Item = Place> + use<> {
    (0..32).filter(move |bit| cells >> bit & 1 == 1).map(move |bit| Place { x: first.x + bit, ..first })
}

/// The first cell of the block of 32 that holds this one.
fn block_of(place: Place) -> Place {
    Place { x: place.x & !31, ..place }
}

/// The blocks of the old generation that have been fetched in this step.
struct Cache<'a> {
    sizes: &'a [Size],
    wormholes: &'a Wormholes,
    encoding: &'a Encoding,
    /// From a block's first cell to its number in the two lists below.
    numbers: FxHashMap<Place, u32>,
    states: Vec<[u8; 32]>,
    links: Vec<u32>,
}

impl<'a> Cache<'a> {
    fn new<M: Machine>(store: &'a Store<M>, wormholes: &'a Wormholes) -> Self {
        let (sizes, encoding) = (&store.layout.sizes, store.encoding());
        Self {
            sizes,
            wormholes,
            encoding,
            numbers: FxHashMap::default(),
            states: Vec::new(),
            links: Vec::new(),
        }
    }

    /// Fetches the blocks that hold these cells, in one round trip a buffer.
    fn fetch<M: Machine>(&mut self, store: &Store<M>, places: impl Iterator<Item = Place>) -> Result<()> {
        let layout = &store.layout;
        let mut wanted: Vec<_> =
            places.map(block_of).filter(|first| !self.numbers.contains_key(first)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let slab_of = |first: &Place| layout.slab_at(first.world, first.y);
        for firsts in wanted.chunk_by(|a, b| slab_of(a).buffer == slab_of(b).buffer) {
            let locate = |first: &Place| {
                let slab = slab_of(first);
                let row = slab.row_offset(first.y);
                let links = row + layout.planes * slab.pitch + first.x * layout.link_words;
                Block { first_plane: row + first.x / 32, pitch: slab.pitch, links }
            };
            let blocks: Vec<_> = firsts.iter().map(locate).collect();
            let words = store.machine.gather(slab_of(&firsts[0]).buffer, &blocks)?;
            for (&first, words) in firsts.iter().zip(words.chunks(layout.block_words() as usize)) {
                let (planes, links) = words.split_at(layout.planes as usize);
                // Past a world's right edge lie leftovers, which may be no code at all.
                let state = |code: u8| self.encoding.states.get(usize::from(code)).copied().unwrap_or(0);
                self.numbers.insert(first, self.states.len() as u32);
                self.states.push(packing::word_codes(planes.iter().copied()).map(state));
                self.links.extend(links);
            }
        }
        Ok(())
    }
}

impl Cells for Cache<'_> {
    type Missing = Place;

    fn sizes(&self) -> &[Size] {
        self.sizes
    }

    fn wormholes(&self) -> &Wormholes {
        self.wormholes
    }

    fn cell(&self, place: Place) -> Result<Cell, Place> {
        let (number, bit) =
            (*self.numbers.get(&block_of(place)).ok_or(place)? as usize, place.x as usize % 32);
        Ok(Cell::linked(
            self.states[number][bit],
            packing::link_at(&self.links, number * 32 + bit, self.encoding),
        ))
    }
}
