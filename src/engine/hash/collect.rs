//! Garbage collection: marks the nodes that are worth keeping, and slides them to the front of the store.

use super::store::{FIRST_SLOT, LEAF_BIT, Store, UNKNOWN, hash_leaf, hash_quarters, slot_of};
use crate::field::quadtree::{NodeId, Nodes, new_epoch};

/// Keeps the roots and all that they are made of, and renumbers them.
///
/// It also keeps their results, and the results of those, if that leaves half of the store free. Otherwise a result
/// is kept only where it is needed anyway.
pub(super) fn collect(store: &mut Store, roots: &mut [&mut NodeId]) {
    let mark = |with_results| {
        let mut marks = Marks::new(store.len);
        roots.iter().for_each(|root| marks.mark(store, **root, with_results));
        marks
    };
    let mut marks =
        Some(mark(true)).filter(|marks| marks.count <= store.limit / 2).unwrap_or_else(|| mark(false));
    marks.rank();
    compact(store, &marks);
    roots.iter_mut().for_each(|root| **root = marks.renumbered(**root));
}

/// Nodes keep their order, so each moves to a slot that has been dealt with already.
fn compact(store: &mut Store, marks: &Marks) {
    store.len = FIRST_SLOT;
    store.index.clear();
    store.epoch = new_epoch();
    // Entries go into the index a batch at a time, so that their reads from memory overlap.
    let mut batch = Vec::with_capacity(32);
    let mut slot = FIRST_SLOT;
    while let Some(kept) = marks.next_kept(slot) {
        let is_leaf = is_set(&marks.leaves, kept);
        let slots = if is_leaf { store.leaf_slots } else { 1 };
        store.slots.copy_within(kept..kept + slots, store.len);
        let node = store.len as NodeId | if is_leaf { LEAF_BIT } else { 0 };
        let hash = if is_leaf {
            hash_leaf(store.leaf(node))
        } else {
            let inner = store.inner_mut(node);
            for link in inner.quarters.iter_mut().chain([&mut inner.full, &mut inner.partial]) {
                *link = marks.renumbered(*link);
            }
            hash_quarters(inner.quarters)
        };
        store.index.prefetch(hash);
        batch.push((hash, node));
        if batch.len() == batch.capacity() {
            batch.drain(..).for_each(|(hash, node)| store.index.insert(hash, node));
        }
        (slot, store.len) = (kept + slots, store.len + slots);
    }
    batch.into_iter().for_each(|(hash, node)| store.index.insert(hash, node));
}

/// One bit per slot.
struct Marks {
    kept: Vec<u64>,
    /// Set for the first slot of each kept leaf.
    leaves: Vec<u64>,
    /// For each word of `kept`, how many bits are set in the words before it.
    before: Vec<u32>,
    count: usize,
}

impl Marks {
    fn new(slots: usize) -> Self {
        let words = vec![0; slots.div_ceil(64)];
        let mut marks = Self { kept: words.clone(), leaves: words, before: Vec::new(), count: FIRST_SLOT };
        (0..FIRST_SLOT).for_each(|slot| set(&mut marks.kept, slot));
        marks
    }

    /// Quarters and results are both of the level below, so this goes no deeper than the tree.
    fn mark(&mut self, store: &Store, node: NodeId, with_results: bool) {
        let slot = slot_of(node);
        if node == UNKNOWN || is_set(&self.kept, slot) {
            return;
        }
        let slots = if node & LEAF_BIT == 0 { 1 } else { store.leaf_slots };
        (slot..slot + slots).for_each(|slot| set(&mut self.kept, slot));
        self.count += slots;
        if node & LEAF_BIT != 0 {
            return set(&mut self.leaves, slot);
        }
        let quarters = store.quarters(node);
        quarters.iter().for_each(|&quarter| store.prefetch(quarter));
        quarters.iter().for_each(|&quarter| self.mark(store, quarter, with_results));
        if with_results {
            self.mark(store, store.inner(node).full, true);
            self.mark(store, store.inner(node).partial, true);
        }
    }

    fn rank(&mut self) {
        let running = |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
        self.before = self.kept.iter().scan(0, running).collect();
    }

    /// The first kept slot that is not before this one.
    fn next_kept(&self, slot: usize) -> Option<usize> {
        let mut words = (slot / 64..).zip(self.kept.get(slot / 64..)?);
        words.find_map(|(index, &word)| {
            let word = if index == slot / 64 { word & u64::MAX << (slot % 64) } else { word };
            (word != 0).then(|| index * 64 + word.trailing_zeros() as usize)
        })
    }

    /// A node's number after compacting, or [`UNKNOWN`] if it is dropped.
    fn renumbered(&self, node: NodeId) -> NodeId {
        let slot = slot_of(node);
        if node == UNKNOWN || !is_set(&self.kept, slot) {
            return UNKNOWN;
        }
        let below = self.kept[slot / 64] & ((1 << (slot % 64)) - 1);
        (self.before[slot / 64] + below.count_ones()) | node & LEAF_BIT
    }
}

fn is_set(bits: &[u64], index: usize) -> bool {
    bits[index / 64] >> (index % 64) & 1 == 1
}

fn set(bits: &mut [u64], index: usize) {
    bits[index / 64] |= 1 << (index % 64);
}
