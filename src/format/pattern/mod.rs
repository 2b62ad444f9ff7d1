//! Golly's pattern formats. A pattern stays as sparse as its file until its cells are asked for.

mod life;
mod macrocell;
mod placement;
mod rle;
mod runs;
mod topology;

use std::ops::Range;
use std::sync::Arc;

pub(super) use life::{is_live, position_tag};
pub(super) use rle::is_header as is_rle_header;
pub(super) use topology::Topology;

use super::MAX_STEP;
use crate::error::{Fault, Result, quoted};
use crate::field::{Size, StateSet};
use crate::rule::Rule;
use crate::rule::golly::{GollyRule, unsupported_family};

/// The furthest from the centre that a file may put a cell. It keeps sums of positions from overflowing.
const MAX_OFFSET: i64 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Rle,
    Plain,
    Life105,
    Life106,
    Macrocell,
}

/// Cells of one state, side by side.
#[derive(Clone, Copy, Debug)]
struct Run {
    x: u32,
    y: u32,
    length: u32,
    state: u8,
}

/// A pattern's live cells, counted from its top left.
trait Cells: Send + Sync {
    fn for_each_run(&self, rows: Range<u32>, visit: &mut dyn FnMut(Run));
}

/// What a file says besides its cells.
#[derive(Default)]
struct Head {
    /// The rule with its topology, and the line that names it.
    rule: Option<(String, usize)>,
    /// The text from `@RULE` on, and that line's number.
    embedded_rule: Option<(String, usize)>,
    /// The line of the first lone `x` or `y`, which is a live cell only where there are two states.
    lone_letter: Option<usize>,
    states: StateSet,
    /// The highest state, and the first line that has it.
    highest: (u8, usize),
}

impl Head {
    fn saw(&mut self, state: u8, line: usize) {
        self.states.insert(state);
        if state > self.highest.0 {
            self.highest = (state, line);
        }
    }
}

pub(super) struct Pattern {
    pub step: u64,
    head: Head,
    /// Holds every live cell, and the header's rectangle. A side may be 0.
    size: Size,
    /// Where the top left goes, from the field's centre.
    corner: (i64, i64),
    cells: Box<dyn Cells>,
}

/// `text` comes from [`text::decode`](super::text::decode), and `file` is what errors call it.
pub(super) fn read(file: &str, text: &str, format: Format) -> Result<Pattern> {
    match format {
        Format::Rle => rle::read(file, text),
        Format::Plain => life::read_plain(file, text),
        Format::Life105 | Format::Life106 => life::read_placed(file, text, format),
        Format::Macrocell => macrocell::read(file, text),
    }
}

impl Pattern {
    /// The rule as the file names it, with any topology.
    pub fn rule_text(&self) -> &str {
        self.head.rule.as_ref().map_or("B3/S23", |(rule, _)| rule)
    }

    pub fn rule_line(&self) -> usize {
        self.head.rule.as_ref().map_or(1, |&(_, line)| line)
    }

    /// The rule that follows the pattern's end, unless the header names another.
    pub fn embedded_rule(&self, file: &str) -> Result<Option<Rule>> {
        let Some((text, line)) = &self.head.embedded_rule else { return Ok(None) };
        let name = text.split_whitespace().nth(1).unwrap_or("");
        if self.head.rule.is_some() && !Topology::split(self.rule_text()).0.eq_ignore_ascii_case(name) {
            return Ok(None);
        }
        Ok(Some(Rule::Golly(Arc::new(GollyRule::parse(None, file, *line, text)?))))
    }
}

/// The size of a rectangle that a field could hold.
fn checked_size(width: u64, height: u64) -> Result<Size, String> {
    match width.max(height) <= Size::MAX_SIDE.into() {
        true => Ok(Size::new(width as u32, height as u32)),
        false => Err(format!(
            "the pattern's size, {width}x{height} or more, is past the limit of {} a side",
            Size::MAX_SIDE
        )),
    }
}

fn in_file(file: &str, cause: String) -> Fault {
    Fault::input(format!("{file}: {cause}"))
}

/// Where the top left of a rectangle goes, for the rectangle to be centred.
fn centred(size: Size) -> (i64, i64) {
    (-i64::from(size.width / 2), -i64::from(size.height / 2))
}

fn offset(text: &str) -> Result<i64, String> {
    let offset = text.trim().parse().ok().filter(|offset| (-MAX_OFFSET..=MAX_OFFSET).contains(offset));
    offset.ok_or_else(|| format!("{} is no position: a whole number within the limit of 2^60", quoted(text)))
}

fn generation(text: &str) -> Result<u64, String> {
    let step = text.trim().replace(',', "").parse().ok().filter(|&step| step <= MAX_STEP);
    step.ok_or_else(|| {
        format!("{} is no generation: a whole number up to the limit of {MAX_STEP}", quoted(text))
    })
}

/// What follows a tag such as `#R`. With no blank between them it must be a value, or else the line is a comment.
fn tagged<'a>(tag: &str, line: &'a str, is_value: fn(&str) -> bool) -> Option<&'a str> {
    line.strip_prefix(tag)
        .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace) || is_value(rest))
        .map(str::trim)
}

/// What follows `#R` or `#r`.
fn rule_tag(line: &str) -> Option<&str> {
    tagged("#R", line, is_rulestring).or_else(|| tagged("#r", line, is_rulestring))
}

/// Also one that cannot be run, so that it is refused rather than passed over.
fn is_rulestring(text: &str) -> bool {
    let name = Topology::split(text).0;
    let counts = name.trim_start_matches(['B', 'b', 'S', 's']);
    GollyRule::from_rulestring(name).is_ok()
        || unsupported_family(name).is_some()
        || (counts.contains('/') && counts.starts_with(|c: char| c.is_ascii_digit() || c == '/'))
}

/// Also ones that are out of range, so that they are refused rather than passed over.
fn is_numbers(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "+-,".contains(c))
}

#[cfg(test)]
mod tests;
