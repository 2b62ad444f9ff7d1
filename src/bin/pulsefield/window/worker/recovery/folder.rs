//! The files of one recovery copy.
//!
//! | file | what it holds |
//! | --- | --- |
//! | `lock` | nothing. A window locks it while it uses the folder, and the system unlocks it however that window ends |
//! | `N.pfs` | what timeline N began from |
//! | `N.toml` with `N.json` | a recipe for that, which counts if there is no snapshot |
//! | `N.jsonl` | its journal, with one operation on each line |
//! | `film.toml` | the keyframes |
//! | `summary.json` | written last, and there only while some work is unsaved |

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it relies on the file locks of a desktop"
)]

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use pulsefield::files::PendingFile;
use pulsefield::film::{Keyframe, Script, ScriptFile};
use pulsefield::{Error, JournalEntry, Look, Result, Settings, Simulation};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Offer, Summary};

const LOCK: &str = "lock";
const FILM: &str = "film.toml";
const SUMMARY: &str = "summary.json";

/// A copy's folder, which no other window can use while this exists.
pub(in crate::window::worker) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub(super) fn create_in(root: &Path) -> Result<Self> {
        let create = || {
            fs::create_dir_all(root)?;
            let path = tempfile::Builder::new().prefix("copy-").tempdir_in(root)?.keep();
            // The file is locked before it has its name, or another window could take the folder for a leftover.
            let lock = tempfile::NamedTempFile::new_in(&path)?;
            lock.as_file().lock()?;
            io::Result::Ok(Self { _lock: lock.persist(path.join(LOCK))?, path })
        };
        create().map_err(|cause| unwritable(root, cause))
    }

    /// Fails if a window is using it.
    pub fn claim(path: &Path) -> Result<Self> {
        let lock = File::options().write(true).open(path.join(LOCK));
        match lock.map_err(TryLockError::Error).and_then(|lock| lock.try_lock().map(|()| lock)) {
            Ok(lock) => Ok(Self { path: path.into(), _lock: lock }),
            Err(TryLockError::Error(cause)) if cause.kind() != io::ErrorKind::NotFound => {
                Err(unreadable(path, cause))
            }
            Err(_) => Err(Error::input("another window has taken that recovery copy")),
        }
    }

    /// A folder with no summary holds nothing unsaved, and is removed. One whose summary cannot be read is left alone,
    /// since a later release may have written it.
    pub(super) fn into_offer(self) -> Option<Offer> {
        if matches!(self.file(SUMMARY).try_exists(), Ok(false)) {
            // If this fails, the next window tries again.
            self.remove().ok();
            return None;
        }
        let files = self.path.read_dir().ok()?.flatten();
        let changed = files.filter_map(|file| file.metadata().ok()?.modified().ok()).max()?;
        Some(Offer { summary: self.summary().ok()?, changed, folder: self.path })
    }

    pub(super) fn remove(self) -> Result<()> {
        // The summary goes first, so that half a copy is never offered.
        self.set_summary(None)?;
        let Self { path, _lock: lock } = self;
        // Windows removes no folder that holds an open file.
        drop(lock);
        match fs::remove_dir_all(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(unwritable(&path, cause)),
            _ => Ok(()),
        }
    }

    pub fn summary(&self) -> Result<Summary> {
        self.read_json(SUMMARY)
    }

    pub(super) fn set_summary(&self, summary: Option<&Summary>) -> Result<()> {
        let path = self.file(SUMMARY);
        match summary {
            Some(summary) => self.write_json(SUMMARY, summary),
            None if path.exists() => fs::remove_file(&path).map_err(|cause| unwritable(&path, cause)),
            None => Ok(()),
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
        let extend = || {
            let mut file = File::options().create(true).write(true).truncate(false).open(&path)?;
            file.set_len(length)?;
            file.seek(SeekFrom::Start(length))?;
            let mut out = BufWriter::new(file);
            for operation in operations {
                serde_json::to_writer(&mut out, operation)?;
                out.write_all(b"\n")?;
            }
            let mut file = out.into_inner()?;
            file.sync_data()?;
            file.stream_position()
        };
        extend().map_err(|cause| unwritable(&path, cause))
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
