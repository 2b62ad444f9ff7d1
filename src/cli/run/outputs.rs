//! The files that `--out` asks for.

use std::path::{Path, PathBuf};

use super::own_snapshots::OwnSnapshots;
use crate::cli::console;
use crate::error::{Error, Result};
use crate::field::check_world;
use crate::format::array::Part;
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
    /// What a picture, an array or a pattern shows.
    pub part: Part,
    pub input: Option<&'a Path>,
    pub rule_file: Option<PathBuf>,
    pub own_snapshots: OwnSnapshots,
}

impl Outputs<'_> {
    /// Finds out all that can be known before the run about whether they can be written.
    pub fn check(&self, Loaded { setup, only_in_input, .. }: &Loaded, steps: u64) -> Result<()> {
        // A rule with wormholes may yet make the world.
        if setup.rule.wormhole_states().is_none() || steps == 0 {
            check_world(self.part.world, setup.worlds.len())?;
        }
        if let Some(world) = setup.worlds.get(self.part.world as usize) {
            self.part.check(world.size, setup.topology)?;
        }
        let is_cropped = |path: &Path| self.part.area.is_some() && matches!(&*extension(path), "png" | "npy");
        if self.part.area.is_some() && !self.paths.iter().any(|path| is_cropped(path)) {
            return Err(Error::input("--area is for a picture or an array: add --out FILE.png or FILE.npy"));
        }
        if self.has_checkpoints && !self.paths.iter().any(|path| is_snapshot(path)) {
            return Err(Error::input("--checkpoint-every needs a snapshot to write: add --out FILE.pfs"));
        }
        let mut taken: Vec<(&Path, Destination)> = Vec::new();
        // The input may be replaced by its own later state, but a rule's file has to stay.
        let predecessor = self.input.filter(|&input| Some(input) != self.rule_file.as_deref());
        for path in self.paths {
            let destination = output::check_successor(path, predecessor)?;
            let lost = only_in_input.or(is_cropped(path).then_some("the cells outside the area"));
            // Through a link, the output's name may ask for another format than the input's.
            if let Some(input) = predecessor.filter(|input| destination.overwrites(input))
                && let Some(lost) = lost.or((extension(path) != extension(input)).then_some("its format"))
            {
                let name = path.display();
                return Err(Error::input(format!(
                    "--out {name} would overwrite the input, and lose {lost}: choose another name"
                )));
            }
            save::check(path, setup, self.part.world, steps)?;
            if self.has_checkpoints && is_snapshot(path) && destination.is_stream() {
                let name = path.display();
                return Err(Error::input(format!(
                    "--checkpoint-every cannot replace {name}, which is a stream"
                )));
            }
            if self.prints_json && destination.collides_with(&Destination::StandardOutput) {
                let name = path.display();
                return Err(Error::input(format!(
                    "--out {name} and --json would both go to standard output"
                )));
            }
            check_apart("--out", path, &destination, &taken)?;
            taken.push((path, destination));
        }
        let Some(stats) = self.stats else { return Ok(()) };
        check_apart("--stats", stats, &output::check(stats)?, &taken)
    }

    /// Snapshots go first, since the others can be made from them. `is_whole` says that the run has reached its end.
    pub fn write_all(&mut self, run: &Run, is_whole: bool) -> Vec<Result<()>> {
        let (snapshots, others): (Vec<_>, Vec<_>) = self.paths.iter().partition(|path| is_snapshot(path));
        let write = if is_whole { Self::write_whole } else { Self::write_unfinished };
        snapshots.into_iter().chain(others).map(|path| write(self, path, run)).collect()
    }

    /// Writes the snapshots, and gives any failures.
    pub fn checkpoint(&mut self, run: &Run) -> Vec<Error> {
        let snapshots = self.paths.iter().filter(|path| is_snapshot(path));
        snapshots.filter_map(|path| self.write_unfinished(path, run).err()).collect()
    }

    fn write_whole(&mut self, path: &Path, run: &Run) -> Result<()> {
        self.write(path, run)?;
        self.own_snapshots.remove_superseded(path);
        Ok(())
    }

    fn write_unfinished(&mut self, asked: &Path, run: &Run) -> Result<()> {
        let (path, is_new_name) = match self.own_snapshots.of(asked) {
            Some(own) => (own.to_owned(), false),
            None => match output::unfinished_name(asked).map_err(Error::while_running)? {
                Some(own) => (own, true),
                None => (asked.to_owned(), false),
            },
        };
        self.write(&path, run)?;
        if is_new_name {
            console::note(output::unfinished_note(asked, &path));
        }
        self.own_snapshots.claim(asked, path);
        Ok(())
    }

    fn write(&self, path: &Path, run: &Run) -> Result<()> {
        let saved = save::save(path, run.run_state()?, self.part, self.rule_file.as_deref());
        // By now it is a failure of the run, whatever its cause.
        saved.map(|saved| console::notes(&saved.notes)).map_err(Error::while_running)
    }
}

/// Refuses an output that is the same file as an earlier one.
fn check_apart(
    flag: &str,
    path: &Path,
    destination: &Destination,
    earlier: &[(&Path, Destination)],
) -> Result<()> {
    let Some((other, _)) = earlier.iter().find(|(_, other)| other.collides_with(destination)) else {
        return Ok(());
    };
    let (name, other) = (path.display(), other.display());
    Err(Error::input(format!("{flag} {name} would overwrite --out {other}: they are the same file")))
}

pub(super) fn is_snapshot(path: &Path) -> bool {
    extension(path) == "pfs"
}
