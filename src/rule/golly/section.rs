//! Finding the sections of a `.rule` file, such as `@TABLE`, and reading their lines.

use crate::error::{Error, Message, quoted};

/// The text from a heading such as `@TABLE` up to the next heading.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    file: &'a str,
    /// The number of the heading's line.
    pub line: usize,
    /// The heading's word, without its `@`.
    pub title: &'a str,
    /// What follows the title on the heading's line.
    pub argument: &'a str,
    /// The text from the heading to the end of the file.
    text: &'a str,
}

impl<'a> Section<'a> {
    /// All the sections of a text. Errors call the text `file`, and number its lines from `first_line`.
    pub fn all(file: &'a str, first_line: usize, text: &'a str) -> impl Iterator<Item = Self> {
        let mut rest = text;
        (first_line..).zip(text.split_inclusive('\n')).filter_map(move |(line, content)| {
            let text = rest;
            rest = &rest[content.len()..];
            heading(content).map(|(title, argument)| Self { file, line, title, argument, text })
        })
    }

    /// Whether it has one of these titles, in any case.
    pub fn is_titled(self, titles: &[&str]) -> bool {
        titles.iter().any(|title| title.eq_ignore_ascii_case(self.title))
    }

    /// The lines after the heading, each with its number. Comments and outer blanks are removed, and lines that are
    /// then empty are left out.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.whole_lines()
            .map(|(number, line)| (number, line.split('#').next().unwrap_or("").trim()))
            .filter(|(_, line)| !line.is_empty())
    }

    /// The lines after the heading as they are written, each with its number.
    pub fn whole_lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        (self.line..).zip(self.text.lines()).skip(1).take_while(|(_, line)| heading(line).is_none())
    }

    pub fn warning(self, line: usize, cause: &str) -> String {
        format!("warning: {}:{line}: {cause}", self.file)
    }

    pub fn error(self, line: usize, cause: impl Into<Message>) -> Error {
        Error::at_line(self.file, line, cause)
    }
}

/// A heading's title, and the rest of its line.
fn heading(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start().strip_prefix('@')?;
    Some(line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len())))
}

/// Reads a number of states, which tables, trees and rulestrings all write in the same way.
pub(super) fn state_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (2..=256).contains(count));
    count.ok_or_else(|| format!("the number of states is from 2 to 256, not {}", quoted(text)))
}
