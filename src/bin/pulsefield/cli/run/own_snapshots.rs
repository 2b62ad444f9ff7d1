//! The files that a run may replace before it has reached its end: the snapshot that it resumed, and its checkpoints.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pulsefield::platform::fs::FileStamp;

/// Each is filed under the name that `--out` asked for. If another run writes to it, it is no longer ours.
#[derive(Default)]
pub(super) struct OwnSnapshots(BTreeMap<PathBuf, (PathBuf, FileStamp)>);

impl OwnSnapshots {
    /// Takes the file at `path`, as it is now, to be this run's latest for an output.
    pub fn claim(&mut self, asked: &Path, path: PathBuf) {
        self.0.extend(FileStamp::of(&path).map(|stamp| (asked.to_owned(), (path, stamp))));
    }

    pub fn of(&self, asked: &Path) -> Option<&Path> {
        let (path, claimed) = self.0.get(asked)?;
        (FileStamp::of(path) == Some(*claimed)).then_some(path)
    }

    /// Removes a checkpoint that has a name of its own, once the finished output has been written.
    pub fn remove_superseded(&self, asked: &Path) {
        if let Some(checkpoint) = self.of(asked).filter(|&path| path != asked) {
            // If this fails, all that is lost is some room on the disk.
            let _ = std::fs::remove_file(checkpoint);
        }
    }
}
