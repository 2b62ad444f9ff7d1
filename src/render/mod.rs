//! STUB (render helper): camera, palette, and the passes that read the field buffers.
use std::path::Path;

use crate::error::Result;
use crate::rule::Moment;

/// A PNG with a pixel a cell, streamed, with no adapter. Whole or not at all.
pub(crate) fn save_cells_png(path: &Path, moment: Moment, world: u32) -> Result<()> {
    todo!()
}
