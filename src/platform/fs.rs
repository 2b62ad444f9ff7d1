//! Finding and reading files. They are written through [`PendingFile`](crate::files::PendingFile).

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::paths::is_standard_stream;

/// Whether the name leads to anything.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Whether it leads to a plain file, which can be read again.
pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// Whether it leads to a folder.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Whether anything has this name, even a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether both names lead to one file.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The same path, in a form that still holds if the program changes its folder.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).ok().filter(|_| !is_standard_stream(path)).unwrap_or_else(|| path.into())
}

/// The paths of what is in a folder.
///
/// # Errors
/// If it cannot be read.
pub fn list(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(folder.read_dir()?.flatten().map(|entry| entry.path()))
}

/// Opens a file, or standard input for `-`. It also gives the length, or 0 if that is not known.
pub(crate) fn open(path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
    if is_standard_stream(path) {
        return Ok((Box::new(io::stdin()), 0));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((Box::new(file), length))
}

/// Makes a folder, and any that are missing above it.
pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

pub(crate) fn prints_to_terminal() -> bool {
    io::stdout().is_terminal()
}

/// The user's own folder.
pub fn home() -> Option<PathBuf> {
    std::env::home_dir()
}

/// Where the program keeps what it could work out again.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("pulsefield"))
}

/// Where the program keeps what the user would miss, but has not saved.
pub fn state_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("pulsefield"))
}

/// A file's length and its time of change. Another program that writes the file changes one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileStamp(u64, SystemTime);

impl FileStamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self(metadata.len(), metadata.modified().ok()?))
    }

    pub(crate) fn bytes(self) -> u64 {
        self.0
    }
}
