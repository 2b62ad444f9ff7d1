//! The files of one recovery copy.
//!
//! | file | what it holds |
//! | --- | --- |
//! | `lock` | nothing. On a desktop, a window locks it while it uses the folder, and the system unlocks it however that window ends |
//! | `N.pfs` | what timeline N began from |
//! | `N.toml` with `N.json` | a recipe for that, which counts if there is no snapshot |
//! | `N.jsonl` | its journal, with one operation on each line |
//! | `film.toml` | the keyframes |
//! | `summary.json` | written last, and there only while some work is unsaved |

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pulsefield::files::PendingFile;
use pulsefield::film::{Keyframe, Script, ScriptFile};
use pulsefield::platform::fs::{self, FileStamp, FolderLock};
use pulsefield::{Error, JournalEntry, Look, Result, Settings, Simulation};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Offer, Summary};

const FILM: &str = "film.toml";
const SUMMARY: &str = "summary.json";

/// A copy's folder, which no other window can use while this exists.
pub(in crate::window::worker) struct Folder {
    path: PathBuf,
    _lock: FolderLock,
}

impl Folder {
    pub(super) fn create_in(root: &Path) -> Result<Self> {
        let (path, lock) = FolderLock::on_new_folder(root).map_err(|cause| unwritable(root, cause))?;
        Ok(Self { path, _lock: lock })
    }

    /// Fails if a window is using it.
    pub fn claim(path: &Path) -> Result<Self> {
        let lock = FolderLock::on(path).map_err(|cause| unreadable(path, cause))?;
        let lock = lock.ok_or_else(|| Error::input("another window has taken that recovery copy"))?;
        Ok(Self { path: path.into(), _lock: lock })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// A folder that holds nothing unsaved is removed. One whose summary cannot be read is left alone, since a later release may
    /// have written it.
    pub(super) fn into_offer(self) -> Option<Offer> {
        let files: Vec<_> = fs::list(&self.path).ok()?.collect();
        let summary = files.contains(&self.file(SUMMARY)).then(|| self.summary()).transpose().ok()?;
        let Some(summary) = summary.filter(|summary| !summary.is_saved) else {
            // If this fails, the next window tries again.
            self.remove().ok();
            return None;
        };
        let changed = files.iter().filter_map(|file| FileStamp::of(file)).map(FileStamp::changed).max()?;
        Some(Offer { summary, changed, folder: self.path })
    }

    pub(super) fn remove(self) -> Result<()> {
        // The summary goes first, so that half a copy is never offered.
        self.set_summary(None)?;
        let Self { path, _lock: lock } = self;
        // Windows removes no folder that holds an open file.
        drop(lock);
        fs::remove(&path).map_err(|cause| unwritable(&path, cause))
    }

    pub fn summary(&self) -> Result<Summary> {
        self.read_json(SUMMARY)
    }

    pub(super) fn set_summary(&self, summary: Option<&Summary>) -> Result<()> {
        let path = self.file(SUMMARY);
        match summary {
            Some(summary) => self.write_json(SUMMARY, summary),
            None => fs::remove(&path).map_err(|cause| unwritable(&path, cause)),
        }
    }

    /// The keyframes as they were, even those that could not be recorded.
    pub fn film(&self, run: &Simulation) -> Result<Script> {
        Ok(ScriptFile::read(&self.file(FILM))?.draft(&run.into(), Keyframe::new(0, Look::default())))
    }

    pub(super) fn set_film(&self, film: &Script) -> Result<()> {
        self.write_script(FILM, film, &Settings::default())
    }

    pub fn journal(&self, timeline: u32) -> Result<Vec<JournalEntry>> {
        let path = self.file(&format!("{timeline}.jsonl"));
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| unreadable(&path, cause))?,
        };
        // The window may have ended in the middle of the last line.
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        lines.map(|line| serde_json::from_slice(line).map_err(|cause| unreadable(&path, cause))).collect()
    }

    /// Goes on with a journal of `length` bytes, over whatever a failed write has left after them. Gives the new length.
    pub(super) fn extend_journal(
        &self,
        timeline: u32,
        length: u64,
        operations: &[JournalEntry],
    ) -> Result<u64> {
        let path = self.file(&format!("{timeline}.jsonl"));
        let mut lines = Vec::new();
        for operation in operations {
            serde_json::to_writer(&mut lines, operation).map_err(|cause| unwritable(&path, cause))?;
            lines.push(b'\n');
        }
        fs::write_after(&path, length, &lines).map_err(|cause| unwritable(&path, cause))?;
        Ok(length + lines.len() as u64)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(super) fn read_json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let path = self.file(name);
        let bytes = fs::read(&path).map_err(|cause| unreadable(&path, cause))?;
        serde_json::from_slice(&bytes).map_err(|cause| unreadable(&path, cause))
    }

    pub(super) fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(name, &serde_json::to_vec(value).map_err(|cause| unwritable(&self.file(name), cause))?)
    }

    pub(super) fn write_script(&self, name: &str, script: &Script, field: &Settings) -> Result<()> {
        self.write(name, script.to_toml(field, &self.path).as_bytes())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = PendingFile::create(&self.file(name))?;
        file.write_all(bytes).map_err(|cause| file.failure(cause))?;
        file.commit()
    }
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    Error::run(format!("cannot read {}: {cause}", path.display()))
}

fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::run(format!("cannot write {}: {cause}", path.display()))
}
