//! Where the bytes for an output's name end up.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::Sink;
use crate::error::Result;
use crate::platform::output::refusal;
use crate::platform::paths;

/// Linux's own limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// Where the bytes for an output's name end up.
#[derive(Debug)]
pub enum Destination {
    /// A plain file that is created or replaced. The path has no symbolic links left in it.
    File(PathBuf),
    /// `-`, or another name for the file that standard output goes to.
    StandardOutput,
    /// Another name for the file that standard error goes to.
    StandardError,
    /// A pipe, a device, or a descriptor that the process was given. It is appended to, never replaced.
    Stream(PathBuf),
}

impl Destination {
    /// Follows symbolic links, even to a file that does not exist yet. No stream is opened, since a pipe's reader
    /// would take the closing for the end of the output.
    pub fn of(path: &Path) -> Result<Self> {
        if paths::is_standard_stream(path) {
            return Ok(Self::StandardOutput);
        }
        Self::find(path).map_err(|cause| refusal(path, cause))
    }

    fn find(path: &Path) -> io::Result<Self> {
        let existing = match path.metadata() {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            found => found.ok(),
        };
        if existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(io::Error::other("it is a folder, not a plain file"));
        }
        let target = follow_links(path)?;
        let Some(existing) = existing else { return Ok(Self::File(target)) };
        let descriptor = descriptor_name(&target);
        let is_same_as = |standard: io::Result<Handle>| {
            existing.is_file()
                && standard.is_ok_and(|one| Handle::from_path(path).is_ok_and(|own| own == one))
        };
        if descriptor.is_some_and(|name| name == "1") || is_same_as(Handle::stdout()) {
            Ok(Self::StandardOutput)
        } else if descriptor.is_some_and(|name| name == "2") || is_same_as(Handle::stderr()) {
            Ok(Self::StandardError)
        } else if descriptor.is_some() || !existing.is_file() {
            Ok(Self::Stream(target))
        } else if existing.permissions().readonly() {
            Err(io::Error::other("it is read-only"))
        } else {
            Ok(Self::File(target))
        }
    }

    /// Whether it is anything but a plain file.
    pub fn is_stream(&self) -> bool {
        !matches!(self, Self::File(_))
    }

    /// Whether writing to both would mix their bytes or lose those of one.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::StandardOutput, Self::StandardOutput) | (Self::StandardError, Self::StandardError) => true,
            (Self::File(one) | Self::Stream(one), Self::File(other) | Self::Stream(other)) => {
                (one == other && one != Path::new("/dev/null")) || self.overwrites(other)
            }
            _ => false,
        }
    }

    /// Whether writing here would change the plain file that an input names. `-` names the one that standard input was
    /// redirected from.
    pub fn overwrites(&self, input: &Path) -> bool {
        let own = match self {
            Self::File(own) | Self::Stream(own) => plain_file(own),
            Self::StandardOutput => Handle::stdout().ok(),
            Self::StandardError => Handle::stderr().ok(),
        };
        let is_plain = |handle: &Handle| handle.as_file().metadata().is_ok_and(|file| file.is_file());
        let input =
            || if paths::is_standard_stream(input) { Handle::stdin().ok() } else { plain_file(input) };
        own.filter(is_plain).is_some_and(|own| Some(own) == input())
    }

    /// Finds out whether a plain file could be written, and leaves nothing behind.
    pub(in crate::platform) fn try_out(&self) -> io::Result<()> {
        if let Self::File(target) = self { Sink::replacing(target).map(drop) } else { Ok(()) }
    }

    /// Opens a stream. The standard ones share their position with whatever else the process prints.
    pub(super) fn open_stream(&self) -> io::Result<Box<dyn io::Write + Send>> {
        Ok(match self {
            Self::StandardOutput => Box::new(io::stdout()),
            Self::StandardError => Box::new(io::stderr()),
            Self::Stream(path) | Self::File(path) => Box::new(File::options().append(true).open(path)?),
        })
    }
}

/// A file's identity. Finding it opens the file, which would wait for ever on a pipe.
fn plain_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The absolute path at the end of a chain of links. It stops at an open descriptor, such as `/dev/fd/3`.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        // `file_name` overlooks a final `/` or `/.`.
        let ends_path =
            |name: &&OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        let name = path.file_name().filter(ends_path);
        let name = name.ok_or_else(|| io::Error::other("it names a folder, not a plain file"))?;
        let folder = paths::folder(&path).canonicalize()?;
        let found = folder.join(name);
        match found.read_link() {
            Ok(next) if descriptor_name(&found).is_none() => path = folder.join(next),
            _ => return Ok(found),
        }
    }
    Err(io::Error::other("its links form a loop"))
}

/// The number of the process's descriptor that a path without links stands for, if it does.
fn descriptor_name(path: &Path) -> Option<&OsStr> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    path.file_name().filter(|_| path.parent() == Some(&descriptors))
}
