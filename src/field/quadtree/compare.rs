//! Compares two trees whose nodes need not line up, at a cost that follows their distinct nodes.

use rustc_hash::FxHashSet;

use super::nodes::{EMPTY, NodeId};
use super::owned::{LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree};
use super::sides::{Corner, Sides, quarter_corners};
use super::tree::Tree;
use crate::field::Point;

impl Quadtree {
    /// Whether `other` has the same cells, each moved by `shift`. Both have the same background.
    pub fn equals_moved(&self, other: &Self, shift: Point) -> bool {
        let (one, other) = (self.tree(), other.tree().moved(-shift.x, -shift.y));
        // With equal populations, it is enough that each live cell of one is found in the other.
        if (one.bounds(), one.population()) != (other.bounds(), other.population()) {
            return false;
        }
        let Some(bounds) = one.bounds() else { return true };
        // The cells fit within either root, so they meet only a few nodes of this level.
        let level = one.root.level.min(other.root.level) - 1;
        let (ours, theirs) = (one.corner(), other.corner());
        let offset = (ours.0 - theirs.0, ours.1 - theirs.1);
        let (mut search, mut is_found) = (Search { one, other, offset, found: FxHashSet::default() }, true);
        one.for_each_square(bounds.into(), level, &mut |node, (left, top), _| {
            let within = |offset: i128| offset & ((1 << level) - 1);
            let corners = quarter_corners((left - within(offset.0), top - within(offset.1)), level + 1);
            is_found = is_found && search.finds(node, corners.map(|at| other.node_at(at, level)), level);
        });
        is_found
    }
}

impl Tree<'_> {
    /// The node of this level that has its top left at `corner`.
    fn node_at(self, corner: Corner, level: u32) -> NodeId {
        let mut found = EMPTY;
        self.for_each_square(Sides::square(corner, level), level, &mut |node, _, _| found = node);
        found
    }
}

/// A node of one tree lies on a block of 2x2 nodes of the other, and in the same way for all nodes of a level. So each
/// pair of a node and a block is compared only once.
struct Search<'a> {
    one: Tree<'a>,
    other: Tree<'a>,
    /// Modulo the side of a node, how far its top left lies from that of its block.
    offset: Corner,
    found: FxHashSet<(NodeId, [NodeId; 4])>,
}

impl Search<'_> {
    /// Whether each live cell of the node has the same state in the block.
    fn finds(&mut self, node: NodeId, block: [NodeId; 4], level: u32) -> bool {
        // A pair that differs ends the search, so any pair that comes up again was equal.
        if node == EMPTY || !self.found.insert((node, block)) {
            return true;
        }
        if level == LEAF_LEVEL {
            return self.finds_leaf(node, block);
        }
        let parts = block.map(|node| self.other.nodes.quarters(node));
        let part = |x: usize, y: usize| parts[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        let [left, top] = [self.offset.0, self.offset.1].map(|offset| (offset >> (level - 1) & 1) as usize);
        (0..).zip(self.one.nodes.quarters(node)).all(|(index, quarter): (usize, _)| {
            let (x, y) = (left + index % 2, top + index / 2);
            self.finds(quarter, [part(x, y), part(x + 1, y), part(x, y + 1), part(x + 1, y + 1)], level - 1)
        })
    }

    fn finds_leaf(&self, leaf: NodeId, block: [NodeId; 4]) -> bool {
        let states = |tree: Tree, leaf| {
            let mut states: Leaf = [0; _];
            tree.nodes.leaf_states(leaf, &mut states);
            states
        };
        let block = block.map(|leaf| states(self.other, leaf));
        let [left, top] = [self.offset.0, self.offset.1].map(|offset| offset as usize % LEAF_SIDE);
        states(self.one, leaf).into_iter().enumerate().all(|(index, state)| {
            let (x, y) = (left + index % LEAF_SIDE, top + index / LEAF_SIDE);
            let leaf = &block[y / LEAF_SIDE * 2 + x / LEAF_SIDE];
            state == self.one.background || state == leaf[y % LEAF_SIDE * LEAF_SIDE + x % LEAF_SIDE]
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::Canvas;
    use super::*;

    proptest! {
        #[test]
        fn trees_are_equal_just_when_their_cells_are(
            cells in prop::collection::btree_map((-40..40i64, -40..40i64), 1..3u8, 1..60),
            [x, y, dx, dy] in prop::array::uniform4(prop_oneof![-70..70i64, -(1i64 << 60)..1 << 60]),
            changed: prop::sample::Index,
        ) {
            let tree = |dx: i64, dy: i64, changed: Option<usize>| {
                let mut canvas = Canvas::new(0);
                for (index, (&(across, down), &state)) in cells.iter().enumerate() {
                    let state = if changed == Some(index) { 3 - state } else { state };
                    canvas.run(x + across + dx, y + down + dy, 1, state).unwrap();
                }
                canvas.finish()
            };
            let (first, shift) = (tree(0, 0, None), Point::new(dx, dy));
            prop_assert!(first.equals_moved(&tree(dx, dy, None), shift));
            prop_assert!(!first.equals_moved(&tree(dx + 1, dy, None), shift));
            prop_assert!(!first.equals_moved(&tree(dx, dy, Some(changed.index(cells.len()))), shift));
        }
    }
}
