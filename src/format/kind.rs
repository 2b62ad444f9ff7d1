//! Tells a text file's format by its content.

use super::pattern::{self, Format, Style, dblife};
use super::text;
use crate::error::{Error, Result};
use crate::rule::golly::missing_heading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Pattern(Format),
    Project,
    /// A `.rules` file.
    Rules,
    /// A `.rule`, `.table` or `.tree` file.
    GollyRule,
}

/// The `extension` only settles what the content leaves open, so that a file with mistakes in it gets the errors
/// of the format that it was meant to be.
pub(super) fn of(file: &str, text: &str, extension: &str) -> Result<Kind> {
    let lines = text::lines(text).map(|(_, line)| line).filter(|line| !line.is_empty());
    let first = lines.clone().next().ok_or_else(|| Error::input(format!("{file} is empty")))?;
    let begins = |prefix: &str| text::after(prefix, first).is_some();
    let is_comment = |line: &str| {
        line.strip_prefix('#')
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()) || !is_rule(rest))
    };
    let content = lines.clone().filter(|line| !is_comment(line));
    let data = content.clone().filter(|line| !line.starts_with('!'));
    let first_data = data.clone().next().unwrap_or("");
    let is_heading =
        |line: &str| ["@RULE", "@TABLE", "@TREE"].iter().any(|title| text::after(title, line).is_some());
    let is_setting = |line: &str| {
        let names =
            ["!links ", "!set ", "!mirror ", "!wormhole ", "!background ", "!world ", "!states ", "!colo"];
        names.iter().any(|name| line.starts_with(name))
    };
    // A rule with a mistake in it may look like a drawing, unless that is plain plaintext.
    let may_be_drawing = |style: &Style| {
        content.clone().last() != Some("!")
            && (*style == Style::default()
                || !["toml", "rules", "rule", "table", "tree"].contains(&extension))
    };
    let has_positions = || lines.clone().any(|line| pattern::position_tag(line).is_some());
    Ok(if begins("[M2]") {
        Kind::Pattern(Format::Macrocell)
    } else if begins("#MCell") || begins("#MCLife") {
        Kind::Pattern(Format::MCell)
    } else if begins("#Life 1.05") || begins("#Life 1.06") {
        Kind::Pattern(Format::Life)
    } else if let Some(style) = Style::of(text, extension).filter(may_be_drawing) {
        Kind::Pattern(if has_positions() { Format::Life } else { Format::Drawing(style) })
    } else if pattern::is_pair(first_data) {
        Kind::Pattern(Format::Life)
    } else if is_heading(first_data) || missing_heading(text).is_some() {
        Kind::GollyRule
    } else if pattern::is_apgcode(first_data) {
        Kind::Pattern(Format::Apgcode)
    } else if pattern::begins_script(first_data) {
        Kind::Pattern(Format::Rle)
    } else if is_project(first_data) {
        Kind::Project
    } else if data.clone().take(20).any(pattern::is_rle_header) {
        Kind::Pattern(Format::Rle)
    } else if is_dblife(first, data) {
        Kind::Pattern(Format::Dblife)
    } else {
        match extension {
            "toml" => Kind::Project,
            "rules" => Kind::Rules,
            "rule" | "table" | "tree" => Kind::GollyRule,
            "cells" => Kind::Pattern(Format::Drawing(Style::default())),
            "rle" => Kind::Pattern(Format::Rle),
            _ if let Some(style) = Style::of_faulty_table(text) => Kind::Pattern(Format::Drawing(style)),
            _ if is_rule(first_data)
                || first_data.contains("//")
                || content.clone().take(1).any(is_setting) =>
            {
                Kind::Rules
            }
            _ if first.starts_with('!') && first != "!" && !first_data.contains('$') => {
                Kind::Pattern(Format::Drawing(Style::default()))
            }
            _ => Kind::Pattern(Format::Rle),
        }
    })
}

/// Whether a line looks like a rule of a rules file. Every rule has one of these signs, which no pattern has before
/// its final `!`.
fn is_rule(line: &str) -> bool {
    line.split('!').next().is_some_and(|line| line.contains([':', '=', '^', '@']))
}

/// Only a `!` comment or a move of the cursor tells rows with counts from RLE that has no header.
fn is_dblife<'a>(first_line: &str, data: impl Iterator<Item = &'a str>) -> bool {
    let mut data = data.peekable();
    data.peek().is_some_and(|line| first_line.starts_with('!') || dblife::is_move(line))
        && data.all(|line| dblife::is_row(line) || dblife::is_move(line))
}

fn is_project(first_line: &str) -> bool {
    let quoted = |value: &str| value.trim_start().starts_with(['"', '\'']);
    first_line.starts_with("[[")
        || first_line.split_once('=').is_some_and(|(key, value)| match key.trim().trim_matches(['"', '\'']) {
            "rule" => quoted(value),
            "step" => value.trim_start().starts_with(|c: char| c.is_ascii_digit()),
            key => key == "world" && value.contains('['),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_tells_the_format() {
        let plaintext = Kind::Pattern(Format::Drawing(Style::default()));
        for (text, kind) in [
            ("#C note: a=b\nX=3,Y=1\n3o!", Kind::Pattern(Format::Rle)),
            ("#1 in the list\nbo$2bo$3o! see: this", Kind::Pattern(Format::Rle)),
            ("ooo\n$bo!", Kind::Pattern(Format::Rle)),
            ("!Name: glider\n!\n.O\n..O\nOOO", plaintext),
            ("!set of gliders\n.O", plaintext),
            ("#Life 1.05\n#P\n*", Kind::Pattern(Format::Life)),
            ("#P-1 0\n* *", Kind::Pattern(Format::Life)),
            ("#Pulsar\nO O", plaintext),
            ("0 -1\n1 0", Kind::Pattern(Format::Life)),
            ("[M2] (golly)\n*$", Kind::Pattern(Format::Macrocell)),
            ("# note\nrule = 'a.rules'\n[[world]]", Kind::Project),
            ("x=A", Kind::Rules),
            ("#1Xa=X", Kind::Rules),
            ("!links L", Kind::Rules),
            ("// note\na$b:c", Kind::Rules),
            ("[[ world ]]\nsize = [1, 1]", Kind::Project),
            ("[[ GPS 8 ]]\n3o!", Kind::Pattern(Format::Rle)),
            ("! a row\n3.2O", Kind::Pattern(Format::Dblife)),
            ("3.2O", Kind::Pattern(Format::Rle)),
            ("#MCell 4.00\n#L A", Kind::Pattern(Format::MCell)),
            ("xs4_33/b3s23", Kind::Pattern(Format::Apgcode)),
            ("# old\nn_states:2", Kind::GollyRule),
            ("@RULE A\nx = 3, y = 3", Kind::GollyRule),
        ] {
            assert_eq!(of("f", text, ""), Ok(kind), "{text}");
        }
        assert_eq!(of("f", "x = 1, y = 1\no!", "toml"), Ok(Kind::Pattern(Format::Rle)));
        assert_eq!(of("f", "ab", "rules"), Ok(Kind::Rules));
    }
}
