//! HashLife's recursion: the result of a node, from the results of nodes half its size.
//!
//! A node of level `k` decides its centre for `2^(k-2)` steps. Nine overlapping nodes of the level below give the first
//! half of those steps, and four nodes made of their results give the second. Any smaller number of steps goes the same
//! way, with a shorter second half or none.
//!
//! Nearly all the time goes to waiting for memory. So the recursion takes a batch of nodes at once, and does each
//! part of the work for all of them before the next. Their reads then wait together, not one after another.

use super::leaves::{MAX_LEAF_SLOTS, Slot};
use super::store::{Store, UNKNOWN, hash_leaf};
use crate::field::quadtree::{EMPTY, NodeId, Nodes};

/// The most nodes in a batch.
const BATCH: usize = 16;

/// The results that a spell computes, which takes a millisecond or so.
const RESULTS_PER_SPELL: usize = 1 << 13;

/// A short spell of work on a jump.
///
/// When it ends, the recursion unwinds. Every result that it finished is in the store, so the next spell finds its way
/// back in a few lookups per level. Between spells nothing is on the stack, which lets the caller report progress,
/// stop, or collect garbage and move every node.
pub(super) struct Spell<'a> {
    store: &'a mut Store,
    computed: usize,
    batch_size: usize,
    /// The nodes that the unfinished results were being made from. The next spell needs them to get further.
    unfinished: &'a mut Vec<NodeId>,
    /// New leaves, before they are stored.
    stepped: [Slot; BATCH * MAX_LEAF_SLOTS],
}

impl<'a> Spell<'a> {
    pub fn new(store: &'a mut Store, unfinished: &'a mut Vec<NodeId>) -> Self {
        unfinished.clear();
        // What a batch is working on cannot be collected, so it must be a small part of the store.
        let batch_size = (store.limit >> 14).clamp(1, BATCH);
        Self { store, computed: 0, batch_size, unfinished, stepped: [[0; 4]; _] }
    }

    /// The centre of a node after `steps`, which are from 1 to a quarter of its side. `None` if the spell ended first.
    pub fn result(&mut self, node: NodeId, level: u32, steps: u64) -> Option<NodeId> {
        let mut result = [EMPTY];
        self.results(&[node], Leap { level, steps }, &mut result).map(|()| result[0])
    }

    /// Looks up the result of each node, and computes those that are not known.
    fn results(&mut self, nodes: &[NodeId], span: Leap, results: &mut [NodeId]) -> Option<()> {
        let mut missing = [0u8; 9 * BATCH];
        let mut count = 0;
        for (index, (&node, result)) in (0..).zip(nodes.iter().zip(&mut *results)) {
            *result = span.known(self.store, node);
            self.store.reused.insert_if(node as usize, *result != UNKNOWN);
            missing[count] = index;
            count += usize::from(*result == UNKNOWN);
        }
        let missing = &missing[..count];

        // A node may occur more than once, so an earlier batch may have dealt with it.
        let mut waiting = missing.iter().map(|&index| nodes[usize::from(index)]).peekable();
        while waiting.peek().is_some() {
            let (mut batch, mut len) = ([EMPTY; BATCH], 0);
            while let Some(node) = waiting.next_if(|_| len < self.batch_size) {
                if span.known(self.store, node) == UNKNOWN && !batch.contains(&node) {
                    batch[len] = node;
                    len += 1;
                }
            }
            if self.compute(&batch[..len], span).is_none() {
                self.unfinished.extend(nodes.iter().flat_map(|&node| [node, span.known(self.store, node)]));
                return None;
            }
        }
        for index in missing.iter().map(|&index| usize::from(index)) {
            results[index] = span.known(self.store, nodes[index]);
        }
        Some(())
    }

    /// Computes the results of a batch of nodes, and leaves them in the store.
    fn compute(&mut self, batch: &[NodeId], span: Leap) -> Option<()> {
        // A spell always gets something done, however full the store is.
        if self.computed >= RESULTS_PER_SPELL || (self.computed > 0 && self.store.len > self.store.limit) {
            return None;
        }
        let (mut sets, mut results) = ([[EMPTY; 4]; BATCH], [EMPTY; BATCH]);
        let (sets, results) = (&mut sets[..batch.len()], &mut results[..batch.len()]);
        for (set, &node) in sets.iter_mut().zip(batch) {
            *set = self.store.quarters(node);
            set.iter().for_each(|&quarter| self.store.prefetch(quarter));
        }
        if span.level == self.store.leaf_level + 1 {
            self.step_leaves(sets, span.steps as u32, results);
        } else if !batch.is_empty() {
            self.step_quarters(sets, span)?;
            self.store.join_all(sets, results);
        }
        for (&node, &result) in batch.iter().zip(&*results) {
            span.remember(self.store, node, result);
        }
        self.computed += batch.len();
        Some(())
    }

    /// Replaces the quarters of each node in a batch with the quarters of its result.
    fn step_quarters(&mut self, batch: &mut [[NodeId; 4]], Leap { level, steps }: Leap) -> Option<()> {
        let (len, half) = (batch.len(), 1 << (level - 3));
        let mut sets = [[EMPTY; 4]; 5 * BATCH];
        for (between, &[nw, ne, sw, se]) in sets.as_chunks_mut().0.iter_mut().zip(&*batch) {
            let (nw, ne) = (self.store.quarters(nw), self.store.quarters(ne));
            let (sw, se) = (self.store.quarters(sw), self.store.quarters(se));
            // The nodes to the north, the west, the middle, the east and the south, which lie between the quarters.
            *between = [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ];
        }
        let mut joined = [EMPTY; 5 * BATCH];
        self.store.join_all(&sets[..5 * len], &mut joined[..5 * len]);

        let (mut nines, mut halfway) = ([[EMPTY; 9]; BATCH], [[EMPTY; 9]; BATCH]);
        let (nines, halfway) = (&mut nines[..len], &mut halfway[..len]);
        for (nine, (&[nw, ne, sw, se], between)) in
            nines.iter_mut().zip(batch.iter().zip(joined.as_chunks().0))
        {
            let &[north, west, middle, east, south] = between;
            *nine = [nw, north, ne, west, middle, east, sw, south, se];
        }
        let first_half = Leap { level: level - 1, steps: steps.min(half) };
        self.results(nines.as_flattened(), first_half, halfway.as_flattened_mut())?;

        for (four, &[nw, north, ne, west, middle, east, sw, south, se]) in
            sets.as_chunks_mut().0.iter_mut().zip(&*halfway)
        {
            *four = [
                [nw, north, west, middle],
                [north, ne, middle, east],
                [west, middle, sw, south],
                [middle, east, south, se],
            ];
        }
        let (fours, joined) = (&mut sets[..4 * len], &mut joined[..4 * len]);
        if steps <= half {
            self.centres(fours, level - 2, batch.as_flattened_mut());
            return Some(());
        }
        self.store.join_all(fours, joined);
        let finished =
            self.results(joined, Leap { level: level - 1, steps: steps - half }, batch.as_flattened_mut());
        if finished.is_none() {
            self.unfinished.extend(nines.iter().chain(&*halfway).flatten());
        }
        finished
    }

    /// For each set of four nodes of this level, the node of the same level at their centre.
    fn centres(&mut self, sets: &mut [[NodeId; 4]], level: u32, centres: &mut [NodeId]) {
        sets.iter().flatten().for_each(|&node| self.store.prefetch(node));
        if level == self.store.leaf_level {
            for (sets, centres) in sets.chunks(BATCH).zip(centres.chunks_mut(BATCH)) {
                self.step_leaves(sets, 0, centres);
            }
            return;
        }
        for set in &mut *sets {
            *set = std::array::from_fn(|quarter| self.store.quarters(set[quarter])[3 - quarter]);
        }
        self.store.join_all(sets, centres);
    }

    /// Where the recursion ends: for each set of four leaves in a batch, the leaf at their centre after some steps.
    fn step_leaves(&mut self, batch: &[[NodeId; 4]], steps: u32, centres: &mut [NodeId]) {
        let (slots, mut hashes) = (self.store.leaf_slots, [0; BATCH]);
        for ((&leaves, hash), stepped) in batch.iter().zip(&mut hashes).zip(self.stepped.chunks_mut(slots)) {
            self.store.step_leaves(leaves, steps, stepped);
            *hash = hash_leaf(stepped);
            self.store.index.prefetch(*hash);
        }
        hashes[..batch.len()].iter().for_each(|&hash| self.store.prefetch_match(hash));
        for ((centre, hash), stepped) in centres.iter_mut().zip(hashes).zip(self.stepped.chunks(slots)) {
            *centre = self.store.intern_hashed_leaf(stepped, hash);
        }
    }
}

/// Which result is wanted: that of nodes of this level, after so many steps.
#[derive(Clone, Copy)]
struct Leap {
    level: u32,
    steps: u64,
}

impl Leap {
    #[inline(always)]
    fn is_full(self) -> bool {
        self.steps == 1 << (self.level - 2)
    }

    /// The result, or [`UNKNOWN`].
    #[inline(always)]
    fn known(self, store: &Store, node: NodeId) -> NodeId {
        let inner = store.inner(node);
        if self.is_full() {
            inner.full
        } else if self.steps == inner.partial_steps || node == EMPTY {
            inner.partial
        } else {
            UNKNOWN
        }
    }

    #[inline(always)]
    fn remember(self, store: &mut Store, node: NodeId, result: NodeId) {
        let inner = store.inner_mut(node);
        if self.is_full() {
            inner.full = result;
        } else {
            (inner.partial, inner.partial_steps) = (result, self.steps);
        }
    }
}
