//! Running the program as a user does.

use std::path::{Path, PathBuf};

use assert_cmd::Command;

/// The program, to be run in `folder`.
pub fn pulsefield(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pulsefield"));
    command.current_dir(folder);
    command
}

/// A path under the repository's root.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What `run --json` prints with these arguments.
pub fn run_json(folder: &Path, args: &[&str]) -> serde_json::Value {
    let run = pulsefield(folder).args(["run", "--json"]).args(args).assert().success();
    serde_json::from_slice(&run.get_output().stdout).expect("one JSON object")
}

/// The arguments of a command line that has no quotes in it.
pub fn words(command: &str) -> Vec<&str> {
    command.split_whitespace().collect()
}
