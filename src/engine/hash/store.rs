//! The nodes that HashLife has met, each kept once, with what is known of its future.

use bytemuck::{Pod, Zeroable};

use super::index::{Index, Vacancy, hash_words};
use super::leaves::{Layer, Leaves, MAX_LEAF_SLOTS, Slot};
use super::pages::Pages;
use super::slot_set::SlotSet;
use crate::field::quadtree::{EMPTY, NodeId, NodeStore, Nodes, new_epoch};

/// Set in the number of every leaf but the empty one. The other bits are the index of the node's first slot.
pub(super) const LEAF_BIT: NodeId = 1 << 31;

/// In place of a result that has not been computed.
pub(super) const UNKNOWN: NodeId = NodeId::MAX;

/// What a slot costs: itself, and one and a half entries of the index.
pub(super) const BYTES_PER_SLOT: u64 = size_of::<Slot>() as u64 + 12;

/// The slots before this one are zero for ever. They are the empty node, whose results are empty, and the empty leaf.
pub(super) const FIRST_SLOT: usize = MAX_LEAF_SLOTS;

/// The limit can be passed by this many slots without making the store grow.
const SPARE_SLOTS: usize = 1 << 14;

/// The store grows by this many slots between two looks at the free memory.
const SLOTS_PER_PROBE: usize = 1 << 21;

/// A node that is no leaf. A *result* is its centre, half its side across, after some steps.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Inner {
    pub quarters: [NodeId; 4],
    /// The result after as many steps as the node decides, which is a quarter of its side.
    pub full: NodeId,
    /// The result after `partial_steps`, which are fewer. A jump asks one such number of all the nodes of a level,
    /// so one is enough to keep, and a change of speed never costs the full results.
    pub partial: NodeId,
    pub partial_steps: u64,
}

pub(super) struct Store {
    /// Nodes and leaves, in the order in which they were made.
    pub slots: Pages<Slot>,
    pub len: usize,
    /// The number of slots that the memory budget allows. Those who add nodes look at it now and then.
    pub limit: usize,
    /// The length at which to ask the system again how much memory is free.
    next_probe: usize,
    /// The nodes whose results have been looked up since the last collection.
    pub reused: SlotSet,
    pub index: Index,
    pub leaves: Box<dyn Leaves>,
    pub leaf_level: u32,
    pub leaf_slots: usize,
    pub epoch: u64,
}

impl Store {
    pub fn new(leaves: Box<dyn Leaves>, budget: u64) -> Self {
        let limit = (budget / BYTES_PER_SLOT).min(u64::from(LEAF_BIT / 2)) as usize;
        Self {
            slots: Pages::zeroed(SPARE_SLOTS),
            len: FIRST_SLOT,
            limit,
            next_probe: SLOTS_PER_PROBE,
            reused: SlotSet::new(SPARE_SLOTS),
            index: Index::new(1 << 12),
            leaf_level: leaves.level(),
            leaf_slots: leaves.slots(),
            leaves,
            epoch: new_epoch(),
        }
    }

    /// Whether it is time to collect garbage. If other programs have taken the memory that the budget counted on, the
    /// limit is lowered, since going on would get one of them killed.
    pub fn is_full(&mut self) -> bool {
        if self.len >= self.next_probe {
            self.next_probe = self.len + SLOTS_PER_PROBE;
            let room = crate::platform::free_bytes().map_or(u64::MAX, |free| free / 2 / BYTES_PER_SLOT);
            self.limit = room.saturating_add(self.len as u64).min(self.limit as u64) as usize;
        }
        self.len > self.limit
    }

    #[inline(always)]
    pub fn inner(&self, node: NodeId) -> &Inner {
        bytemuck::cast_ref(&self.slots[node as usize])
    }

    #[inline(always)]
    pub fn inner_mut(&mut self, node: NodeId) -> &mut Inner {
        bytemuck::cast_mut(&mut self.slots[node as usize])
    }

    #[inline(always)]
    pub fn leaf(&self, leaf: NodeId) -> &[Slot] {
        &self.slots[slot_of(leaf)..][..self.leaf_slots]
    }

    /// Writes the centre of four leaves after some steps.
    #[inline(always)]
    pub fn step_leaves(&mut self, [nw, ne, sw, se]: [NodeId; 4], steps: u32, centre: &mut [Slot]) {
        let leaf = |leaf| &self.slots[slot_of(leaf)..][..self.leaf_slots];
        self.leaves.step([leaf(nw), leaf(ne), leaf(sw), leaf(se)], steps, centre);
    }

    #[inline(always)]
    pub fn prefetch(&self, node: NodeId) {
        self.slots.prefetch(slot_of(node));
    }

    /// Starts to fetch the node that a search for this hash is likely to find.
    #[inline(always)]
    pub fn prefetch_match(&self, hash: u32) {
        self.prefetch(self.index.guess(hash));
    }

    /// Joins several sets of quarters. A search reads the index and then a node, and both are asked for in advance.
    pub fn join_all(&mut self, sets: &[[NodeId; 4]], nodes: &mut [NodeId]) {
        // Until the last round, each node's place holds its hash.
        for (hash, &quarters) in nodes.iter_mut().zip(sets) {
            *hash = hash_quarters(quarters);
            self.index.prefetch(*hash);
        }
        nodes.iter().for_each(|&hash| self.prefetch_match(hash));
        for (node, &quarters) in nodes.iter_mut().zip(sets) {
            *node = self.join_hashed(quarters, *node);
        }
    }

    #[inline(always)]
    fn join_hashed(&mut self, quarters: [NodeId; 4], hash: u32) -> NodeId {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        match self.index.find(hash, |node| node & LEAF_BIT == 0 && self.inner(node).quarters == quarters) {
            Ok(node) => node,
            Err(vacancy) => {
                let inner = Inner { quarters, full: UNKNOWN, partial: UNKNOWN, partial_steps: 0 };
                self.add(&[bytemuck::cast(inner)], 0, vacancy, hash)
            }
        }
    }

    /// The leaf with these packed cells.
    #[inline(always)]
    pub fn intern_leaf(&mut self, cells: &[Slot]) -> NodeId {
        self.intern_hashed_leaf(cells, hash_leaf(cells))
    }

    #[inline(always)]
    pub fn intern_hashed_leaf(&mut self, cells: &[Slot], hash: u32) -> NodeId {
        if cells.iter().all(|slot| *slot == [0; 4]) {
            return EMPTY;
        }
        let is_equal = |leaf| leaf & LEAF_BIT != 0 && self.leaf(leaf).iter().zip(cells).all(|(a, b)| a == b);
        self.index.find(hash, is_equal).unwrap_or_else(|vacancy| self.add(cells, LEAF_BIT, vacancy, hash))
    }

    #[inline(always)]
    fn add(&mut self, contents: &[Slot], kind: NodeId, vacancy: Vacancy, hash: u32) -> NodeId {
        let node = self.len as NodeId | kind;
        for &slot in contents {
            self.slots[self.len] = slot;
            self.len += 1;
        }
        self.index.fill(vacancy, hash, node);
        if self.len + MAX_LEAF_SLOTS > self.slots.len() || self.index.len() * 3 > self.index.capacity() * 2 {
            self.grow();
        }
        node
    }

    #[cold]
    fn grow(&mut self) {
        let most = self.limit + SPARE_SLOTS;
        if self.len + MAX_LEAF_SLOTS > self.slots.len() {
            let mut slots = Pages::zeroed(next_size(self.slots.len(), most, 16));
            slots[..self.len].copy_from_slice(&self.slots[..self.len]);
            self.reused.grow(slots.len());
            self.slots = slots;
        } else {
            self.index.grow(next_size(self.index.capacity(), most.div_ceil(2) * 3, 4));
        }
    }

    /// One layer of the cells, as nodes that can be read.
    pub fn layer(&self, layer: Layer) -> LayerNodes<'_> {
        LayerNodes { store: self, layer }
    }
}

/// The next size of a table that grows by `factor` towards `most`. The sizes are counted back from there, so that
/// the old table is small beside the new one while both exist. Only an edit or a large start goes past `most`.
fn next_size(size: usize, most: usize, factor: usize) -> usize {
    let sizes = std::iter::successors(Some(most), |size| Some(size / factor));
    sizes.take_while(|&next| next > size).last().unwrap_or(2 * size)
}

#[inline(always)]
pub(super) fn slot_of(node: NodeId) -> usize {
    (node & !LEAF_BIT) as usize
}

#[inline(always)]
pub(super) fn hash_quarters([nw, ne, sw, se]: [NodeId; 4]) -> u32 {
    hash_words(&[u64::from(nw) | u64::from(ne) << 32, u64::from(sw) | u64::from(se) << 32])
}

#[inline(always)]
pub(super) fn hash_leaf(cells: &[Slot]) -> u32 {
    hash_words(cells.as_flattened())
}

impl Nodes for Store {
    fn leaf_level(&self) -> u32 {
        self.leaf_level
    }

    #[inline(always)]
    fn quarters(&self, node: NodeId) -> [NodeId; 4] {
        self.inner(node).quarters
    }

    fn leaf_states(&self, leaf: NodeId, states: &mut [u8]) {
        self.leaves.unpack(self.leaf(leaf), Layer::States, states);
    }

    fn epoch(&self) -> u64 {
        self.epoch
    }
}

impl NodeStore for Store {
    fn add_leaf(&mut self, states: &[u8]) -> NodeId {
        let cells = &mut [[0; 4]; MAX_LEAF_SLOTS][..self.leaf_slots];
        self.leaves.pack(states, &[], cells);
        self.intern_leaf(cells)
    }

    #[inline(always)]
    fn join(&mut self, quarters: [NodeId; 4]) -> NodeId {
        self.join_hashed(quarters, hash_quarters(quarters))
    }
}

/// The store's nodes, with one layer of their cells in place of the states. A node that is not empty may have nothing
/// in that layer, and two nodes may have the same.
pub(super) struct LayerNodes<'a> {
    store: &'a Store,
    layer: Layer,
}

impl Nodes for LayerNodes<'_> {
    fn leaf_level(&self) -> u32 {
        self.store.leaf_level
    }

    fn quarters(&self, node: NodeId) -> [NodeId; 4] {
        self.store.quarters(node)
    }

    fn leaf_states(&self, leaf: NodeId, states: &mut [u8]) {
        self.store.leaves.unpack(self.store.leaf(leaf), self.layer, states);
    }

    /// Nothing of a layer is cached.
    fn epoch(&self) -> u64 {
        new_epoch()
    }
}
