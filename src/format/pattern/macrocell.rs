//! Reads macrocell files: a quadtree with its equal squares shared. The tree is never expanded as a whole.

use std::ops::Range;

use super::{
    Cells, Head, MAX_OFFSET, Pattern, Run, checked_size, generation, in_file, is_numbers, rule_tag, tagged,
};
use crate::error::{Fault, Result, quoted};
use crate::format::text;

const MAX_NODES: usize = 1 << 22;
const MAX_LEVEL: u32 = MAX_OFFSET.ilog2();

/// A square of `2^level` cells a side.
struct Node {
    level: u32,
    content: Content,
    /// `None` if it has no live cell.
    bounds: Option<Bounds>,
}

enum Content {
    /// Eight rows of two-state cells, with the leftmost in the lowest bit.
    Rows([u8; 8]),
    /// The quarters NW, NE, SW and SE: states at level 1, and above that nodes, from 1, with 0 for an empty one.
    Quarters([u32; 4]),
}

/// The first and last live column and row, from a square's top left.
#[derive(Clone, Copy)]
struct Bounds {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

impl Bounds {
    const CELL: Self = Self { left: 0, top: 0, right: 0, bottom: 0 };

    fn moved(self, (x, y): (i64, i64)) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// The root is last.
struct Quadtree(Vec<Node>);

pub(super) fn read(file: &str, text: &str) -> Result<Pattern> {
    let (mut head, mut step, mut tree) = (Head::default(), 0, Quadtree(Vec::new()));
    for (number, line) in text::lines(text).filter(|(_, line)| !line.is_empty()).skip(1) {
        let fault = |cause| Fault::at_line(file, number, cause);
        if let Some(rule) = rule_tag(line) {
            head.rule = Some((rule.to_owned(), number));
        } else if let Some(count) = tagged("#G", line, is_numbers) {
            step = generation(count).map_err(fault)?;
        } else if tagged("#FRAMES", line, is_numbers).is_some() {
            return Err(fault("a timeline of frames is not supported: save one frame".into()));
        } else if tree.0.len() == MAX_NODES {
            return Err(fault(format!("past the limit of {MAX_NODES} nodes")));
        } else if line.starts_with(['.', '*', '$']) {
            tree.0.push(leaf(line).map_err(fault)?);
            head.saw(1, number);
        } else if !line.starts_with('#') {
            let node = tree.node(line).map_err(fault)?;
            if let (1, Content::Quarters(states)) = (node.level, &node.content) {
                states.iter().for_each(|&state| head.saw(state as u8, number));
            }
            tree.0.push(node);
        }
    }
    if let Some((root, others)) = tree.0.split_last()
        && others.iter().any(|other| other.level >= root.level)
    {
        return Err(in_file(
            file,
            "the last node is not the one largest, so the file may be cut short".into(),
        ));
    }
    let (corner, width, height) = match tree.0.last() {
        Some(&Node { level, bounds: Some(Bounds { left, top, right, bottom }), .. }) => {
            let half = 1 << (level - 1);
            ((left - half, top - half + 1), right.abs_diff(left) + 1, bottom.abs_diff(top) + 1)
        }
        _ => ((0, 0), 0, 0),
    };
    let size = checked_size(width, height).map_err(|cause| in_file(file, cause))?;
    Ok(Pattern { step, head, size, corner, cells: Box::new(tree) })
}

fn leaf(line: &str) -> Result<Node, String> {
    let mut rows = [0; 8];
    let (mut x, mut y) = (0, 0);
    for symbol in line.chars() {
        match symbol {
            '.' | '*' if x >= 8 || y >= 8 => {
                return Err("a leaf has eight rows of eight cells at most".into());
            }
            '.' | '*' => {
                rows[y] |= u8::from(symbol == '*') << x;
                x += 1;
            }
            '$' => (x, y) = (0, y + 1),
            _ => return Err(format!("{symbol:?} has no meaning in a leaf")),
        }
    }
    let bounds = live_cells(rows).map(|cell| Bounds::CELL.moved(cell)).reduce(Bounds::union);
    Ok(Node { level: 3, content: Content::Rows(rows), bounds })
}

fn live_cells(rows: [u8; 8]) -> impl Iterator<Item = (i64, i64)> {
    let bits = u64::from_le_bytes(rows);
    (0..64).filter(move |bit| bits >> bit & 1 == 1).map(|bit| (bit % 8, bit / 8))
}

/// Each quarter that is not empty, with its top left.
fn quarters(level: u32, numbers: [u32; 4]) -> impl Iterator<Item = (u32, (i64, i64))> {
    let half = 1 << (level - 1);
    numbers.into_iter().zip([(0, 0), (half, 0), (0, half), (half, half)]).filter(|&(number, _)| number != 0)
}

impl Quadtree {
    fn node(&self, line: &str) -> Result<Node, String> {
        let numbers: Option<Vec<u32>> =
            line.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
        let Some(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err(format!("{} is no node: that is a level and four numbers", quoted(line)));
        };
        if !(1..=MAX_LEVEL).contains(&level) {
            return Err(format!("a node's level is from 1 to the limit on size of {MAX_LEVEL}, not {level}"));
        }
        let mut parts = Vec::new();
        for (number, corner) in quarters(level, [nw, ne, sw, se]) {
            let bounds = match self.0.get(number as usize - 1) {
                _ if level == 1 && number > 255 => {
                    return Err(format!("{number} is past the last state, 255"));
                }
                _ if level == 1 => Some(Bounds::CELL),
                Some(child) if child.level == level - 1 => child.bounds,
                _ => return Err(format!("{number} is not an earlier node of level {}", level - 1)),
            };
            parts.extend(bounds.map(|bounds| bounds.moved(corner)));
        }
        Ok(Node {
            level,
            content: Content::Quarters([nw, ne, sw, se]),
            bounds: parts.into_iter().reduce(Bounds::union),
        })
    }

    /// Visits the cells in `rows` of a node whose top left is at `(x, y)`.
    fn visit(&self, node: &Node, (x, y): (i64, i64), rows: &Range<i64>, visit: &mut dyn FnMut(Run)) {
        if node.bounds.is_none_or(|bounds| y + bounds.bottom < rows.start || y + bounds.top >= rows.end) {
            return;
        }
        let mut cell = |(dx, dy): (i64, i64), state: u8| {
            if rows.contains(&(y + dy)) {
                visit(Run { x: (x + dx) as u32, y: (y + dy) as u32, length: 1, state });
            }
        };
        match node.content {
            Content::Rows(bits) => live_cells(bits).for_each(|at| cell(at, 1)),
            Content::Quarters(states) if node.level == 1 => {
                quarters(1, states).for_each(|(state, at)| cell(at, state as u8));
            }
            Content::Quarters(children) => {
                for (child, (dx, dy)) in quarters(node.level, children) {
                    self.visit(&self.0[child as usize - 1], (x + dx, y + dy), rows, visit);
                }
            }
        }
    }
}

impl Cells for Quadtree {
    fn for_each_run(&self, rows: Range<u32>, visit: &mut dyn FnMut(Run)) {
        if let Some(root @ Node { bounds: Some(bounds), .. }) = self.0.last() {
            self.visit(root, (-bounds.left, -bounds.top), &(rows.start.into()..rows.end.into()), visit);
        }
    }
}
