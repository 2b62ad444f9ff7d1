//! What any store of nodes offers, and the ways to build a tree in one.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::error::Error;

/// A node's number in its store. Within one store, equal squares have equal numbers.
pub(crate) type NodeId = u32;

/// The square of nothing but background, at every level. Its quarters are empty too.
pub(crate) const EMPTY: NodeId = 0;

/// The largest root. It reaches 2^62 cells from the centre, so any two positions differ by less than 2^64.
pub(crate) const MAX_LEVEL: u32 = 63;

/// No store has larger leaves.
pub(super) const MAX_LEAF_LEVEL: u32 = 4;
pub(crate) const MAX_LEAF_CELLS: usize = 1 << (2 * MAX_LEAF_LEVEL);

/// The smallest root, which is a leaf in no store.
pub(super) const MIN_LEVEL: u32 = MAX_LEAF_LEVEL + 1;

/// The position of the cell south-east of every root's centre.
pub(super) const CENTRE: (i64, i64) = (0, 1);

/// The top of a tree. It is centred on [`CENTRE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Root {
    pub node: NodeId,
    pub level: u32,
}

impl Root {
    pub const EMPTY: Self = Self { node: EMPTY, level: MIN_LEVEL };

    /// The level of the smallest root that holds a position. It may be past [`MAX_LEVEL`].
    pub fn level_for(x: i64, y: i64) -> u32 {
        let bits = |at: i128| i128::BITS - (if at < 0 { !at } else { at }).leading_zeros();
        let (x, y) = (i128::from(x) - i128::from(CENTRE.0), i128::from(y) - i128::from(CENTRE.1));
        (bits(x).max(bits(y)) + 1).max(MIN_LEVEL)
    }

    /// A position within this root, counted from its top left.
    pub fn offset_of(self, x: i64, y: i64) -> (u64, u64) {
        let offset = |at: i64, centre: i64| ((at - centre) as u64).wrapping_add(1 << (self.level - 1));
        (offset(x, CENTRE.0), offset(y, CENTRE.1))
    }

    /// The error for cells that no root can hold.
    pub fn too_far() -> Error {
        Error::input(format!("cells lie past the limit of positions, 2^{} from the centre", MAX_LEVEL - 1))
    }
}

/// A number that no store has had yet, for [`Nodes::epoch`].
pub(crate) fn new_epoch() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Nodes that can be read.
pub(crate) trait Nodes: Sync {
    /// The level of the nodes that hold cells rather than quarters. It is from 2 to 4.
    fn leaf_level(&self) -> u32;

    /// The quarters NW, NE, SW and SE of a node that is no leaf.
    fn quarters(&self, node: NodeId) -> [NodeId; 4];

    /// Fills `states`, which has just the room, with a leaf's cells in row order.
    fn leaf_states(&self, leaf: NodeId, states: &mut [u8]);

    /// While this stays the same, each number keeps its meaning, so what is known of a node may be cached.
    fn epoch(&self) -> u64;
}

/// Nodes that can be added to.
pub(crate) trait NodeStore: Nodes {
    /// The leaf with these cells, in row order.
    fn add_leaf(&mut self, states: &[u8]) -> NodeId;

    /// The node with these quarters, which are of one level.
    fn join(&mut self, quarters: [NodeId; 4]) -> NodeId;

    /// The node for a square at the start of `states`, whose rows are `stride` apart.
    fn add_square(&mut self, states: &[u8], stride: usize, level: u32) -> NodeId {
        let side = 1 << level;
        if level > self.leaf_level() {
            let starts = [0, side / 2, side / 2 * stride, side / 2 * (stride + 1)];
            let quarters = starts.map(|start| self.add_square(&states[start..], stride, level - 1));
            return self.join(quarters);
        }
        let mut leaf = [0; MAX_LEAF_CELLS];
        for (row, source) in leaf.chunks_mut(side).zip(states.chunks(stride)).take(side) {
            row.copy_from_slice(&source[..side]);
        }
        self.add_leaf(&leaf[..side * side])
    }

    /// The same cells under a root of twice the side.
    fn expand(&mut self, root: Root) -> Root {
        let quarters = self.quarters(root.node);
        let padded = std::array::from_fn(|index| {
            let mut parts = [EMPTY; 4];
            parts[3 - index] = quarters[index];
            self.join(parts)
        });
        Root { node: self.join(padded), level: root.level + 1 }
    }

    /// The same cells under the smallest root that holds them.
    fn trim(&mut self, mut root: Root) -> Root {
        while root.level > MIN_LEVEL {
            let parts = self.quarters(root.node).map(|quarter| self.quarters(quarter));
            let is_rim_empty =
                (0..4).all(|quarter| (0..4).all(|part| part == 3 - quarter || parts[quarter][part] == EMPTY));
            if !is_rim_empty {
                break;
            }
            let centre = std::array::from_fn(|quarter| parts[quarter][3 - quarter]);
            root = Root { node: self.join(centre), level: root.level - 1 };
        }
        root
    }
}

/// Writes a node's cells at the start of `states`, whose rows are `stride` apart. Empty parts are left as they are.
fn unpack(nodes: &dyn Nodes, node: NodeId, level: u32, states: &mut [u8], stride: usize) {
    let side = 1 << level;
    if node == EMPTY {
        return;
    }
    if level > nodes.leaf_level() {
        let starts = [0, side / 2, side / 2 * stride, side / 2 * (stride + 1)];
        for (quarter, start) in nodes.quarters(node).into_iter().zip(starts) {
            unpack(nodes, quarter, level - 1, &mut states[start..], stride);
        }
    } else {
        let leaf = &mut [0; MAX_LEAF_CELLS][..side * side];
        nodes.leaf_states(node, leaf);
        for (row, source) in states.chunks_mut(stride).zip(leaf.chunks(side)) {
            row[..side].copy_from_slice(source);
        }
    }
}

/// Copies trees from one store to another, whose leaves may be of another size. Each distinct node is visited once.
pub(super) struct Copier<'a, S> {
    pub from: &'a dyn Nodes,
    pub background: u8,
    pub to: &'a mut S,
    /// What each state becomes, if it changes. The background must become the background of `to`.
    pub new_states: Option<[u8; 256]>,
    pub copies: FxHashMap<NodeId, NodeId>,
}

impl<S: NodeStore> Copier<'_, S> {
    pub fn copy(&mut self, node: NodeId, level: u32) -> NodeId {
        if node == EMPTY {
            return EMPTY;
        }
        if let Some(&copy) = self.copies.get(&node) {
            return copy;
        }
        let copy = if level > self.from.leaf_level().max(self.to.leaf_level()) {
            let quarters = self.from.quarters(node).map(|quarter| self.copy(quarter, level - 1));
            self.to.join(quarters)
        } else {
            let states = &mut [self.background; MAX_LEAF_CELLS][..1 << (2 * level)];
            unpack(self.from, node, level, states, 1 << level);
            if let Some(new_states) = &self.new_states {
                states.iter_mut().for_each(|state| *state = new_states[usize::from(*state)]);
            }
            self.to.add_square(states, 1 << level, level)
        };
        self.copies.insert(node, copy);
        copy
    }
}
