//! Letting wormholes sleep.
//!
//! Kernels know nothing of wormholes, so after a step the matcher must decide again the cells at each one. That is
//! needless while all the tiles that those cells read are being skipped. So once a wormhole's cells repeat every two
//! steps, the machine is asked to *watch* the tiles that they read, and the wormhole sleeps until one is computed.
//!
//! Two details make that work.
//!
//! - A kernel finds a tile stable by comparing its own result with the back. At a wormhole its result may be wrong,
//!   and so differ for ever. Before each pass, that wrong result is therefore written to the back, and the true
//!   results are compared here instead.
//! - The matcher can mend only a single step. So a fused pass must never compute a wormhole's tiles, nor their
//!   neighbours, whose margins lie in them. A batch halts only after it has computed a watched tile, so two rings of
//!   tiles are watched as well, and steps are taken singly while any of them is being computed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::machine::{Flag, Machine, Side};
use super::store::Store;
use crate::error::Result;
use crate::field::layout::Layout;
use crate::field::{Cell, Place, Wormholes};
use crate::rule::resolve::Changes;

/// What one step did at one wormhole.
pub(super) struct Trace {
    pub first_end: Place,
    /// The cells that the wormhole decided, sorted by place.
    pub cells: Vec<(Place, Cell)>,
    /// Known only if those cells are the same as two steps before.
    pub footprint: Option<Footprint>,
}

/// What a wormhole reads and corrects in a step that repeats.
pub(super) struct Footprint {
    /// A cell of each block that the matcher reads.
    pub reads: Vec<Place>,
    /// What the kernel is expected to make of the cells that it gets wrong. A bad guess only keeps a tile awake.
    pub guesses: Vec<(Place, Cell)>,
}

/// What is remembered of one wormhole.
#[derive(Default)]
struct Record {
    /// Its last trace from an even step, and from an odd one.
    traces: [Option<Trace>; 2],
    /// The tiles that it reads, once both traces have a footprint.
    tiles: Vec<u32>,
}

/// Wormholes are known by their first end. The default knows nothing yet, and so lets none sleep.
#[derive(Default)]
pub(super) struct WormholeWatch {
    has_begun: bool,
    records: FxHashMap<Place, Record>,
    /// The wormholes that are resolved in the next step, whichever tiles it computes.
    awake: BTreeSet<Place>,
    /// For each watched tile, the wormholes that it is watched for.
    watchers: BTreeMap<u32, Vec<Place>>,
    /// The watched tiles that the last pass computed, in rising order.
    computed: Vec<u32>,
    /// The tiles in which the last step made or dissolved a wormhole.
    rewired: Vec<u32>,
}

impl WormholeWatch {
    pub fn needs_single_steps(&self) -> bool {
        !self.awake.is_empty() || !self.computed.is_empty() || !self.rewired.is_empty()
    }

    pub fn is_watching(&self) -> bool {
        !self.watchers.is_empty()
    }

    /// Takes its flags off the machine's tiles.
    pub fn dismiss<M: Machine>(self, store: &mut Store<M>) -> Result<()> {
        store.machine.flag(Flag::Unwatch(&self.watchers.into_keys().collect::<Vec<_>>()))
    }

    /// Readies the back for the pass that starts from `step`.
    pub fn before_pass<M: Machine>(
        &mut self,
        store: &mut Store<M>,
        wormholes: &Wormholes,
        step: u64,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.awake = wormholes.pairs().map(|[first, _]| first).collect();
        }
        let footprints = self.awake.iter().filter_map(|end| self.trace(*end, step)?.footprint.as_ref());
        let mut guesses: Vec<_> = footprints.flat_map(|footprint| &footprint.guesses).copied().collect();
        guesses.retain(|&(_, cell)| store.encoding().holds(cell));
        guesses.sort_by_key(|&(place, _)| place);
        guesses.dedup_by_key(|&mut (place, _)| place);
        store.write(Side::Back, &guesses).map(drop)
    }

    /// The wormholes to resolve after a pass that computed these watched tiles.
    pub fn due(&mut self, computed: &[u32]) -> Vec<Place> {
        self.computed = computed.to_vec();
        self.computed.sort_unstable();
        let watchers = self.computed.iter().filter_map(|tile| self.watchers.get(tile)).flatten();
        let woken: Vec<_> =
            watchers.filter(|end| self.was_computed(&self.records[end].tiles)).copied().collect();
        self.awake.extend(woken);
        self.awake.iter().copied().collect()
    }

    /// Whether the step from `step` did what it did two steps before.
    pub fn repeats(&self, trace: &Trace, step: u64) -> bool {
        self.trace(trace.first_end, step).is_some_and(|earlier| earlier.cells == trace.cells)
    }

    /// Takes in what the step from `step` did, and wakes the tiles that the kernel may have wrongly found stable.
    pub fn after_pass<M: Machine>(
        &mut self,
        store: &mut Store<M>,
        traces: Vec<Trace>,
        changes: &Changes,
        step: u64,
    ) -> Result<()> {
        let layout = &**store.layout();
        let is_fused = store.plan.pace.fused_steps > 1;
        let mut was_watched = BTreeMap::new();
        // Cells that repeat across a change of wormholes need not go on repeating. So such tiles are woken twice.
        let rewired =
            changes.joined.iter().chain(&changes.dissolved).flatten().map(|&end| layout.tile_at(end));
        let mut to_wake = std::mem::replace(&mut self.rewired, rewired.collect());
        to_wake.extend(&self.rewired);

        for trace in traces {
            let (end, repeats) = (trace.first_end, self.repeats(&trace, step));
            let record = self.records.entry(end).or_default();
            let earlier = record.traces[step as usize % 2].replace(trace);
            if !repeats {
                let traces = earlier.iter().chain(&record.traces[step as usize % 2]);
                to_wake
                    .extend(traces.flat_map(|trace| &trace.cells).map(|&(place, _)| layout.tile_at(place)));
            }
            let tiles = record.tiles_read(layout);
            if tiles != record.tiles {
                self.rewatch(end, tiles, layout, is_fused, &mut was_watched);
            } else if !tiles.is_empty() && !self.was_computed(&tiles) {
                self.awake.remove(&end);
            }
        }
        for &[end, _] in &changes.dissolved {
            self.rewatch(end, Vec::new(), layout, is_fused, &mut was_watched);
            self.records.remove(&end);
            self.awake.remove(&end);
        }
        self.awake.extend(changes.joined.iter().map(|&[first, _]| first));

        let changed = was_watched.into_iter().filter(|(tile, was)| self.watchers.contains_key(tile) != *was);
        let (watch, unwatch): (Vec<_>, Vec<_>) =
            changed.map(|(tile, _)| tile).partition(|tile| self.watchers.contains_key(tile));
        store.machine.flag(Flag::Watch(&watch))?;
        store.machine.flag(Flag::Unwatch(&unwatch))?;
        store.wake(to_wake)
    }

    fn trace(&self, end: Place, step: u64) -> Option<&Trace> {
        self.records.get(&end)?.traces[step as usize % 2].as_ref()
    }

    fn was_computed(&self, tiles: &[u32]) -> bool {
        tiles.iter().any(|tile| self.computed.binary_search(tile).is_ok())
    }

    /// Replaces the tiles that are watched for a wormhole. For each tile that is added or dropped, `was_watched`
    /// records whether any wormhole watched it before.
    fn rewatch(
        &mut self,
        end: Place,
        tiles: Vec<u32>,
        layout: &Layout,
        is_fused: bool,
        was_watched: &mut BTreeMap<u32, bool>,
    ) {
        let widened = |tiles: &[u32]| -> BTreeSet<u32> {
            let widen =
                |tiles: BTreeSet<u32>| tiles.into_iter().flat_map(|tile| layout.tiles_near(tile)).collect();
            let tiles = tiles.iter().copied().collect();
            if is_fused { widen(widen(tiles)) } else { tiles }
        };
        let new = widened(&tiles);
        let old = widened(&std::mem::replace(&mut self.records.entry(end).or_default().tiles, tiles));
        for &tile in old.symmetric_difference(&new) {
            let watchers = self.watchers.entry(tile).or_default();
            was_watched.entry(tile).or_insert(!watchers.is_empty());
            match watchers.iter().position(|&watcher| watcher == end) {
                Some(index) => drop(watchers.swap_remove(index)),
                None => watchers.push(end),
            }
            if watchers.is_empty() {
                self.watchers.remove(&tile);
            }
        }
    }
}

impl Record {
    /// The tiles that the wormhole reads in either of two steps, in rising order; none unless both steps repeat.
    fn tiles_read(&self, layout: &Layout) -> Vec<u32> {
        let [Some(even), Some(odd)] = self.traces.each_ref().map(|trace| trace.as_ref()?.footprint.as_ref())
        else {
            return Vec::new();
        };
        let mut tiles: Vec<_> =
            even.reads.iter().chain(&odd.reads).map(|&place| layout.tile_at(place)).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }
}
