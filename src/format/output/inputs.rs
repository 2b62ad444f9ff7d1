//! The files that this process has read, which its outputs must leave alone.
//!
//! They are noted where every file is read, and not handed up by each reader. One that is reached only through another,
//! such as the palette of a script or the colours beside a rule's table, therefore cannot be missed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// `-` stands for standard input.
pub(in crate::format) fn note_input(path: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
}

/// The first of them that passes a test.
pub(super) fn find(test: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).iter().find(|path| test(path)).cloned()
}
