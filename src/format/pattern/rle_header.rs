//! The lines of an RLE that come before its cells: the header, and Golly's `#CXRLE`.

use super::parsed::Head;
use super::tags::{generation, offset};
use crate::error::quoted;
use crate::field::{Point, Size};

/// Whether a line begins as `x = 3, y = 3` does.
pub(crate) fn is_header(line: &str) -> bool {
    line.split_once('=').is_some_and(|(key, value)| match key.trim_end() {
        "x" | "X" | "y" | "Y" => value.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-'),
        key => key.eq_ignore_ascii_case("rule") && value.contains(|c: char| c.is_ascii_digit()),
    })
}

/// Reads a header into `head`. Gives whether it has a size.
pub(super) fn read(head: &mut Head, number: usize, line: &str) -> Result<bool, String> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    // A `#` begins a comment, except where it names the neighbourhood of a wide rule.
    let is_comment = |&(at, _): &(usize, _)| !line[..at].ends_with(",N") && !line[..at].ends_with(",n");
    let mut rest = line.match_indices('#').find(is_comment).map_or(line, |(at, _)| &line[..at]);
    let mut has_size = false;
    while !rest.is_empty() {
        let (key, value) = rest.split_once('=').ok_or("write the header as `x = 3, y = 3, rule = B3/S23`")?;
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim_start());
        // A rule may hold commas and blanks, so its end is the comma before the next key.
        let end = match key.as_str() {
            "rule" => value.split_once('=').and_then(|(before, _)| before.rfind(',')),
            _ => value.find(is_separator),
        };
        let (value, after) = value.split_at(end.unwrap_or(value.len()));
        rest = after.trim_start_matches(is_separator);
        match (key.as_str(), value.trim_end_matches(is_separator)) {
            ("x", _) => (head.promised[0], has_size) = (side(&key, value)?, true),
            ("y", _) => (head.promised[1], has_size) = (side(&key, value)?, true),
            ("rule", "") => {}
            ("rule", rule) if rule.contains('$') => {
                return Err(format!("the rule {} runs into cells: start them on a new line", quoted(rule)));
            }
            ("rule", rule) => head.rule = Some((rule.to_owned(), number)),
            _ => head.note(
                number,
                format!("the header's key {} is not x, y or rule, so it is ignored", quoted(&key)),
            ),
        }
    }
    Ok(has_size)
}

/// A side that no bounded field could have is of no use for centring. It gives `None`, and the cells decide it.
fn side(key: &str, value: &str) -> Result<Option<u64>, String> {
    let side: i128 = value.parse().map_err(|_| format!("{key} = {} is no size", quoted(value)))?;
    Ok(u64::try_from(side).ok().filter(|&side| side <= Size::MAX_SIDE.into()))
}

/// Reads what follows `#CXRLE`. The step goes into `head`, and the position, if there is one, is returned.
pub(super) fn read_extension(head: &mut Head, pairs: &str) -> Result<Option<Point>, String> {
    let mut position = None;
    let mut pieces = pairs.split('=').map(str::trim).peekable();
    let mut key = pieces.next().unwrap_or("");
    while let Some(piece) = pieces.next() {
        // Between two equals signs lie a value and the next key.
        let (value, next_key) = match pieces.peek() {
            Some(_) => piece.rsplit_once(char::is_whitespace).unwrap_or((piece, "")),
            None => (piece, ""),
        };
        if key.eq_ignore_ascii_case("Gen") {
            head.step = generation(value)?;
        } else if key.eq_ignore_ascii_case("Pos") {
            let (x, y) = value.split_once(',').ok_or("write the position as Pos=x,y")?;
            position = Some(Point::new(offset(x)?, offset(y)?));
        }
        key = next_key;
    }
    Ok(position)
}
