//! What a saved pattern says of its run besides the cells. It is JSON in comments, which other programs pass over.

use serde::{Deserialize, Serialize};

use crate::rule::saved::SavedRule;

/// Each line of the JSON follows this.
pub(super) const TAG: &str = "#C Pulsefield=";
/// Golly reads the end of a line of over 20,000 bytes as cells.
const MAX_LINE_BYTES: usize = 4000;

/// Files store these names, so they may never change.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::format) struct Carried {
    /// The rule's name in the header. A program that keeps comments may change the header, and then none of this holds.
    pub header: String,
    /// Absent if the header or the `@RULE` after the cells says it all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<SavedRule>,
    /// The pulse rule's count of all folds.
    #[serde(skip_serializing_if = "is_default")]
    pub void: u64,
    /// Whether a B0 rule ran on true cells where Golly would run it on its own.
    #[serde(skip_serializing_if = "is_default")]
    pub true_cells: bool,
    /// Golly's position for the row that one of Wolfram's odd rules draws next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_row: Option<i64>,
    /// The position that the draws of chance count from.
    #[serde(skip_serializing_if = "is_default")]
    pub chance_origin: [i64; 2],
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Carried {
    /// The comments, or nothing if the header says it all. Each line of a rule's text gets a line, to stay legible.
    pub fn lines(&self) -> String {
        if *self == (Self { header: self.header.clone(), ..Self::default() }) {
            return String::new();
        }
        let json = serde_json::to_string(self).expect("it is plain data");
        let mut text = String::new();
        for mut rest in json.split_inclusive("\\n") {
            while !rest.is_empty() {
                let line;
                (line, rest) = rest.split_at(rest.floor_char_boundary(MAX_LINE_BYTES));
                // Readers and editors drop the blanks at the end of a line, so a last one is spelled out.
                text += &match line.chars().next_back().filter(|last| last.is_whitespace()) {
                    Some(last) => {
                        format!("{TAG}{}\\u{:04x}\n", &line[..line.len() - last.len_utf8()], last as u32)
                    }
                    None => format!("{TAG}{line}\n"),
                };
            }
        }
        text
    }
}
