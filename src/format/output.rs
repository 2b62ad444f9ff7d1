//! Files that are written whole or not at all.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Fault, Result};

/// A file that takes its name only when [`Self::commit`] is called. Until then an earlier file of that name
/// is untouched.
pub(crate) struct PendingFile {
    path: PathBuf,
    writer: BufWriter<NamedTempFile>,
}

impl PendingFile {
    /// Fails as bad input if the file could not be written, so that this can be found out before a run.
    pub fn create(path: &Path) -> Result<Self> {
        let refuse =
            |cause: &dyn std::fmt::Display| Fault::input(format!("cannot write {}: {cause}", path.display()));
        // `file_name` overlooks a final `/` or `/.`.
        let ends_path = |name: &OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        if !path.file_name().is_some_and(ends_path) {
            return Err(refuse(&"it names a folder, not a plain file"));
        }
        // A link is written through, not replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let earlier = match target.metadata() {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(refuse(&cause)),
            found => found.ok(),
        };
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Err(refuse(&"it is not a plain file"));
        }
        if earlier.as_ref().is_some_and(|earlier| earlier.permissions().readonly()) {
            return Err(refuse(&"it is read-only"));
        }
        let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        // Made like any other file, to get the user's usual permissions rather than a temporary file's.
        let file = tempfile::Builder::new()
            .prefix(".pulsefield-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))
            .map_err(|cause| refuse(&cause))?;
        if let Some(earlier) = earlier {
            file.as_file().set_permissions(earlier.permissions()).map_err(|cause| refuse(&cause))?;
        }
        Ok(Self { path: target, writer: BufWriter::new(file) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the contents are until the commit, for a child process to write to.
    pub fn temporary_path(&self) -> &Path {
        self.writer.get_ref().path()
    }

    /// The error to report for a failed write.
    pub fn failure(&self, cause: impl std::fmt::Display) -> Fault {
        failure(&self.path, cause)
    }

    pub fn commit(self) -> Result<()> {
        let Self { path, writer } = self;
        let file = writer.into_inner().map_err(|cause| failure(&path, cause.error()))?;
        file.as_file().sync_all().map_err(|cause| failure(&path, cause))?;
        file.persist(&path).map(drop).map_err(|cause| failure(&path, cause.error))
    }
}

/// The error to report for a failed write to a file.
pub(crate) fn failure(path: &Path, cause: impl std::fmt::Display) -> Fault {
    Fault::run(format!("cannot write {}: {cause}", path.display()))
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
