//! The sections of a `.rule` file.

use std::collections::BTreeMap;

use super::{Definition, table, tree};
use crate::error::{Fault, Result};

/// Over a thousand times the largest that Golly ships.
const MAX_BYTES: usize = 64 << 20;

/// The titles of the sections that give a rule.
const DEFINITIONS: [&str; 2] = ["TABLE", "TREE"];

/// How states are named and drawn.
#[derive(Debug, Default)]
pub(super) struct Legend {
    pub names: BTreeMap<u8, String>,
    pub colours: BTreeMap<u8, [u8; 3]>,
}

/// The text from a line such as `@TABLE` up to the next of its kind.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    file: &'a str,
    /// The number of the heading's line.
    pub line: usize,
    /// From the heading to the end of the file.
    text: &'a str,
}

impl<'a> Section<'a> {
    /// The numbered lines after the heading, with no comments, outer blanks or empty ones.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        let lines =
            (self.line..).zip(self.text.lines()).skip(1).take_while(|(_, line)| heading(line).is_none());
        lines
            .map(|(number, line)| (number, line.split('#').next().unwrap_or("").trim()))
            .filter(|(_, line)| !line.is_empty())
    }

    pub fn error(self, line: usize, cause: impl Into<crate::error::Message>) -> Fault {
        Fault::at_line(self.file, line, cause)
    }
}

/// The name after `@RULE`, the rule, and its legend.
pub(super) fn parse<'a>(
    file: &'a str,
    first_line: usize,
    text: &'a str,
) -> Result<(&'a str, Definition, Legend)> {
    if text.len() > MAX_BYTES {
        return Err(Fault::input(format!("{file} is past the limit of {} MiB for a rule", MAX_BYTES >> 20)));
    }
    let first = |titles: &[&str]| {
        let mut rest = text;
        (first_line..).zip(text.split_inclusive('\n')).find_map(|(line, content)| {
            let section = Section { file, line, text: rest };
            rest = &rest[content.len()..];
            let (title, after) = heading(content)?;
            titles.iter().any(|wanted| wanted.eq_ignore_ascii_case(title)).then_some((title, after, section))
        })
    };
    let definition = match first(&DEFINITIONS) {
        Some((title, _, section)) if title.eq_ignore_ascii_case("TREE") => {
            Definition::Tree(tree::parse(section)?)
        }
        Some((_, _, section)) => Definition::Lines(table::parse(section)?),
        None => return Err(Fault::input(format!("{file} has no @TABLE and no @TREE, so it gives no rule"))),
    };
    let legend = Legend {
        names: first(&["NAMES"]).map(|(_, _, section)| names(section)).unwrap_or_default(),
        colours: match first(&["COLORS", "COLOURS"]) {
            Some((_, _, section)) => colours(section, definition.state_count()),
            None => BTreeMap::new(),
        },
    };
    let name = first(&["RULE"]).and_then(|(_, after, _)| after.split_whitespace().next());
    Ok((name.unwrap_or("Unnamed"), definition, legend))
}

/// Whether a `.rule` file gives a rule, and not only colours or icons.
pub(crate) fn defines_rule(text: &str) -> bool {
    let mut titles = text.lines().filter_map(heading).map(|(title, _)| title);
    titles.any(|title| DEFINITIONS.iter().any(|wanted| wanted.eq_ignore_ascii_case(title)))
}

/// The same file, but beginning with `@RULE name`, as it must after a pattern.
pub(crate) fn renamed(text: &str, name: &str) -> String {
    let first = text.lines().enumerate().find_map(|(index, line)| Some((index, heading(line)?.0)));
    let old = first.filter(|(_, title)| title.eq_ignore_ascii_case("RULE")).map(|(index, _)| index);
    let kept = text.lines().enumerate().filter(|&(index, _)| Some(index) != old);
    ["@RULE ", name, "\n"].into_iter().chain(kept.flat_map(|(_, line)| [line, "\n"])).collect()
}

/// A heading's title, and the rest of its line.
fn heading(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start().strip_prefix('@')?;
    Some(line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len())))
}

fn names(section: Section) -> BTreeMap<u8, String> {
    let entry = |(_, line): (usize, &str)| {
        let (state, name) = line.split_once(char::is_whitespace)?;
        Some((state.parse().ok()?, name.trim().to_owned()))
    };
    section.lines().filter_map(entry).collect()
}

/// Four numbers on a line colour a state, and six shade all live states. As in Golly, all else is commentary.
fn colours(section: Section, states: usize) -> BTreeMap<u8, [u8; 3]> {
    let mut single = BTreeMap::new();
    let mut gradient = None;
    for (_, line) in section.lines() {
        let words = line.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        match words.map_while(|word| word.parse().ok()).take(6).collect::<Vec<u8>>()[..] {
            [r, g, b, to_r, to_g, to_b] => {
                single.retain(|&state, _| state == 0);
                gradient = Some([(r, to_r), (g, to_g), (b, to_b)]);
            }
            [state, r, g, b, ..] => drop(single.insert(state, [r, g, b])),
            _ => {}
        }
    }
    let span = (states - 2).max(1);
    let shade = |step: usize, (from, to): (u8, u8)| {
        ((usize::from(from) * (span - step) + usize::from(to) * step) / span) as u8
    };
    let shaded =
        (1..states).filter_map(|state| Some((state as u8, gradient?.map(|ends| shade(state - 1, ends)))));
    shaded.chain(single).collect()
}
