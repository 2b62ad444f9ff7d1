//! A file that a document was read from or saved to.

use std::path::{Path, PathBuf};

use pulsefield::platform::fs;
use pulsefield::platform::fs::FileStamp;

pub(super) struct KnownFile {
    pub path: PathBuf,
    /// As it was when it was last read or written here.
    seen: Option<FileStamp>,
}

impl KnownFile {
    /// `None` unless it is a plain file, which can be read again.
    pub fn at(path: &Path) -> Option<Self> {
        (fs::is_file(path) && path != Path::new("-"))
            .then(|| Self { path: path.into(), seen: FileStamp::of(path) })
    }

    pub fn has_changed(&self) -> bool {
        FileStamp::of(&self.path) != self.seen
    }

    /// Whether this is one of its names.
    pub fn is(&self, path: &Path) -> bool {
        fs::is_same(path, &self.path)
    }
}
