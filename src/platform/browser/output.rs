//! Outputs, which become downloads unless they lie in the state folder.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::fs;
use crate::error::{Error, Result};
use crate::platform::output::failure;

#[wasm_bindgen(js_namespace = platform)]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
}

/// Where the bytes for an output's name end up.
#[derive(Debug)]
pub struct Destination;

impl Destination {
    /// The browser takes any name.
    pub fn of(_: &Path) -> Result<Self> {
        Ok(Self)
    }

    /// A page has no streams.
    pub fn is_stream(&self) -> bool {
        false
    }

    /// A download replaces nothing.
    pub fn overwrites(&self, _: &Path) -> bool {
        false
    }

    pub(in crate::platform) fn try_out(&self) -> io::Result<()> {
        Ok(())
    }
}

/// An output that is being written. Nothing comes of it until [`Self::commit`] is called.
pub struct PendingFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl PendingFile {
    /// It begins empty.
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), bytes: Vec::new() })
    }

    /// The bytes that `write` would put in a file of this name.
    pub(crate) fn capture(path: &Path, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<u8>> {
        let mut file = Self::create(path)?;
        write(&mut file).map(|()| file.bytes)
    }

    /// Its name, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A page has no streams.
    pub fn is_stream(&self) -> bool {
        false
    }

    /// A page has no pipes.
    pub fn reader_has_left(&self) -> bool {
        false
    }

    /// The error to report for a failed write.
    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        failure(&self.path, cause)
    }

    /// An unfinished download replaces nothing either, so it keeps its name.
    pub fn set_aside(&mut self) -> Result<Option<PathBuf>> {
        Ok(None)
    }

    /// Completes the output.
    pub fn commit(self) -> Result<()> {
        if fs::is_kept(&self.path) {
            return fs::write_after(&self.path, 0, &self.bytes).map_err(|cause| self.failure(cause));
        }
        download(&self.path.file_name().unwrap_or_default().to_string_lossy(), &self.bytes);
        Ok(())
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
