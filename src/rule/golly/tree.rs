//! `@TREE`: a rule given as a decision tree with shared nodes.

use super::section::{Section, state_count};
use crate::error::{Result, quoted};
use crate::field::StateSet;
use crate::rule::table::{Answer, Branch, Diagram, DiagramBuilder, Neighbourhood};

/// The most branches in all nodes together. The largest tree that Golly ships has some twenty thousand.
pub(super) const MAX_ENTRIES: usize = 1 << 22;

/// The slots that a tree of eight neighbours reads, from its root: NW NE SW SE N W E S C. One of four
/// neighbours reads the last five.
pub(super) const ORDER: [u8; 9] = [7, 1, 5, 3, 0, 6, 2, 4, 8];

#[derive(Debug)]
pub(super) struct Tree {
    pub states: usize,
    /// The root is last.
    nodes: Vec<Node>,
}

#[derive(Debug)]
struct Node {
    line: usize,
    depth: usize,
    /// For each state, the index of a node whose depth is one less. At depth 1 it is the cell's next state instead.
    children: Vec<u32>,
}

impl Node {
    fn slot(&self) -> u8 {
        ORDER[ORDER.len() - self.depth]
    }

    fn child(&self, cells: &Neighbourhood) -> u32 {
        self.children[usize::from(cells[usize::from(self.slot())])]
    }
}

impl Tree {
    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        self.last_node(cells).child(cells) as u8
    }

    pub fn explain(&self, cells: &Neighbourhood) -> String {
        let node = self.last_node(cells);
        format!("the tree leads to the node on line {}, which gives {}", node.line, node.child(cells))
    }

    /// The slots on which some node's choice depends.
    pub fn slots_read(&self) -> Vec<u8> {
        let choosing =
            self.nodes.iter().filter(|node| node.children.iter().any(|&child| child != node.children[0]));
        choosing.map(Node::slot).collect::<StateSet>().iter().collect()
    }

    fn last_node(&self, cells: &Neighbourhood) -> &Node {
        let mut node = &self.nodes[self.nodes.len() - 1];
        while node.depth > 1 {
            node = &self.nodes[node.child(cells) as usize];
        }
        node
    }

    pub fn diagram(&self) -> Diagram {
        let mut builder = DiagramBuilder::default();
        let root = self.branch(self.nodes.len() - 1, &mut builder, &mut vec![None; self.nodes.len()]);
        builder.finish(root)
    }

    fn branch(&self, index: usize, builder: &mut DiagramBuilder, built: &mut [Option<Branch>]) -> Branch {
        if let Some(branch) = built[index] {
            return branch;
        }
        let node = &self.nodes[index];
        let branches = node.children.iter().map(|&child| match node.depth {
            1 => Branch::Leaf(Answer::state(child as u8)),
            _ => self.branch(child as usize, builder, built),
        });
        let branches = branches.collect();
        *built[index].insert(builder.node(node.slot(), branches))
    }
}

#[derive(Default)]
struct Parser {
    states: Option<usize>,
    neighbours: Option<usize>,
    promised_nodes: Option<usize>,
    nodes: Vec<Node>,
}

pub(super) fn parse(section: Section) -> Result<Tree> {
    let mut parser = Parser::default();
    for (line, text) in section.lines() {
        match text.split_once('=') {
            Some((key, value)) => parser.setting(key.trim(), value.trim()),
            None => parser.node(line, text),
        }
        .map_err(|cause| section.error(line, cause))?;
    }
    let Parser { states, neighbours, promised_nodes, nodes } = parser;
    let (Some(states), Some(neighbours), Some(root)) = (states, neighbours, nodes.last()) else {
        return Err(section.error(section.line, "the tree has no nodes"));
    };
    if let Some(promised) = promised_nodes.filter(|&promised| promised != nodes.len()) {
        return Err(
            section.error(root.line, format!("num_nodes is {promised}, but the tree has {}", nodes.len()))
        );
    }
    if root.depth != neighbours + 1 {
        return Err(section.error(root.line, format!("the last node must have depth {}", neighbours + 1)));
    }
    Ok(Tree { states, nodes })
}

impl Parser {
    fn setting(&mut self, key: &str, value: &str) -> Result<(), String> {
        if !self.nodes.is_empty() {
            return Err("settings come before the first node".into());
        }
        match (key.to_ascii_lowercase().as_str(), value.parse()) {
            ("num_states", _) => self.states = Some(state_count(value)?),
            ("num_neighbors", Ok(count @ (4 | 8))) => self.neighbours = Some(count),
            ("num_neighbors", _) => return Err(format!("num_neighbors is 4 or 8, not {}", quoted(value))),
            ("num_nodes", Ok(count)) if count <= MAX_ENTRIES / 2 => self.promised_nodes = Some(count),
            ("num_nodes", _) => {
                return Err(format!("num_nodes is a number up to the limit of {}", MAX_ENTRIES / 2));
            }
            _ => return Err(format!("{} is no setting of a tree", quoted(key))),
        }
        Ok(())
    }

    fn node(&mut self, line: usize, text: &str) -> Result<(), String> {
        let (Some(states), Some(neighbours)) = (self.states, self.neighbours) else {
            return Err("num_states and num_neighbors come before the first node".into());
        };
        if (self.nodes.len() + 1) * states > MAX_ENTRIES {
            return Err(format!("the tree is past the limit of {MAX_ENTRIES} branches"));
        }
        let number =
            |word: &str| word.parse().map_err(|_| format!("{} is no depth, node or state", quoted(word)));
        let mut children: Vec<u32> =
            text.split_whitespace().take(states + 2).map(number).collect::<Result<_, _>>()?;
        if children.len() != states + 1 {
            return Err(format!("a node is its depth, then {states} numbers"));
        }
        let depth = children.remove(0) as usize;
        if !(1..=neighbours + 1).contains(&depth) {
            return Err(format!("a node's depth is from 1 to {}, not {depth}", neighbours + 1));
        }
        for &child in &children {
            if depth == 1 && child as usize >= states {
                return Err(format!("the rule has no state {child}"));
            }
            if depth > 1 && self.nodes.get(child as usize).is_none_or(|node| node.depth != depth - 1) {
                return Err(format!("{child} is not an earlier node of depth {}", depth - 1));
            }
        }
        self.nodes.push(Node { line, depth, children });
        Ok(())
    }
}
