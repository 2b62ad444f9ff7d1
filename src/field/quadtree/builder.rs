//! Builds a quadtree from its nodes, in the order in which a macrocell file gives them.

use super::nodes::{EMPTY, MAX_LEVEL, MIN_LEVEL, NodeId, NodeStore, Root};
use super::owned::{LEAF_LEVEL, Leaf, Quadtree, Store};
use crate::error::Result;

/// A square that a [`Builder`] has made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    level: u32,
    content: Content,
}

#[derive(Clone, Copy, Debug)]
enum Content {
    /// The states of a square that is smaller than a leaf, in row order.
    Small([u8; 16]),
    Node(NodeId),
}

impl Square {
    /// The square of level 1 with the cells NW, NE, SW and SE.
    pub fn of_states(states: [u8; 4]) -> Self {
        let mut all = [0; 16];
        all[..4].copy_from_slice(&states);
        Self { level: 1, content: Content::Small(all) }
    }

    pub fn level(self) -> u32 {
        self.level
    }
}

pub(crate) struct Builder {
    store: Store,
}

impl Builder {
    pub fn new(background: u8) -> Self {
        Self { store: Store::new(background) }
    }

    /// The square of level 3 with these states, in row order.
    pub fn leaf(&mut self, states: &Leaf) -> Square {
        Square { level: LEAF_LEVEL, content: Content::Node(self.store.add_leaf(states)) }
    }

    /// The square with the quarters NW, NE, SW and SE. Each is of the level below, or `None` if it is empty.
    pub fn join(&mut self, level: u32, quarters: [Option<Square>; 4]) -> Square {
        assert!(quarters.iter().flatten().all(|quarter| quarter.level + 1 == level));
        if level > LEAF_LEVEL {
            let nodes = quarters.map(|quarter| match quarter {
                Some(Square { content: Content::Node(node), .. }) => node,
                _ => EMPTY,
            });
            return Square { level, content: Content::Node(self.store.join(nodes)) };
        }
        let (mut states, side) = ([self.store.background(); _], 1 << level);
        for (quarter, start) in
            quarters.into_iter().zip([0, side / 2, side / 2 * side, side / 2 * (side + 1)])
        {
            if let Some(quarter) = quarter {
                self.unpack(quarter, &mut states[start..], side);
            }
        }
        if level == LEAF_LEVEL {
            return self.leaf(&states);
        }
        Square { level, content: Content::Small(std::array::from_fn(|index| states[index])) }
    }

    /// The tree with this root, which lies where Golly puts it. Fails if a live cell is past the limit of positions.
    pub fn finish(mut self, root: Square) -> Result<Quadtree> {
        let mut root = match root.content {
            Content::Node(node) if root.level > LEAF_LEVEL => Root { node, level: root.level },
            _ => {
                const SIDE: usize = 1 << MIN_LEVEL;
                let mut states = [self.store.background(); SIDE * SIDE];
                let margin = (SIDE - (1 << root.level)) / 2;
                self.unpack(root, &mut states[margin * (SIDE + 1)..], SIDE);
                Root { node: self.store.add_square(&states, SIDE, MIN_LEVEL), level: MIN_LEVEL }
            }
        };
        while root.level < MIN_LEVEL {
            root = self.store.expand(root);
        }
        root = self.store.trim(root);
        if root.level > MAX_LEVEL { Err(Root::too_far()) } else { Ok(self.store.finish(root)) }
    }

    /// Writes a square no larger than a leaf at the start of `states`, whose rows are `stride` apart.
    fn unpack(&self, square: Square, states: &mut [u8], stride: usize) {
        let side = 1 << square.level;
        let cells = match &square.content {
            Content::Small(cells) => &cells[..side * side],
            Content::Node(leaf) => self.store.leaf(*leaf),
        };
        for (row, source) in states.chunks_mut(stride).zip(cells.chunks(side)) {
            row[..side].copy_from_slice(source);
        }
    }
}
