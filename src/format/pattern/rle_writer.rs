//! Writes RLE. Bands of rows are encoded in parallel, and then joined and broken into lines in order.

use std::io::{self, Write};

use super::description::comment_lines;
use super::numbering::{check_numbered, numbers_of};
use super::written_rule::WrittenRule;
use crate::error::{Error, Result};
use crate::field::bands::{Band, read_bands};
use crate::field::quadtree::Tree;
use crate::field::{Area, Patch};
use crate::platform::output::write_error;
use crate::rule::{Rule, StateKind};
use crate::setup::RunState;

const LINE_LENGTH: usize = 70;
/// A quadtree can hold more cells than any disk could list. This many take about as much text as can be read back.
const MAX_LISTED_CELLS: u128 = 1 << 30;

/// Writes the states of one world: all of it if it is bounded, and otherwise the rectangle of its live cells.
/// `suffix` follows the rule's name, and `carried` has comments of our own.
pub(in crate::format) fn write(
    out: &mut (dyn Write + Send),
    RunState { rule, step, field, description, .. }: RunState,
    world: u32,
    written: &WrittenRule,
    suffix: &str,
    carried: &str,
) -> Result<()> {
    let (size, origin, is_open) = (field.sizes()[world as usize], field.origin(), field.topology().is_open());
    let nothing = Area { x: -origin.x, y: -origin.y, width: 0, height: 0 };
    let area = if is_open { field.bounds(world)?.unwrap_or(nothing) } else { size.into() };
    // Under a B0 rule the position also tells this file from those of earlier releases, whose cells mean something else.
    let position =
        (is_open || rule.complement().is_some()).then(|| format!(" Pos={}", area.moved(origin).corner()));
    let generation = (step > 0).then(|| format!(" Gen={step}"));
    let extras: String = position.into_iter().chain(generation).collect();
    let mut head = if extras.is_empty() { String::new() } else { format!("#CXRLE{extras}\n") };
    head += &comment_lines(description);
    head += &header(area, written, suffix, carried);

    let alphabet = Alphabet::of(rule);
    let mut lines = Lines::after(&head, out).map_err(write_error)?;
    match field.tree() {
        Some(tree) => write_tree(&mut lines, tree, area, rule, &alphabet)?,
        None => {
            let encode = |band: Band| {
                let top = band.area.y.abs_diff(area.y);
                band.patch.map(|patch| Encoder::of_patch(&patch, top, rule, &alphabet)).transpose()
            };
            read_bands(field, world, area, encode, |rows| {
                rows.map_or(Ok(()), |mut rows| lines.append(&mut rows).map_err(write_error))
            })?;
        }
    }
    lines.finish(written).map_err(write_error)
}

/// A patch as a pattern with no position and no suffix, followed by its rule if Golly needs that.
pub(in crate::format) fn text_of(patch: &Patch, rule: &Rule) -> Result<String> {
    let (mut text, alphabet) = (Vec::new(), Alphabet::of(rule));
    let mut rows = Encoder::of_patch(patch, 0, rule, &alphabet)?;
    let written = WrittenRule::of(rule);
    let head = header(patch.size().into(), &written, "", "");
    let mut lines = Lines::after(&head, &mut text).map_err(write_error)?;
    lines.append(&mut rows).and_then(|()| lines.finish(&written)).map_err(write_error)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn header(Area { width, height, .. }: Area, written: &WrittenRule, suffix: &str, carried: &str) -> String {
    format!("{}{carried}x = {width}, y = {height}, rule = {}{suffix}\n", written.comment(), written.name)
}

fn write_tree(lines: &mut Lines, tree: Tree, area: Area, rule: &Rule, alphabet: &Alphabet) -> Result<()> {
    const CHUNK_BYTES: usize = 1 << 16;
    let population = tree.population();
    if population > MAX_LISTED_CELLS {
        return Err(Error::input(format!(
            "{population} live cells are too many for RLE: save as .mc or .pfs"
        )));
    }
    check_numbered(tree.states(), rule)?;
    let mut encoder = Encoder::new(alphabet);
    tree.for_each_run(area, |run| {
        encoder.run(run.x.abs_diff(area.x), run.y.abs_diff(area.y), run.length, run.state);
        if encoder.text.len() < CHUNK_BYTES {
            Ok(())
        } else {
            lines.append(&mut encoder).map_err(write_error)
        }
    })?;
    lines.append(&mut encoder).map_err(write_error)
}

/// The letters for each state of a rule.
struct Alphabet {
    /// A prefix from `p` to `y`, or 0 for none, and then the last letter.
    letters: [[u8; 2]; 256],
    background: u8,
}

impl Alphabet {
    fn of(rule: &Rule) -> Self {
        let has_two_states = rule.numbered_states().len() <= 2;
        let letters = numbers_of(rule).map(|number| match number {
            0 | 1 if has_two_states => [0, b"bo"[usize::from(number)]],
            0 => [0, b'.'],
            1..=24 => [0, b'A' + (number - 1)],
            _ => [b'o' + (number - 1) / 24, b'A' + (number - 1) % 24],
        });
        Self { letters, background: rule.background() }
    }
}

/// Encodes live cells that come in row order, with no line breaks.
struct Encoder<'a> {
    alphabet: &'a Alphabet,
    text: Vec<u8>,
    /// The row on which `text` begins, and the one on which it ends. `None` until there is a live cell.
    rows: Option<(u64, u64)>,
    /// The column after the last cell.
    end: u64,
}

impl<'a> Encoder<'a> {
    fn new(alphabet: &'a Alphabet) -> Self {
        Self { alphabet, text: Vec::new(), rows: None, end: 0 }
    }

    /// A patch that begins on row `top` of the pattern.
    fn of_patch(patch: &Patch, top: u64, rule: &Rule, alphabet: &'a Alphabet) -> Result<Self> {
        if rule.state_kind() == StateKind::Letters {
            check_numbered(patch.cell_kinds().states, rule)?;
        }
        let mut encoder = Self::new(alphabet);
        for (y, row) in (top..).zip(patch.states().chunks(patch.size().width as usize)) {
            let mut x = 0;
            for run in row.chunk_by(u8::eq) {
                if run[0] != alphabet.background {
                    encoder.run(x, y, run.len() as u64, run[0]);
                }
                x += run.len() as u64;
            }
        }
        Ok(encoder)
    }

    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) {
        let (first, last) = self.rows.unwrap_or((y, y));
        if y > last {
            push_token(&mut self.text, y - last, [0, b'$']);
            self.end = 0;
        }
        let letters = |state: u8| self.alphabet.letters[usize::from(state)];
        push_token(&mut self.text, x - self.end, letters(self.alphabet.background));
        push_token(&mut self.text, length, letters(state));
        (self.rows, self.end) = (Some((first, y)), x + length);
    }
}

/// Adds a count and its letters. A count of 1 is left out, and a count of 0 adds nothing.
fn push_token(text: &mut Vec<u8>, count: u64, [prefix, letter]: [u8; 2]) {
    match count {
        0 => return,
        1 => {}
        2..=9 => text.push(b'0' + count as u8),
        _ => {
            text.extend((0..=count.ilog10()).rev().map(|digit| b'0' + (count / 10u64.pow(digit) % 10) as u8))
        }
    }
    if prefix != 0 {
        text.push(prefix);
    }
    text.push(letter);
}

/// Joins encoded rows, and breaks lines between tokens.
struct Lines<'a> {
    out: &'a mut (dyn Write + Send),
    /// The pattern's row that has been reached.
    row: u64,
    column: usize,
}

impl<'a> Lines<'a> {
    fn after(head: &str, out: &'a mut (dyn Write + Send)) -> io::Result<Self> {
        out.write_all(head.as_bytes())?;
        Ok(Self { out, row: 0, column: 0 })
    }

    /// Takes the text that an encoder has so far.
    fn append(&mut self, encoder: &mut Encoder) -> io::Result<()> {
        let Some((first, last)) = encoder.rows else { return Ok(()) };
        let mut row_ends = Vec::new();
        push_token(&mut row_ends, first - self.row, [0, b'$']);
        self.tokens(&row_ends)?;
        self.tokens(&encoder.text)?;
        encoder.text.clear();
        (self.row, encoder.rows) = (last, Some((last, last)));
        Ok(())
    }

    fn tokens(&mut self, mut text: &[u8]) -> io::Result<()> {
        let ends_token = |byte: &u8| !matches!(byte, b'0'..=b'9' | b'p'..=b'y');
        while self.column + text.len() > LINE_LENGTH {
            let fits =
                text[..LINE_LENGTH - self.column].iter().rposition(ends_token).map_or(0, |last| last + 1);
            self.out.write_all(&text[..fits])?;
            self.out.write_all(b"\n")?;
            (text, self.column) = (&text[fits..], 0);
        }
        self.column += text.len();
        self.out.write_all(text)
    }

    /// Ends the pattern, and adds the rule's text if that goes with it.
    fn finish(mut self, written: &WrittenRule) -> io::Result<()> {
        self.tokens(b"!")?;
        write!(self.out, "\n{}", written.text.as_deref().unwrap_or(""))
    }
}
