//! Writes macrocell files, node by node.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::description::comment_lines;
use super::numbering::{check_numbered, numbers_of};
use super::written_rule::WrittenRule;
use crate::error::Result;
use crate::field::quadtree::Node;
use crate::platform::output::write_error;
use crate::setup::RunState;

/// Writes the states of one world. `suffix` follows the rule's name, and `carried` has comments of our own.
pub(in crate::format) fn write(
    out: &mut dyn Write,
    RunState { rule, step, field, description, .. }: RunState,
    world: u32,
    written: &WrittenRule,
    suffix: &str,
    carried: &str,
) -> Result<()> {
    let tree = field.quadtree(world)?;
    check_numbered(tree.tree().states(), rule)?;
    let mut head = format!("[M2] (pulsefield {})\n#R {}{suffix}\n", env!("CARGO_PKG_VERSION"), written.name);
    if step > 0 {
        head += &format!("#G {step}\n");
    }
    head.extend([written.comment(), comment_lines(description), carried.into()]);
    out.write_all(head.as_bytes()).map_err(write_error)?;

    let draws_leaves = written.has_drawn_leaves();
    let mut writer = Writer { out, numbers: numbers_of(rule), lines: 0, small_nodes: FxHashMap::default() };
    // The line of each of the tree's nodes. Node 0 and line 0 both stand for an empty square.
    let mut line_of = vec![0];
    tree.for_each_node(|node| {
        let line = match node {
            Node::Leaf(states) if draws_leaves => writer.drawn_leaf(states),
            Node::Leaf(states) => writer.part_of_leaf(states, 3, 0),
            Node::Inner { level, quarters } => {
                writer.node(level, quarters.map(|node| line_of[node as usize]))
            }
        };
        line_of.push(line.map_err(write_error)?);
        Ok(())
    })
}

/// Each method gives the number of the line that holds its square.
struct Writer<'a> {
    out: &'a mut dyn Write,
    /// The file's number for each state.
    numbers: [u8; 256],
    lines: u32,
    /// The squares smaller than a leaf that have been written, by their level and quarters.
    small_nodes: FxHashMap<(u32, [u32; 4]), u32>,
}

impl Writer<'_> {
    fn node(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> io::Result<u32> {
        self.line(format_args!("{level} {nw} {ne} {sw} {se}"))
    }

    fn drawn_leaf(&mut self, states: &[u8; 64]) -> io::Result<u32> {
        let mut text = String::with_capacity(72);
        for row in states.map(|state| self.numbers[usize::from(state)]).chunks(8) {
            let end = row.iter().rposition(|&state| state != 0).map_or(0, |last| last + 1);
            text.extend(row[..end].iter().map(|&state| if state == 0 { '.' } else { '*' }));
            text.push('$');
        }
        self.line(format_args!("{}$", text.trim_end_matches('$')))
    }

    /// The square of this level whose top left is `states[corner]`. At level 0 it gives the cell's number instead.
    fn part_of_leaf(&mut self, states: &[u8; 64], level: u32, corner: usize) -> io::Result<u32> {
        if level == 0 {
            return Ok(self.numbers[usize::from(states[corner])].into());
        }
        let half = 1 << (level - 1);
        let [nw, ne, sw, se] =
            [0, half, 8 * half, 9 * half].map(|offset| self.part_of_leaf(states, level - 1, corner + offset));
        let quarters = [nw?, ne?, sw?, se?];
        if quarters == [0; 4] {
            return Ok(0);
        }
        if let Some(&line) = self.small_nodes.get(&(level, quarters)) {
            return Ok(line);
        }
        let line = self.node(level, quarters)?;
        // The tree itself has no two equal leaves.
        if level < 3 {
            self.small_nodes.insert((level, quarters), line);
        }
        Ok(line)
    }

    fn line(&mut self, text: std::fmt::Arguments) -> io::Result<u32> {
        writeln!(self.out, "{text}")?;
        self.lines += 1;
        Ok(self.lines)
    }
}
