//! Patterns on their way to and from the clipboard.

use super::kind::{self, Kind};
use super::pattern::rle_writer;
use super::{pattern, text};
use crate::error::{Error, Message, Result};
use crate::field::Patch;
use crate::rule::Rule;

/// Reads a pattern of any text format, in `rule`'s states. Also gives notes on what was left out.
pub(crate) fn patch_from_text(text: &str, rule: &Rule) -> Result<(Patch, Vec<Message>)> {
    let file = "the pasted text";
    let text = text::decode(file, text.into())?;
    match kind::of(file, &text, "")? {
        Kind::Pattern(format) => {
            let pattern = pattern::read(file, &text, format)?;
            let notes = pattern.notes(file);
            Ok((pattern.into_patch(file, rule)?, notes))
        }
        _ => Err(Error::input(format!("{file} is no pattern"))),
    }
}

/// Writes a patch as RLE.
pub(crate) fn patch_to_text(patch: &Patch, rule: &Rule) -> Result<String> {
    rle_writer::text_of(patch, rule)
}
