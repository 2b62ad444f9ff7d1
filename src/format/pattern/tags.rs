//! The lines that begin with `#` and the values in them, which several formats share.

use super::carried;
use crate::error::quoted;
use crate::field::{Area, Point, Size};
use crate::format::grid::Suffix;
use crate::format::{MAX_STEP, text};
use crate::rule::Rule;
use crate::rule::golly::unsupported_family;
use crate::rule::wide::is_wide_notation;

// To Golly these lines are comments.
const FIRST_FIELD: &str = "#C FirstField=";
const OWN_RULE: &str = "#C OwnRule=";

/// Whether a comment is one of those to which we give a meaning.
pub(super) fn is_own_comment(line: &str) -> bool {
    [FIRST_FIELD, OWN_RULE, carried::TAG].iter().any(|start| text::after(start, line).is_some())
}

/// The line that gives our own name for the rule that the header calls `in_header`.
pub(super) fn own_rule_line(own_name: &str, in_header: &str) -> String {
    format!("{OWN_RULE}{own_name} for {in_header}\n")
}

/// Our own name for the rule and the header's, if this is their line.
pub(super) fn own_rule(line: &str) -> Option<(&str, &str)> {
    text::after(OWN_RULE, line)?.rsplit_once(" for ")
}

/// Whether a line is XLife's `#I FILE X Y`, which lays another file's cells on the field.
pub(super) fn is_include(line: &str) -> bool {
    tagged("#I", line, |_| false).is_some_and(|rest| rest.split_whitespace().nth(1).is_none_or(is_numbers))
}

/// The rectangle from which release 0.2.0 counted an open field, if this is its line.
pub(super) fn first_field(line: &str) -> Result<Option<Area>, String> {
    let Some(numbers) = text::after(FIRST_FIELD, line) else { return Ok(None) };
    let numbers: Vec<i64> = numbers.splitn(5, ',').map(offset).collect::<Result<_, _>>()?;
    let &[x, y, width @ (1..), height @ (1..)] = &numbers[..] else {
        return Err("write the first field as FirstField=x,y,width,height".into());
    };
    let size = Size::checked(width as u64, height as u64).map_err(|error| error.to_string())?;
    Ok(Some(Area::at(Point::new(x, y), size)))
}

/// One coordinate of a position.
pub(super) fn offset(text: &str) -> Result<i64, String> {
    let offset =
        text.trim().parse().ok().filter(|offset: &i64| offset.unsigned_abs() <= Point::LIMIT as u64 + 1);
    offset.ok_or_else(|| format!("{} is no position: a whole number within the limit of 2^62", quoted(text)))
}

pub(super) fn generation(text: &str) -> Result<u64, String> {
    let step = text.trim().replace(',', "").parse().ok().filter(|&step| step <= MAX_STEP);
    step.ok_or_else(|| {
        format!("{} is no generation: a whole number up to the limit of {MAX_STEP}", quoted(text))
    })
}

/// What follows a tag such as `#R`. With no blank between them it must be a value, or else the line is a comment.
pub(super) fn tagged<'a>(tag: &str, line: &'a str, is_value: fn(&str) -> bool) -> Option<&'a str> {
    line.strip_prefix(tag)
        .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace) || is_value(rest))
        .map(str::trim)
}

/// What follows `#R` or `#r`.
pub(super) fn rule_tag(line: &str) -> Option<&str> {
    tagged("#R", line, is_rulestring).or_else(|| tagged("#r", line, is_rulestring))
}

/// True also for a rulestring that cannot be run, so that it is refused and not taken for a comment.
pub(super) fn is_rulestring(text: &str) -> bool {
    let name = Suffix::split(text).0;
    let counts = name.trim_start_matches(['B', 'b', 'S', 's']);
    Rule::from_rulestring(name).is_ok()
        || is_wide_notation(name)
        || unsupported_family(name).is_some()
        || (counts.contains('/') && counts.starts_with(|c: char| c.is_ascii_digit() || c == '/'))
}

/// True also for numbers that are out of range, so that they are refused and not taken for a comment.
pub(super) fn is_numbers(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "+-,".contains(c))
}
