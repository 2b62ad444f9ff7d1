//! Saves one world as a NumPy array.

use crate::error::{Message, Result};
use crate::field::Area;
use crate::format::array::npy;
use crate::format::output::PendingFile;
use crate::setup::RunState;

/// Gives a note that says what it holds, if cells have left the first field.
pub(super) fn write(file: &mut PendingFile, run_state: RunState, world: u32) -> Result<Vec<Message>> {
    let (area, field) = (npy::write(file, run_state, world)?, run_state.field);
    let mut notes = Vec::new();
    if area != field.sizes()[world as usize].into() {
        let (path, Area { width, height, .. }) = (file.path().display(), area);
        let corner = area.moved(field.origin()).corner();
        notes.push(format!("{path} holds the {width}x{height} cells from position {corner}").into());
    }
    Ok(notes)
}
