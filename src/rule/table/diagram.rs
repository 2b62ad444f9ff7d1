//! Decision diagrams: a lookup table with its equal parts shared.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Answer, Neighbourhood};
use crate::field::Encoding;

/// Where a decision leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Branch {
    Leaf(Answer),
    /// An index into [`Diagram::nodes`].
    Node(u32),
}

/// A decision on the state in one slot of the neighbourhood.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub slot: u8,
    /// Where each state leads.
    pub branches: Box<[Branch]>,
}

/// An ordered decision diagram. Every path reads the slots in the same order, and skips those that make no difference.
#[derive(Clone, Debug)]
pub(crate) struct Diagram {
    /// Each node comes after all the nodes that it leads to.
    pub nodes: Vec<Node>,
    pub root: Branch,
}

impl Diagram {
    pub fn answer(&self, cells: &Neighbourhood) -> Answer {
        let mut branch = self.root;
        loop {
            match branch {
                Branch::Leaf(answer) => return answer,
                Branch::Node(index) => {
                    let node = &self.nodes[index as usize];
                    branch = node.branches[usize::from(cells[usize::from(node.slot)])];
                }
            }
        }
    }

    /// The answer at every leaf. An answer can come more than once.
    pub fn answers(&self) -> impl Iterator<Item = Answer> {
        let branches = self.nodes.iter().flat_map(|node| &node.branches).chain([&self.root]);
        branches.filter_map(|branch| match branch {
            Branch::Leaf(answer) => Some(*answer),
            Branch::Node(_) => None,
        })
    }

    pub fn can_defer(&self) -> bool {
        self.answers().any(|answer| answer == Answer::Defer)
    }

    /// The same rule over an encoding's codes. Nodes that only other states could reach are left out.
    pub fn encoded(&self, encoding: &Encoding) -> Self {
        let mut builder = DiagramBuilder::default();
        let root = self.encode(self.root, encoding, &mut builder, &mut vec![None; self.nodes.len()]);
        builder.finish(root)
    }

    fn encode(
        &self,
        branch: Branch,
        encoding: &Encoding,
        builder: &mut DiagramBuilder,
        done: &mut [Option<Branch>],
    ) -> Branch {
        let index = match branch {
            Branch::Leaf(answer) => return Branch::Leaf(answer.encoded(encoding)),
            Branch::Node(index) => index as usize,
        };
        done[index].unwrap_or_else(|| {
            let node = &self.nodes[index];
            let states = encoding.states.iter();
            let branches = states
                .map(|&state| self.encode(node.branches[usize::from(state)], encoding, builder, done))
                .collect();
            *done[index].insert(builder.node(node.slot, branches))
        })
    }

    /// The number of branches in all nodes. Each takes one word on the GPU.
    pub fn entries(&self) -> usize {
        self.nodes.iter().map(|node| node.branches.len()).sum()
    }
}

/// How much more work a compiler may do. It counts work, not time, so that every machine gets the same table.
#[derive(Debug)]
pub(crate) struct Budget(pub usize);

impl Budget {
    /// `None` once the budget is used up.
    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.0 = self.0.checked_sub(work)?;
        Some(())
    }
}

/// Builds a diagram from the leaves up, and shares equal nodes.
#[derive(Default)]
pub(crate) struct DiagramBuilder {
    indices: FxHashMap<Node, u32>,
}

impl DiagramBuilder {
    pub fn node(&mut self, slot: u8, branches: Box<[Branch]>) -> Branch {
        if branches.iter().all(|&branch| branch == branches[0]) {
            return branches[0];
        }
        let next = self.indices.len() as u32;
        Branch::Node(*self.indices.entry(Node { slot, branches }).or_insert(next))
    }

    pub fn finish(self, root: Branch) -> Diagram {
        let mut nodes: Vec<_> = self.indices.into_iter().collect();
        nodes.sort_unstable_by_key(|&(_, index)| index);
        Diagram { nodes: nodes.into_iter().map(|(node, _)| node).collect(), root }
    }
}
