//! A file that a document was read from or saved to.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's length and its time of change.
pub(super) type Stamp = (u64, SystemTime);

pub(super) struct KnownFile {
    pub path: PathBuf,
    /// As it was when it was last read or written here.
    seen: Option<Stamp>,
}

impl KnownFile {
    /// `None` unless it is a plain file, which can be read again.
    pub fn at(path: &Path) -> Option<Self> {
        (path.is_file() && path != Path::new("-")).then(|| Self { path: path.into(), seen: stamp_of(path) })
    }

    pub fn has_changed(&self) -> bool {
        stamp_of(&self.path) != self.seen
    }

    /// Whether this is one of its names.
    pub fn is(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.path.canonicalize().is_ok_and(|own| own == path))
    }
}

pub(super) fn stamp_of(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
