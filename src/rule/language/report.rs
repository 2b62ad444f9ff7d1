//! Showing what is wrong with a file, at its line and column.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::cursor::lines;
use super::syntax::Span;
use crate::error::Error;

/// Problems past this many are only counted.
const MOST_SHOWN: usize = 200;
/// Of a long line, this many bytes are shown on each side of where the problem begins.
const CONTEXT_BYTES: usize = 100;

/// Something wrong at one place in a text.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    span: Span,
    message: String,
    hint: String,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: hint.into() }
    }

    /// The same problem, at another place.
    pub fn moved(self, to: impl FnOnce(Span) -> Span) -> Self {
        Self { span: to(self.span), ..self }
    }

    /// `line` is the line that it begins in, and `number` that line's number.
    fn render(&self, level: Level, file: &str, text: &str, number: usize, line: Span) -> String {
        let start = text.floor_char_boundary(self.span.start.clamp(line.start, line.end));
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES).max(line.start));
        let to = text.floor_char_boundary((start + CONTEXT_BYTES).min(line.end));
        let end = text.floor_char_boundary(self.span.end.clamp(start, to));
        let column = text[line.start..start].trim_start_matches('\u{feff}').chars().count() + 1;
        let cut = |is_cut| if is_cut { "..." } else { "" };
        let (before, after) = (cut(from > line.start), cut(to < line.end));
        let marked = start - from + before.len()..end - from + before.len();
        let snippet = Snippet::source(format!("{before}{}{after}", &text[from..to]))
            .line_start(number)
            .annotation(AnnotationKind::Primary.span(marked));
        let group = level
            .primary_title(excerpt(&self.message, 300))
            .element(Origin::path(file).line(number).char_column(column))
            .element(snippet)
            .element(Level::HELP.message(&self.hint));
        Renderer::plain().term_width(usize::from(u16::MAX)).render(&[group])
    }
}

/// The problems of one file. It keeps the first few in the text, and counts the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problems {
    /// In the order of the text.
    first: Vec<Problem>,
    count: usize,
}

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        self.count += 1;
        let index = self.first.partition_point(|earlier| earlier.span.start <= problem.span.start);
        self.first.insert(index, problem);
        self.first.truncate(MOST_SHOWN);
    }

    /// Fails with all of them, if there are any.
    pub fn into_result(self, file: &str, text: &str) -> Result<(), Error> {
        if self.count == 0 { Ok(()) } else { Err(self.as_error(file, text)) }
    }

    /// The error for a file that has this one problem.
    pub fn only(problem: Problem, file: &str, text: &str) -> Error {
        Self { first: vec![problem], count: 1 }.as_error(file, text)
    }

    fn as_error(&self, file: &str, text: &str) -> Error {
        Error::input(self.render(Level::ERROR, file, text).join("\n\n"))
    }

    pub fn as_warnings(&self, file: &str, text: &str) -> Vec<String> {
        self.render(Level::WARNING, file, text)
    }

    fn render(&self, level: Level, file: &str, text: &str) -> Vec<String> {
        let mut lines = (1..).zip(lines(text));
        let mut current = lines.next().unwrap_or((1, 0..0));
        let mut rendered = Vec::new();
        for problem in &self.first {
            while current.1.end < problem.span.start
                && let Some(next) = lines.next()
            {
                current = next;
            }
            rendered.push(problem.render(level.clone(), file, text, current.0, current.1.clone()));
        }
        if self.count > self.first.len() {
            let title = format!("{file} has {} more, which are not shown", self.count - self.first.len());
            let group = annotate_snippets::Group::with_title(level.primary_title(title));
            rendered.push(Renderer::plain().render(&[group]));
        }
        rendered
    }
}

/// The text, cut short if it has more than `most` characters.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
