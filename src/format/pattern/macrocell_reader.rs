//! Reads macrocell files: a quadtree with its equal squares shared. The tree is never unpacked.

use super::parsed::{Cells, Head, Pattern, Writer};
use super::tags::{self, generation, is_numbers, rule_tag, tagged};
use crate::error::{Error, Result, quoted};
use crate::field::Area;
use crate::field::quadtree::{Builder, MAX_LEVEL, Quadtree, Square};
use crate::format::text;
use crate::memory::ensure_room;

/// About what a node takes while a tree is built, in the builder's lists and in its tables.
pub(in crate::format) const BYTES_PER_NODE: u64 = 200;

struct Reader {
    head: Head,
    builder: Builder,
    /// The file's nodes. Its numbers for them count from 1.
    squares: Vec<Square>,
    /// The line of each node, until a later one has it as a quarter.
    unused: Vec<Option<usize>>,
}

pub(super) fn read(file: &str, text: &str) -> Result<Pattern> {
    ensure_room(text.lines().count() as u64 * BYTES_PER_NODE, file)?;
    let is_by_0_2 = text.trim_start().starts_with("[M2] (pulsefield 0.2.");
    let writer = if is_by_0_2 { Writer::Release0_2 } else { Writer::Golly };
    let head = Head { has_position: true, writer, ..Head::default() };
    let mut reader = Reader { head, builder: Builder::new(0), squares: Vec::new(), unused: Vec::new() };
    for (number, line) in text::lines(text).filter(|(_, line)| !line.is_empty()).skip(1) {
        reader.line(number, line).map_err(|cause| Error::at_line(file, number, cause))?;
    }
    // The root is no node's quarter.
    reader.unused.pop();
    if let Some(&line) = reader.unused.iter().flatten().next() {
        reader.head.note(line, "this node is no part of the last one, so its cells are left out");
    }
    let tree = match reader.squares.split_last() {
        None => Quadtree::empty(0),
        Some((root, others)) if others.iter().any(|other| other.level() >= root.level()) => {
            return Err(Error::in_file(
                file,
                "the last node is not the one largest, so the file may be cut short",
            ));
        }
        Some((&root, _)) => reader.builder.finish(root).map_err(|error| Error::in_file(file, error))?,
    };
    let extent = tree.tree().bounds().unwrap_or(Area { x: 0, y: 0, width: 0, height: 0 });
    Ok(Pattern { head: reader.head, extent, cells: Cells::Tree(tree) })
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), String> {
        if line.starts_with(['.', '*', '$']) {
            self.squares.push(self.builder.leaf(&leaf(line)?));
            self.unused.push(Some(number));
            self.head.saw(1, number);
        } else if !line.starts_with('#') {
            let square = self.node(number, line)?;
            self.squares.push(square);
            self.unused.push(Some(number));
        } else if let Some(rule) = rule_tag(line) {
            self.head.rule = Some((rule.to_owned(), number));
        } else if let Some(count) = tagged("#G", line, is_numbers) {
            self.head.step = generation(count)?;
        } else if let Some(first_field) = tags::first_field(line)? {
            self.head.first_field = Some(first_field);
        } else if tagged("#FRAMES", line, is_numbers).is_some() {
            return Err("a timeline of frames is not supported: save one frame".into());
        } else {
            self.head.comment(number, line);
        }
        Ok(())
    }

    /// A level and the quarters NW, NE, SW and SE. They are states at level 1, and above that earlier nodes or 0.
    fn node(&mut self, number: usize, line: &str) -> Result<Square, String> {
        let mut words = line.split_whitespace().map(|word| word.parse::<u32>().ok());
        let [Some(Some(level)), Some(Some(nw)), Some(Some(ne)), Some(Some(sw)), Some(Some(se)), None] =
            std::array::from_fn(|_| words.next())
        else {
            return Err(format!("{} is no node: that is a level and four numbers", quoted(line)));
        };
        let quarters = [nw, ne, sw, se];
        if !(1..=MAX_LEVEL).contains(&level) {
            return Err(format!("a node's level is from 1 to the limit of {MAX_LEVEL}, not {level}"));
        }
        if level == 1 {
            if let Some(state) = quarters.iter().find(|&&state| state > 255) {
                return Err(format!("{state} is past the last state, 255"));
            }
            let states = quarters.map(|state| state as u8);
            states.iter().for_each(|&state| self.head.saw(state, number));
            return Ok(Square::of_states(states));
        }
        let [nw, ne, sw, se] = quarters.map(|quarter| match quarter.checked_sub(1) {
            None => Ok(None),
            Some(index) => match self.squares.get(index as usize) {
                Some(&square) if square.level() == level - 1 => {
                    self.unused[index as usize] = None;
                    Ok(Some(square))
                }
                _ => Err(format!("{quarter} is not an earlier node of level {}", level - 1)),
            },
        });
        Ok(self.builder.join(level, [nw?, ne?, sw?, se?]))
    }
}

/// Eight rows of eight cells of two states, drawn with `.`, `*` and `$`.
fn leaf(line: &str) -> Result<[u8; 64], String> {
    let mut states = [0; 64];
    let (mut x, mut y) = (0, 0);
    for symbol in line.chars() {
        match symbol {
            '.' | '*' if x >= 8 || y >= 8 => {
                return Err("a leaf has eight rows of eight cells at most".into());
            }
            '.' | '*' => {
                states[8 * y + x] = u8::from(symbol == '*');
                x += 1;
            }
            '$' => (x, y) = (0, y + 1),
            _ => return Err(format!("{symbol:?} has no meaning in a leaf")),
        }
    }
    Ok(states)
}
