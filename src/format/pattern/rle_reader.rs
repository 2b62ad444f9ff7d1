//! Reads RLE, and the text that people put around it.

use super::parsed::{self, Cells, Head, Pattern, centring};
use super::pen::{Pen, letter_state, prefixed_state};
use super::rle_header::{self, is_header};
use super::tags::{self, is_numbers, is_rulestring, tagged};
use super::{description, scripts};
use crate::error::{Error, Result};
use crate::field::Point;
use crate::format::text;

/// How far the reader has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    BeforeCells,
    Cells,
    /// Past the final `!`.
    AfterCells,
    /// Past the start of a second pattern, which is left out.
    Rest,
}

struct Reader {
    head: Head,
    pen: Pen,
    part: Part,
    position: Option<Point>,
    has_size: bool,
    /// The first line that is a header. Prose may come before it.
    header_line: Option<usize>,
    /// The line on which a script began, until it has ended.
    open_script: Option<usize>,
    /// A letter from `p` to `y` that awaits its second, and its line.
    prefix: Option<(char, usize)>,
}

pub(super) fn read(file: &str, text: &str) -> Result<Pattern> {
    let rule_start = text::lines(text).find(|(_, line)| text::after("@RULE", line).is_some());
    let (text, embedded_rule) = match rule_start {
        Some((number, line)) => {
            let (pattern, rule) = text.split_at(line.as_ptr().addr() - text.as_ptr().addr());
            (pattern, Some((rule.to_owned(), number)))
        }
        None => (text, None),
    };
    let mut reader = Reader {
        head: Head { embedded_rule, ..Head::default() },
        pen: Pen::for_text(file, text)?,
        part: Part::BeforeCells,
        position: None,
        has_size: false,
        header_line: text::lines(text).find(|(_, line)| is_header(line)).map(|(number, _)| number),
        open_script: None,
        prefix: None,
    };
    let mut last_line = 1;
    for (number, line) in text::lines(text).filter(|(_, line)| !line.is_empty()) {
        if matches!(reader.part, Part::BeforeCells | Part::Cells) {
            last_line = number;
        }
        reader.line(number, line).map_err(|cause| Error::at_line(file, number, cause))?;
    }
    if let Some(line) = reader.open_script {
        return Err(Error::at_line(file, line, "this script has no `]]` at the end of a line"));
    }
    reader.finish().map_err(|cause| Error::at_line(file, last_line, cause))
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), String> {
        match self.part {
            Part::Rest => {}
            Part::AfterCells => self.after_cells(number, line),
            _ if line.starts_with('#') && self.open_script.is_none() => self.comment(number, line)?,
            _ if self.open_script.is_some() || scripts::begins(line) => self.script(number, line)?,
            Part::BeforeCells if self.is_prose(number, line) => {
                description::add_comment(
                    &mut self.head.description,
                    line.trim_start_matches('!').trim_start(),
                );
            }
            Part::BeforeCells if line.contains('=') && !line.contains('!') => {
                self.has_size |= rle_header::read(&mut self.head, number, line)?;
            }
            Part::BeforeCells | Part::Cells => self.cells(number, line)?,
        }
        Ok(())
    }

    /// Whether a line that comes before the cells is a comment, though it has no `#`.
    fn is_prose(&self, number: usize, line: &str) -> bool {
        let is_before_header = self.header_line.is_some_and(|header| number < header);
        match line.strip_prefix('!') {
            // A lone `!` may instead be the whole of an empty pattern.
            Some(comment) => is_before_header || (!self.has_size && !comment.is_empty()),
            None => is_before_header && !line.contains('=') && !could_be_cells(line),
        }
    }

    fn comment(&mut self, number: usize, line: &str) -> Result<(), String> {
        if let Some(rule) = tagged("#r", line, is_rulestring).filter(|rule| !rule.is_empty()) {
            self.head.rule.get_or_insert((rule.to_owned(), number));
        } else if let Some(pairs) = text::after("#CXRLE", line) {
            self.position = rle_header::read_extension(&mut self.head, pairs)?.or(self.position);
        } else if let Some(first_field) = tags::first_field(line)? {
            self.head.first_field = Some(first_field);
        } else if !["#P", "#R"].iter().any(|tag| line.strip_prefix(tag).is_some_and(is_numbers)) {
            // Those two give a position, which Golly ignores in RLE.
            self.head.comment(number, line);
        }
        Ok(())
    }

    /// A script is kept as a comment, which is where it usually stands.
    fn script(&mut self, number: usize, line: &str) -> Result<(), String> {
        let has_ended = line.contains(scripts::END);
        if has_ended && !line.ends_with(scripts::END) {
            return Err("something follows the script: start it on a new line".into());
        }
        self.open_script = self.open_script.or(Some(number)).filter(|_| !has_ended);
        description::add_comment(&mut self.head.description, line);
        Ok(())
    }

    fn after_cells(&mut self, number: usize, text: &str) {
        if text.starts_with('#') {
            self.head.comment(number, text);
        } else if is_header(text) || could_be_cells(text) {
            self.head.note(
                number,
                "what follows the `!` that ends the pattern looks like more cells, and is left out",
            );
            self.part = Part::Rest;
        } else if !text.is_empty() {
            description::add_comment(&mut self.head.description, text);
        }
    }

    fn cells(&mut self, number: usize, line: &str) -> Result<(), String> {
        self.part = Part::Cells;
        let mut after_blank = false;
        for (at, symbol) in line.char_indices() {
            if symbol.is_whitespace() {
                after_blank = true;
                continue;
            }
            let after_blank = std::mem::take(&mut after_blank);
            if let Some((prefix, _)) = self.prefix
                && let 'A'..='X' = symbol
            {
                let state = prefixed_state('p', prefix, symbol)
                    .ok_or_else(|| format!("`{prefix}{symbol}` is past the last state, `yO`"))?;
                self.prefix = None;
                self.put(state, number)?;
                continue;
            }
            self.settle_prefix()?;
            match symbol {
                '0'..='9' if after_blank && self.pen.has_count() => return Err("two counts in a row".into()),
                '0'..='9' => self.pen.digit(symbol)?,
                'b' | '.' => self.pen.skip()?,
                'o' => self.put(1, number)?,
                'A'..='X' => self.put(letter_state(symbol), number)?,
                'p'..='y' => self.prefix = Some((symbol, number)),
                '$' => self.pen.end_row()?,
                '!' => {
                    self.pen.forget_count();
                    self.part = Part::AfterCells;
                    self.after_cells(number, line[at + 1..].trim_start());
                    break;
                }
                _ => self.lone_letter(symbol, number)?,
            }
        }
        Ok(())
    }

    /// Deals with a first letter that no second one follows.
    fn settle_prefix(&mut self) -> Result<(), String> {
        self.prefix.take().map_or(Ok(()), |(letter, line)| self.lone_letter(letter, line))
    }

    /// Old collections mark some live cells with letters of their own choice. Only `x` and `y` are customary. The
    /// others are taken only after a header, or any prose would pass for a pattern.
    fn lone_letter(&mut self, letter: char, line: usize) -> Result<(), String> {
        match letter {
            'x' | 'y' => {}
            'a'..='z' | 'A'..='Z' if self.has_size => {
                self.head.note(line, format!("`{letter}` is read as a live cell"));
            }
            _ => return Err(format!("{letter:?} has no meaning in RLE")),
        }
        self.head.lone_letter.get_or_insert((letter, line));
        self.put(1, line)
    }

    fn put(&mut self, state: u8, line: usize) -> Result<(), String> {
        self.head.saw(state, line);
        self.pen.put(state)
    }

    fn finish(mut self) -> Result<Pattern, String> {
        self.settle_prefix()?;
        let rows = self.pen.rows();
        let runs = self.pen.finish()?;
        if self.part == Part::BeforeCells && !self.has_size {
            return Err("there are only comments, and no pattern".into());
        }
        let has_end = matches!(self.part, Part::AfterCells | Part::Rest) || self.head.embedded_rule.is_some();
        // Some programs leave out the `!`, and some count one row too many.
        if let Some(promised) =
            self.head.promised[1].filter(|&promised| !has_end && promised > rows.saturating_add(1))
        {
            let advice = if rows > 1 { "" } else { "rows end with `$`, and " };
            return Err(format!(
                "the file is cut short: it ends in row {rows} of {promised}, with no `!`; {advice}if the rest is empty, add the `!`"
            ));
        }
        let (width, height) = runs.extent();
        let [promised_width, promised_height] = self.head.promised;
        let promised = (promised_width.unwrap_or(width), promised_height.unwrap_or(height));
        let corner = self.position.unwrap_or(centring(promised.0, promised.1));
        Ok(Pattern {
            head: Head { has_position: self.position.is_some(), ..self.head },
            extent: parsed::extent(corner, promised.0.max(width), promised.1.max(height))?,
            cells: Cells::Runs(runs),
        })
    }
}

/// Whether a line is more likely a piece of RLE or a row of a picture than prose.
fn could_be_cells(line: &str) -> bool {
    let is_live = |symbol: char| matches!(symbol, 'o' | '*' | 'A'..='X');
    let is_plain = |symbol: char| is_live(symbol) || symbol.is_ascii_digit() || "b.$!".contains(symbol);

    let has_rows = line.contains('$') && !line.contains(' ');
    line.contains(is_live) && (has_rows || line.split_whitespace().all(|word| word.chars().all(is_plain)))
}
