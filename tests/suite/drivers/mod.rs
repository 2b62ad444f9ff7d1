//! The program on a driver that pretends to be a GPU, and that can be made to fail.
#![cfg(target_os = "linux")]

mod choices;
mod doctor;
mod loss;
mod swiftshader;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::support::{PROGRAM, repository, words};

/// Debian's `chromium-common` has it.
const SWIFTSHADER: &str = "/usr/lib/chromium/libvk_swiftshader.so";
/// The loader finds it wherever the system keeps its libraries.
const LAVAPIPE: &str = "libvulkan_lvp.so";

/// `pretend.c`, built in a folder that also serves as the working folder and the user's cache.
struct Driver {
    folder: TempDir,
    variables: Vec<(&'static str, OsString)>,
}

impl Driver {
    fn over(real: &str) -> Self {
        let folder = tempdir().unwrap();
        let library = folder.path().join("pretend.so");
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o"]).arg(&library);
        assert!(compiler.arg(repository("tests/suite/drivers/pretend.c")).status().unwrap().success());
        Self::of_library(folder, &library).with("REAL_DRIVER", real)
    }

    /// A driver as it is, which does not pretend.
    fn plain(library: &str) -> Self {
        Self::of_library(tempdir().unwrap(), Path::new(library))
    }

    fn of_library(folder: TempDir, library: &Path) -> Self {
        let path = |name: &str| folder.path().join(name).into_os_string();
        let manifest = json!({ "file_format_version": "1.0.0", "ICD": { "library_path": library, "api_version": "1.3.0" } });
        fs::write(path("driver.json"), manifest.to_string()).unwrap();
        let variables = vec![
            ("VK_DRIVER_FILES", path("driver.json")),
            ("DEVICE_LOG", path("devices")),
            ("XDG_CACHE_HOME", path("cache")),
        ];
        Self { folder, variables }
    }

    fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.variables.push((name, value.to_string().into()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.folder).envs(self.variables.iter().cloned());
        command
    }

    fn output(&self, command: &str) -> Output {
        self.command(PROGRAM).args(words(command)).output().unwrap()
    }

    /// The JSON of a run that succeeds, and what it said besides.
    fn run(&self, options: &str) -> (Value, String) {
        let output = self.output(&format!("run --json {options}"));
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{options}: {said}");
        (serde_json::from_slice(&output.stdout).unwrap(), said)
    }

    fn devices_opened(&self) -> usize {
        fs::read_to_string(self.path("devices")).unwrap_or_default().lines().count()
    }
}

/// Runs the calling test's `body` in a process of its own on the pretending driver, since a process reads its drivers once. It gives
/// the number of devices that were opened, or `None` within that process.
fn in_own_process(body: impl FnOnce()) -> Option<usize> {
    if std::env::var_os("REAL_DRIVER").is_some() {
        body();
        return None;
    }
    let (driver, test) = (Driver::over(LAVAPIPE), std::thread::current().name().unwrap().to_owned());
    let output = driver.command(std::env::current_exe().unwrap()).args(["--exact", &test]).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains("1 passed"), "{said}");
    Some(driver.devices_opened())
}
