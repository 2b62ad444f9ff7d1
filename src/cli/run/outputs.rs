//! The files that `--out` asks for.

use std::path::{Path, PathBuf};

use crate::cli::console;
use crate::error::{Fault, Result};
use crate::field::check_world;
use crate::format::load::Loaded;
use crate::format::output::{self, Destination};
use crate::format::paths::extension;
use crate::format::save;
use crate::run::Run;

/// Everything that a run is asked to write.
pub(super) struct Outputs<'a> {
    pub paths: &'a [PathBuf],
    pub stats: Option<&'a Path>,
    pub prints_json: bool,
    pub has_checkpoints: bool,
    /// The world that a picture or a pattern shows.
    pub world: u32,
    pub input: Option<&'a Path>,
    pub rule_file: Option<PathBuf>,
}

impl Outputs<'_> {
    /// Finds out all that can be known before the run about whether they can be written.
    pub fn check(&self, Loaded { setup, .. }: &Loaded, steps: u64) -> Result<()> {
        // A rule with wormholes may yet make the world.
        if setup.rule.wormhole_states().is_none() || steps == 0 {
            check_world(self.world, setup.worlds.len())?;
        }
        if self.has_checkpoints && !self.paths.iter().any(|path| is_snapshot(path)) {
            return Err(Fault::input("--checkpoint-every needs a snapshot to write: add --out FILE.pfs"));
        }
        let mut taken: Vec<(&Path, Destination)> = Vec::new();
        for path in self.paths {
            let destination = output::check(path)?;
            save::check(path, setup, self.world, steps)?;
            if self.has_checkpoints && is_snapshot(path) && destination.is_stream() {
                let name = path.display();
                return Err(Fault::input(format!(
                    "--checkpoint-every cannot replace {name}, which is a stream"
                )));
            }
            if self.prints_json && destination.collides_with(&Destination::StandardOutput) {
                let name = path.display();
                return Err(Fault::input(format!(
                    "--out {name} and --json would both go to standard output"
                )));
            }
            // The input may be replaced by its own later state, but the rule's file has to stay.
            check_apart("--out", path, &destination, &taken, self.rule_file.as_deref())?;
            taken.push((path, destination));
        }
        let Some(stats) = self.stats else { return Ok(()) };
        let read = self.input.into_iter().chain(self.rule_file.as_deref());
        check_apart("--stats", stats, &output::check(stats)?, &taken, read)
    }

    /// Snapshots go first, since the others can be made from them.
    pub fn write_all(&self, run: &Run) -> Vec<Result<()>> {
        let (snapshots, others): (Vec<_>, Vec<_>) = self.paths.iter().partition(|path| is_snapshot(path));
        snapshots.into_iter().chain(others).map(|path| self.write(path, run)).collect()
    }

    /// Writes the snapshots, and gives any failures.
    pub fn checkpoint(&self, run: &Run) -> Vec<Fault> {
        self.paths
            .iter()
            .filter(|path| is_snapshot(path))
            .filter_map(|path| self.write(path, run).err())
            .collect()
    }

    fn write(&self, path: &Path, run: &Run) -> Result<()> {
        let saved = save::save(path, run.run_state()?, self.world, self.rule_file.as_deref());
        // By now it is a failure of the run, whatever its cause.
        saved.map(|saved| console::notes(&saved.notes)).map_err(Fault::while_running)
    }
}

/// Refuses an output that is the same file as an earlier one, or as one of the files to `keep`.
fn check_apart<'a>(
    flag: &str,
    path: &Path,
    destination: &Destination,
    earlier: &[(&Path, Destination)],
    keep: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let name = path.display();
    if let Some((other, _)) = earlier.iter().find(|(_, other)| other.collides_with(destination)) {
        let other = other.display();
        return Err(Fault::input(format!(
            "{flag} {name} would overwrite --out {other}: they are the same file"
        )));
    }
    match keep.into_iter().find(|file| destination.overwrites(file)) {
        Some(file) => Err(Fault::input(format!(
            "{flag} {name} would overwrite {}, which the run reads",
            file.display()
        ))),
        None => Ok(()),
    }
}

fn is_snapshot(path: &Path) -> bool {
    extension(path) == "pfs"
}
