//! Saves one world, or an area of it, as a NumPy array.

use crate::error::{Message, Result};
use crate::field::Area;
use crate::format::array::{Part, npy};
use crate::platform::output::PendingFile;
use crate::setup::RunState;

/// Gives a note that says what it holds, if the live cells decided that.
pub(super) fn write(file: &mut PendingFile, run_state: RunState, part: Part) -> Result<Vec<Message>> {
    let area @ Area { width, height, .. } = npy::write(file, run_state, part)?;
    if part.area.is_some() || !run_state.field.topology().is_open() {
        return Ok(Vec::new());
    }
    let (path, corner) = (file.path().display(), area.corner());
    Ok(vec![format!("{path} holds the {width}x{height} cells from position {corner}").into()])
}
