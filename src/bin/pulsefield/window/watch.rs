//! Noticing that a file has been saved.

#![expect(clippy::disallowed_methods, reason = "only a desktop has files that other programs change")]

use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use pulsefield::{Error, Result};

/// A save is several events: the file is emptied or moved away, then written. It is over after this long.
const QUIET: Duration = Duration::from_millis(120);

/// Watches until it is dropped.
pub(super) struct FileWatch {
    _watcher: RecommendedWatcher,
}

impl FileWatch {
    /// Watches the file's folder, since many editors save by putting a new file in the old one's place.
    pub fn new(file: &Path, saved: impl Fn() + Send + 'static) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::run(format!("cannot watch {}, so reload it with F5: {cause}", file.display()))
        };
        let target = file.canonicalize().map_err(|cause| failed(&cause))?;
        let name = target.file_name().map(ToOwned::to_owned);
        let (sender, touches) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reloading reads the file, which must not count as a save.
            let touched = event.is_ok_and(|event| {
                !matches!(event.kind, EventKind::Access(_))
                    && event.paths.iter().any(|path| path.file_name() == name.as_deref())
            });
            if touched {
                sender.send(()).ok();
            }
        })
        .map_err(|cause| failed(&cause))?;
        let folder = target.parent().unwrap_or(&target);
        watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|cause| failed(&cause))?;
        thread::spawn(move || {
            while touches.recv().is_ok() {
                while touches.recv_timeout(QUIET).is_ok() {}
                saved();
            }
        });
        Ok(Self { _watcher: watcher })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn saves_in_place_and_by_rename_are_all_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let (file, draft) = (folder.path().join("a.rules"), folder.path().join("a.rules~"));
        fs::write(&file, "first").unwrap();
        let (sender, saves) = mpsc::channel();
        let watched = file.clone();
        let _watch = FileWatch::new(&file, move || drop(sender.send(fs::read_to_string(&watched)))).unwrap();
        let sees = |text: &str| {
            std::iter::from_fn(|| saves.recv_timeout(Duration::from_secs(60)).ok())
                .any(|saved| saved.is_ok_and(|saved| saved == text))
        };
        for text in ["renamed", "renamed again"] {
            fs::write(&draft, text).unwrap();
            fs::rename(&draft, &file).unwrap();
            assert!(sees(text));
        }
        fs::write(&file, "in place").unwrap();
        assert!(sees("in place"));
    }
}
