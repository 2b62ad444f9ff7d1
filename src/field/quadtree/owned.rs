//! A tree that owns its nodes.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::nodes::{EMPTY, NodeId, NodeStore, Nodes, Root, new_epoch};
use super::tree::Tree;
use crate::error::Result;

/// Leaves are 8x8, as in macrocell files.
pub(super) const LEAF_LEVEL: u32 = 3;
pub(super) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
pub(super) type Leaf = [u8; LEAF_SIDE * LEAF_SIDE];

/// Set in the number of every leaf but the empty one, so that no leaf shares a number with another node.
const LEAF_BIT: NodeId = 1 << 31;

/// Cells on the plane. They never change, and are cheap to clone.
#[derive(Clone)]
pub(crate) struct Quadtree {
    lists: Arc<Lists>,
    root: Root,
}

/// A node as a macrocell file has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node<'a> {
    /// 8x8 states, in row order.
    Leaf(&'a Leaf),
    /// The quarters NW, NE, SW and SE are numbers of earlier nodes, from 1, with 0 for an empty one.
    Inner { level: u32, quarters: [u32; 4] },
}

impl Quadtree {
    pub fn empty(background: u8) -> Self {
        Store::new(background).finish(Root::EMPTY)
    }

    pub fn tree(&self) -> Tree<'_> {
        Tree::new(&*self.lists, self.root, self.lists.background())
    }

    /// The same cells with their states renumbered, the background's too.
    pub fn mapped(&self, new_state: impl Fn(u8) -> u8) -> Self {
        let mut store = Store::new(new_state(self.lists.background()));
        // Only states that occur are asked about.
        let mut new_states = [0; 256];
        for state in self.tree().states().iter().chain([self.lists.background()]) {
            new_states[usize::from(state)] = new_state(state);
        }
        let root = self.tree().copy_to(&mut store, Some(new_states));
        store.finish(root)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.lists.leaves[..]) + size_of_val(&self.lists.inner[..])) as u64
    }

    /// Visits each distinct node that is not empty, after its quarters. The root is last.
    pub fn for_each_node(&self, mut visit: impl FnMut(Node) -> Result<()>) -> Result<()> {
        self.number(self.root.node, self.root.level, &mut FxHashMap::default(), &mut visit).map(drop)
    }

    fn number(
        &self,
        node: NodeId,
        level: u32,
        numbers: &mut FxHashMap<NodeId, u32>,
        visit: &mut dyn FnMut(Node) -> Result<()>,
    ) -> Result<u32> {
        if node == EMPTY {
            return Ok(0);
        }
        if let Some(&number) = numbers.get(&node) {
            return Ok(number);
        }
        if level == LEAF_LEVEL {
            visit(Node::Leaf(self.lists.leaf(node)))?;
        } else {
            let mut quarters = self.lists.quarters(node);
            for quarter in &mut quarters {
                *quarter = self.number(*quarter, level - 1, numbers, visit)?;
            }
            visit(Node::Inner { level, quarters })?;
        }
        let number = numbers.len() as u32 + 1;
        numbers.insert(node, number);
        Ok(number)
    }
}

impl fmt::Debug for Quadtree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Quadtree").field("bounds", &self.tree().bounds()).finish_non_exhaustive()
    }
}

impl Tree<'_> {
    /// A copy that owns its nodes. It has the positions that the tree had before any [`Self::moved`].
    pub fn to_quadtree(self) -> Quadtree {
        let mut store = Store::new(self.background);
        let root = self.copy_to(&mut store, None);
        store.finish(root)
    }
}

/// The nodes of a quadtree. The first in each list is the empty one.
struct Lists {
    leaves: Vec<Leaf>,
    inner: Vec<[NodeId; 4]>,
    epoch: u64,
}

impl Lists {
    fn background(&self) -> u8 {
        self.leaves[0][0]
    }

    fn leaf(&self, leaf: NodeId) -> &Leaf {
        &self.leaves[(leaf & !LEAF_BIT) as usize]
    }
}

impl Nodes for Lists {
    fn leaf_level(&self) -> u32 {
        LEAF_LEVEL
    }

    fn quarters(&self, node: NodeId) -> [NodeId; 4] {
        self.inner[node as usize]
    }

    fn leaf_states(&self, leaf: NodeId, states: &mut [u8]) {
        states.copy_from_slice(self.leaf(leaf));
    }

    fn epoch(&self) -> u64 {
        self.epoch
    }
}

/// The nodes of a quadtree that is being built, with the means to find equal ones.
pub(super) struct Store {
    lists: Lists,
    leaf_ids: FxHashMap<Leaf, NodeId>,
    inner_ids: FxHashMap<[NodeId; 4], NodeId>,
}

impl Store {
    pub fn new(background: u8) -> Self {
        let (leaf, inner) = ([background; _], [EMPTY; 4]);
        Self {
            lists: Lists { leaves: vec![leaf], inner: vec![inner], epoch: new_epoch() },
            leaf_ids: FxHashMap::from_iter([(leaf, EMPTY)]),
            inner_ids: FxHashMap::from_iter([(inner, EMPTY)]),
        }
    }

    pub fn background(&self) -> u8 {
        self.lists.background()
    }

    pub fn leaf(&self, leaf: NodeId) -> &Leaf {
        self.lists.leaf(leaf)
    }

    pub fn finish(mut self, root: Root) -> Quadtree {
        self.lists.leaves.shrink_to_fit();
        self.lists.inner.shrink_to_fit();
        Quadtree { lists: Arc::new(self.lists), root }
    }
}

impl Nodes for Store {
    fn leaf_level(&self) -> u32 {
        LEAF_LEVEL
    }

    fn quarters(&self, node: NodeId) -> [NodeId; 4] {
        self.lists.quarters(node)
    }

    fn leaf_states(&self, leaf: NodeId, states: &mut [u8]) {
        self.lists.leaf_states(leaf, states);
    }

    fn epoch(&self) -> u64 {
        self.lists.epoch
    }
}

impl NodeStore for Store {
    fn add_leaf(&mut self, states: &[u8]) -> NodeId {
        let leaf = Leaf::try_from(states).expect("a leaf has 64 cells");
        *self.leaf_ids.entry(leaf).or_insert_with(|| {
            self.lists.leaves.push(leaf);
            (self.lists.leaves.len() - 1) as NodeId | LEAF_BIT
        })
    }

    fn join(&mut self, quarters: [NodeId; 4]) -> NodeId {
        *self.inner_ids.entry(quarters).or_insert_with(|| {
            self.lists.inner.push(quarters);
            (self.lists.inner.len() - 1) as NodeId
        })
    }
}
