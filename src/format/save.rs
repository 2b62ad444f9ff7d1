//! STUB (formats helper): `.rle`, `.toml` and `.pfs`, by extension.
use std::path::Path;

use crate::error::Result;
use crate::rule::Moment;

/// Writes the file whole or not at all. Gives notes on what the format left out.
pub(crate) fn save(path: &Path, moment: Moment, world: u32, rule_file: Option<&Path>) -> Result<Vec<String>> {
    todo!()
}
