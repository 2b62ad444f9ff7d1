//! Garbage collection: marks the nodes that are worth keeping, and slides them to the front of the store.

use super::slot_set::SlotSet;
use super::store::{FIRST_SLOT, LEAF_BIT, Store, UNKNOWN, hash_leaf, hash_quarters, slot_of};
use crate::field::quadtree::{NodeId, Nodes, new_epoch};

/// Keeps the roots and all that they are made of, and renumbers them. Returns the number of slots that they need.
///
/// Part of the remaining room goes to the results that are most likely to be asked for again: those that have been
/// reused since the last collection, the newest first. Keeping only what the roots lead to would lose the overlapping
/// nodes between them, which hold most of what is known.
pub(super) fn collect(store: &mut Store, roots: &mut [&mut NodeId]) -> usize {
    let mut marks = Marks::new(store.len);
    roots.iter().for_each(|root| marks.mark(store, **root));
    let needed = marks.count;
    let wanted = needed + store.limit.saturating_sub(needed) / 8 * 5;
    let reused = std::mem::replace(&mut store.reused, SlotSet::new(store.slots.len()));
    for node in reused.iter().rev().map(|slot| slot as NodeId) {
        if marks.count >= wanted {
            break;
        }
        let inner = store.inner(node);
        [node, inner.full, inner.partial].into_iter().for_each(|node| marks.mark(store, node));
    }

    let rank = marks.kept.ranks();
    let renumber = |node: &mut NodeId| {
        let is_kept = *node != UNKNOWN && marks.kept.contains(slot_of(*node));
        *node = if is_kept { rank(slot_of(*node)) | *node & LEAF_BIT } else { UNKNOWN };
    };
    compact(store, &marks, renumber);
    roots.iter_mut().for_each(|root| renumber(root));
    needed
}

/// Nodes keep their order, so each moves to a slot that has been dealt with already.
fn compact(store: &mut Store, marks: &Marks, renumber: impl Fn(&mut NodeId)) {
    store.len = FIRST_SLOT;
    store.index.clear();
    store.epoch = new_epoch();
    // Entries go into the index a batch at a time, so that their reads from memory overlap.
    let mut batch = Vec::with_capacity(32);
    let mut kept = marks.kept.iter().skip(FIRST_SLOT);
    while let Some(slot) = kept.next() {
        let mut node = store.len as NodeId;
        let hash = if marks.leaves.contains(slot) {
            store.slots.copy_within(slot..slot + store.leaf_slots, store.len);
            kept.by_ref().take(store.leaf_slots - 1).for_each(drop);
            store.len += store.leaf_slots;
            node |= LEAF_BIT;
            hash_leaf(store.leaf(node))
        } else {
            let mut inner = *store.inner(slot as NodeId);
            inner.quarters.iter_mut().chain([&mut inner.full, &mut inner.partial]).for_each(&renumber);
            *store.inner_mut(node) = inner;
            store.len += 1;
            hash_quarters(inner.quarters)
        };
        store.index.prefetch(hash);
        batch.push((hash, node));
        if batch.len() == batch.capacity() {
            batch.drain(..).for_each(|(hash, node)| store.index.insert(hash, node));
        }
    }
    batch.into_iter().for_each(|(hash, node)| store.index.insert(hash, node));
}

struct Marks {
    kept: SlotSet,
    /// The first slot of each kept leaf.
    leaves: SlotSet,
    /// The size of `kept`.
    count: usize,
}

impl Marks {
    fn new(slots: usize) -> Self {
        let mut marks = Self { kept: SlotSet::new(slots), leaves: SlotSet::new(slots), count: FIRST_SLOT };
        (0..FIRST_SLOT).for_each(|slot| marks.kept.insert(slot));
        marks
    }

    /// Keeps a node and all that it is made of.
    fn mark(&mut self, store: &Store, node: NodeId) {
        let slot = slot_of(node);
        if node == UNKNOWN || self.kept.contains(slot) {
            return;
        }
        let slots = if node & LEAF_BIT == 0 { 1 } else { store.leaf_slots };
        (slot..slot + slots).for_each(|slot| self.kept.insert(slot));
        self.count += slots;
        if node & LEAF_BIT != 0 {
            return self.leaves.insert(slot);
        }
        let quarters = store.quarters(node);
        quarters.iter().for_each(|&quarter| store.prefetch(quarter));
        quarters.iter().for_each(|&quarter| self.mark(store, quarter));
    }
}
