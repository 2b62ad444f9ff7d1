//! The files that `--out` asks for.

use std::path::{Path, PathBuf};

use super::Args;
use crate::cli::console;
use crate::error::{Fault, Result};
use crate::field::check_world;
use crate::format::load::Loaded;
use crate::format::output::PendingFile;
use crate::format::{paths::extension, save};
use crate::run::Run;

pub(super) struct Outputs<'a> {
    paths: &'a [PathBuf],
    world: u32,
    rule_file: Option<PathBuf>,
}

impl<'a> Outputs<'a> {
    /// Finds out all that can be known before the run about whether they can be written.
    pub fn check(args: &'a Args, Loaded { setup, rule_file, .. }: &Loaded) -> Result<Self> {
        let world = args.simulation.world.unwrap_or(0);
        // A rule with wormholes may yet make the world.
        if setup.rule.wormhole_states().is_none() || args.steps == 0 {
            check_world(world, setup.worlds.len())?;
        }
        if args.checkpoint_every.is_some() && !args.out.iter().any(|path| is_snapshot(path)) {
            return Err(Fault::input("--checkpoint-every needs a snapshot to write: add --out FILE.pfs"));
        }
        for path in args.out.iter().filter(|path| extension(path) != "png") {
            save::check(path, setup, world, args.steps)?;
        }
        for path in args.out.iter().chain(&args.stats) {
            PendingFile::create(path)?;
        }
        if let Some(stats) = &args.stats {
            let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
            let mut others = args.out.iter().chain(&args.simulation.input).chain(rule_file);
            if others.any(|other| place(other) == place(stats)) {
                return Err(Fault::input(format!(
                    "--stats would overwrite {}, which the run also uses",
                    stats.display()
                )));
            }
        }
        Ok(Self { paths: &args.out, world, rule_file: rule_file.clone() })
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
        let written = save::save(path, run.run_state()?, self.world, self.rule_file.as_deref())
            .map(|saved| console::notes(&saved.notes));
        // By now it is a failure of the run, whatever its cause.
        written.map_err(Fault::while_running)
    }
}

fn is_snapshot(path: &Path) -> bool {
    extension(path) == "pfs"
}
