//! The file that a document's cells were read from.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(super) struct InputFile {
    path: PathBuf,
    /// Its length and its time of change, when it was last read or written here.
    seen: Option<(u64, SystemTime)>,
}

impl InputFile {
    /// `None` unless it is a plain file, which can be read again.
    pub fn at(path: &Path) -> Option<Self> {
        (path.is_file() && path != Path::new("-")).then(|| Self { path: path.into(), seen: look_at(path) })
    }

    pub fn has_changed(&self) -> bool {
        look_at(&self.path) != self.seen
    }

    /// A save of our own is no reason to read the file again.
    pub fn note_save(&mut self, saved: &Path) {
        if saved.canonicalize().is_ok_and(|saved| self.path.canonicalize().is_ok_and(|own| own == saved)) {
            self.seen = look_at(&self.path);
        }
    }
}

fn look_at(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
