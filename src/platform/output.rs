//! Every output is written through here. A plain file is written whole or not at all; a stream gets its bytes as
//! they come. No output replaces a file that its run has read, and no unfinished one replaces another run's file.

use std::fmt::Display;
use std::io;
use std::path::Path;

pub use super::inputs::Inputs;
pub(crate) use super::inputs::note_input;
pub use super::system::output::{Destination, PendingFile};
#[cfg(not(target_family = "wasm"))]
pub use super::system::output::{discard_temporaries, unfinished_name};
use crate::error::Error;

/// Tells the user that an output has a name of its own.
pub fn unfinished_note(asked: &Path, own: &Path) -> String {
    format!("the earlier {} is kept, and the unfinished one is {}", asked.display(), own.display())
}

/// The error for an output that is found to be unwritable before any work is done.
pub(super) fn refusal(path: &Path, cause: io::Error) -> Error {
    Error::input(format!("cannot write {}: {cause}", path.display()))
}

/// The error to report for a failed write to an output.
pub(crate) fn failure(path: &Path, cause: impl Display) -> Error {
    Error::run(format!("cannot write {}: {cause}", path.display()))
}

/// The error for a failed write, from code that does not know the output's name. Its caller adds that.
pub(crate) fn write_error(cause: impl Display) -> Error {
    Error::run(cause.to_string())
}
