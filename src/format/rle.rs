//! STUB (formats helper): RLE.
use crate::error::Result;
use crate::field::Patch;
use crate::rule::Rule;

/// For the clipboard: a pattern of any text format, in `rule`'s states.
pub(crate) fn patch_from_text(text: &str, rule: &Rule) -> Result<Patch> {
    todo!()
}

/// For the clipboard.
pub(crate) fn patch_to_text(patch: &Patch, rule: &Rule) -> Result<String> {
    todo!()
}
