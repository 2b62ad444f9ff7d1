//! Reads dblife's pictures: rows of cells that may have counts, as in `23.O15.3O`, after comments that begin with `!`.

use super::life::{is_live, named_rule};
use super::parsed::{self, Cells, Head, Pattern, centring};
use super::pen::Pen;
use super::tags::offset;
use crate::error::{Error, Result};
use crate::field::Point;
use crate::format::text;

/// The commands that move dblife's cursor. They are the keys of the editor vi.
const MOVES: [char; 4] = ['h', 'j', 'k', 'l'];

/// Whether a line is a row of cells.
pub(crate) fn is_row(line: &str) -> bool {
    line.chars().all(|symbol| symbol.is_ascii_digit() || is_live(symbol).is_some())
        && !line.ends_with(|symbol: char| symbol.is_ascii_digit())
}

/// Whether a line such as `2k3h@!` moves the cursor to where the picture begins.
pub(crate) fn is_move(line: &str) -> bool {
    moves_in(line).is_some_and(|moves| moves.chars().all(|c| c.is_ascii_digit() || MOVES.contains(&c)))
}

fn moves_in(line: &str) -> Option<&str> {
    let moves = line.trim_end_matches(['@', '!']);
    (moves.ends_with(MOVES) || line == "@!").then_some(moves)
}

pub(super) fn read(file: &str, text: &str) -> Result<Pattern> {
    let mut reader =
        Reader { head: Head::default(), pen: Pen::for_text(file, text)?, corner: None, has_rows: false };
    for (number, line) in text::lines(text) {
        reader.line(number, line).map_err(|cause| Error::at_line(file, number, cause))?;
    }
    reader.finish().map_err(|cause| Error::in_file(file, cause))
}

struct Reader {
    head: Head,
    pen: Pen,
    /// Where the cursor has been moved to.
    corner: Option<Point>,
    has_rows: bool,
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), String> {
        if let Some(rule) = named_rule(line) {
            self.head.rule = Some((rule.to_owned(), number));
        } else if line.starts_with(['!', '#']) {
            self.head.comment(number, line);
        } else if let Some(moves) = moves_in(line) {
            self.move_cursor(moves)?;
        } else if self.has_rows || !line.is_empty() {
            self.row(number, line)?;
        }
        Ok(())
    }

    fn move_cursor(&mut self, moves: &str) -> Result<(), String> {
        if self.has_rows {
            return Err("a move of the cursor is supported only before the picture".into());
        }
        let corner = self.corner.get_or_insert_default();
        for command in moves.split_inclusive(MOVES) {
            let (count, key) = command.split_at(command.len() - 1);
            let count = if count.is_empty() { 1 } else { offset(count)? };
            let axis = if matches!(key, "h" | "l") { &mut corner.x } else { &mut corner.y };
            *axis = axis.saturating_add(if matches!(key, "h" | "k") { -count } else { count });
        }
        Ok(())
    }

    fn row(&mut self, number: usize, line: &str) -> Result<(), String> {
        self.has_rows = true;
        for symbol in line.chars() {
            match is_live(symbol) {
                Some(true) => {
                    self.head.saw(1, number);
                    self.pen.put(1)?;
                }
                Some(false) => self.pen.skip()?,
                None if symbol.is_ascii_digit() => self.pen.digit(symbol)?,
                None => return Err(format!("{symbol:?} has no meaning in a dblife picture")),
            }
        }
        self.pen.end_row()
    }

    fn finish(self) -> Result<Pattern, String> {
        let runs = self.pen.finish()?;
        let (width, height) = runs.extent();
        Ok(Pattern {
            head: Head { has_position: self.corner.is_some(), ..self.head },
            extent: parsed::extent(self.corner.unwrap_or(centring(width, height)), width, height)?,
            cells: Cells::Runs(runs),
        })
    }
}
