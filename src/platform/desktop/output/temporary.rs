//! Temporary files, which the process can remove even when it has to exit without unwinding.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static TEMPORARIES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn temporaries() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file, and then calls `exit`. No other thread can create or rename one in between.
pub fn discard_temporaries(exit: impl FnOnce()) {
    let paths = temporaries();
    // The process is ending, so there is nothing to do about a failure.
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    exit();
}

/// The name of a file that is removed when this is dropped, unless it has been renamed.
pub(super) struct Temporary(PathBuf);

impl Temporary {
    pub fn create_in(folder: &Path) -> io::Result<(File, Self)> {
        let mut paths = temporaries();
        // It is created like any other file, to get the user's usual permissions and not a temporary file's.
        let file = tempfile::Builder::new()
            .prefix(".pulsefield-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, path) = file.keep()?;
        paths.insert(path.clone());
        Ok((file, Self(path)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Replaces `target` in one step.
    pub fn rename(self, target: &Path) -> io::Result<()> {
        let mut paths = temporaries();
        fs::rename(&self.0, target)?;
        paths.remove(&self.0);
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut paths = temporaries();
        if paths.remove(&self.0) {
            // Whatever caused the drop is being reported already.
            let _ = fs::remove_file(&self.0);
        }
    }
}
