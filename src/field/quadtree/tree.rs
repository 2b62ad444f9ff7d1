//! A borrowed view of a tree, and the ways to walk it.

use rustc_hash::FxHashMap;

use super::nodes::{CENTRE, Copier, EMPTY, MAX_LEAF_CELLS, NodeId, NodeStore, Nodes, Root};
use super::sides::{Corner, Sides, quarter_corners};
use crate::field::{Area, Patch, Size};

/// Cells on the plane, read from whichever store holds them.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub(super) nodes: &'a dyn Nodes,
    pub(super) root: Root,
    pub(super) background: u8,
    centre: (i64, i64),
}

impl<'a> Tree<'a> {
    pub fn new(nodes: &'a dyn Nodes, root: Root, background: u8) -> Self {
        Self { nodes, root, background, centre: CENTRE }
    }

    /// The state of every cell that is not live.
    pub fn background(self) -> u8 {
        self.background
    }

    pub fn is_empty(self) -> bool {
        self.root.node == EMPTY
    }

    /// A view in which every cell's position is greater by `(dx, dy)`.
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { centre: (self.centre.0.saturating_add(dx), self.centre.1.saturating_add(dy)), ..self }
    }

    /// The cell south-east of the root's centre. At every level but the root's, a node has its top left there.
    pub fn centre(self) -> (i64, i64) {
        self.centre
    }

    /// The column and row of the block of `2^scale` cells that holds a position. Block (0, 0) starts at the centre.
    pub fn block_at(self, scale: u32, x: i64, y: i64) -> (i64, i64) {
        let block = |at: i64, centre: i64| ((i128::from(at) - i128::from(centre)) >> scale) as i64;
        (block(x, self.centre.0), block(y, self.centre.1))
    }

    /// The cells of the rectangle with its top left at `(x, y)`.
    pub fn read(self, x: i64, y: i64, size: Size) -> Patch {
        let mut patch = Patch::filled(size, self.background);
        let window = Sides::from(Area { x, y, width: size.width.into(), height: size.height.into() });
        let level = self.nodes.leaf_level();
        let leaf = &mut [0; MAX_LEAF_CELLS][..1 << (2 * level)];
        self.for_each_square(window, level, &mut |node, (left, top), shown| {
            self.nodes.leaf_states(node, leaf);
            let width = (shown.right - shown.left) as usize;
            for y in shown.top..shown.bottom {
                let from = (((y - top) << level) + shown.left - left) as usize;
                let to =
                    (y - window.top) as usize * size.width as usize + (shown.left - window.left) as usize;
                patch.states_mut()[to..][..width].copy_from_slice(&leaf[from..][..width]);
            }
        });
        patch
    }

    /// Builds the same cells in another store, where they are not moved. `new_states` may renumber them.
    pub fn copy_to(self, store: &mut impl NodeStore, new_states: Option<[u8; 256]>) -> Root {
        let (from, background) = (self.nodes, self.background);
        let mut copier = Copier { from, background, to: store, new_states, copies: FxHashMap::default() };
        let node = copier.copy(self.root.node, self.root.level);
        store.trim(Root { node, ..self.root })
    }

    pub(super) fn corner(self) -> Corner {
        let half = 1 << (self.root.level - 1);
        (i128::from(self.centre.0) - half, i128::from(self.centre.1) - half)
    }

    /// Visits each node of a level that is not empty and meets `window`, with its corner and its part within the
    /// window. The level is no lower than the leaves', and no higher than the root's.
    pub(super) fn for_each_square(
        self,
        window: Sides,
        level: u32,
        visit: &mut dyn FnMut(NodeId, Corner, Sides),
    ) {
        let mut pending = vec![(self.root.node, self.root.level, self.corner())];
        while let Some((node, node_level, corner)) = pending.pop() {
            match Sides::square(corner, node_level).intersection(window) {
                Some(shown) if node != EMPTY && node_level == level => visit(node, corner, shown),
                Some(_) if node != EMPTY => {
                    let parts =
                        self.nodes.quarters(node).into_iter().zip(quarter_corners(corner, node_level));
                    pending.extend(parts.map(|(quarter, corner)| (quarter, node_level - 1, corner)));
                }
                _ => {}
            }
        }
    }

    /// Works out a summary of a node from the leaves up. Each distinct node is visited once, and kept in `known`.
    pub(super) fn summarise<S: Summary>(
        self,
        summary: &S,
        known: &mut FxHashMap<NodeId, S::Value>,
        node: NodeId,
        level: u32,
    ) -> S::Value {
        if node == EMPTY {
            return summary.of_empty();
        }
        if let Some(&value) = known.get(&node) {
            return value;
        }
        let value = if level == self.nodes.leaf_level() {
            let states = &mut [0; MAX_LEAF_CELLS][..1 << (2 * level)];
            self.nodes.leaf_states(node, states);
            summary.of_leaf(states, level)
        } else {
            let quarters = self.nodes.quarters(node);
            summary.of_quarters(
                quarters.map(|quarter| self.summarise(summary, known, quarter, level - 1)),
                level,
            )
        };
        known.insert(node, value);
        value
    }
}

/// Something that can be said of a square, given the same of its quarters.
pub(super) trait Summary {
    type Value: Copy;

    fn of_empty(&self) -> Self::Value;

    fn of_leaf(&self, states: &[u8], level: u32) -> Self::Value;

    fn of_quarters(&self, quarters: [Self::Value; 4], level: u32) -> Self::Value;
}
