//! A file that a document was read from or saved to.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(super) struct KnownFile {
    pub path: PathBuf,
    /// Its length and its time of change, when it was last read or written here.
    seen: Option<(u64, SystemTime)>,
}

impl KnownFile {
    /// `None` unless it is a plain file, which can be read again.
    pub fn at(path: &Path) -> Option<Self> {
        (path.is_file() && path != Path::new("-")).then(|| Self { path: path.into(), seen: look_at(path) })
    }

    pub fn has_changed(&self) -> bool {
        look_at(&self.path) != self.seen
    }

    /// Whether this is one of its names.
    pub fn is(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.path.canonicalize().is_ok_and(|own| own == path))
    }
}

fn look_at(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
