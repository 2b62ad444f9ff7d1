//! Stopping the program: Ctrl-C, SIGTERM, SIGHUP and SIGKILL.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::{TempDir, tempdir};

use crate::support::{PROGRAM, assert_fails, folder_of, names_in, run_json, words};

pub fn send(signal: &str, child: &Child) {
    let id = child.id().to_string();
    assert!(Command::new("sh").args(["-c", "kill -s $0 $1", signal, &id]).status().unwrap().success());
}

pub fn wait_until(child: &mut Child, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        assert!(child.try_wait().unwrap().is_none(), "the program ended by itself");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Starts the program with SIGHUP at its default, even if the tests themselves run under `nohup`.
pub fn start(folder: &Path, command: &str) -> Child {
    let mut program = Command::new(PROGRAM);
    program.args(words(command)).current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    let reset = || {
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `reset` takes no lock and allocates nothing.
    unsafe { std::os::unix::process::CommandExt::pre_exec(&mut program, reset) }.spawn().unwrap()
}

const ENDLESS: &str = "--rule Life --size 64 --start soup:0.4 --backend cpu --no-skip";

/// Signals an endless run under `nohup`, after a hang-up that it must ignore, once it has written its first checkpoint.
fn signalled(signal: &str) -> (TempDir, Output) {
    let scratch = tempdir().unwrap();
    let command =
        format!("run {ENDLESS} --steps 1000000000000 --out a.pfs --out a.rle --checkpoint-every 500 --json");
    let mut program = Command::new("nohup");
    program
        .arg(PROGRAM)
        .args(words(&command))
        .current_dir(&scratch)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = program.spawn().unwrap();
    let snapshot = scratch.path().join("a.pfs");
    wait_until(&mut child, || snapshot.exists());
    send("HUP", &child);
    // Two more checkpoints show that it has gone on, since a stop would write only one.
    for _ in 0..2 {
        fs::remove_file(&snapshot).unwrap();
        wait_until(&mut child, || snapshot.exists());
    }
    send(signal, &child);
    (scratch, child.wait_with_output().unwrap())
}

#[test]
fn ctrl_c_exits_130_with_the_outputs_at_the_step_reached() {
    let (scratch, output) = signalled("INT");
    assert_fails(&output, 130, "stopping at step");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    for command in ["a.pfs --steps 0", "a.rle --steps 0", &format!("{ENDLESS} --steps {}", report["step"])] {
        let other = run_json(scratch.path(), &words(command));
        assert!(other["step"] == report["step"] && other["digest"] == report["digest"], "{command}");
    }
}

#[test]
fn a_kill_leaves_a_whole_checkpoint() {
    let (scratch, _) = signalled("KILL");
    let saved = run_json(scratch.path(), &words("a.pfs --steps 0"));
    assert_eq!(saved["step"].as_u64().unwrap() % 500, 0);
    let again = run_json(scratch.path(), &words(&format!("{ENDLESS} --steps {}", saved["step"])));
    assert_eq!(saved["digest"], again["digest"]);
}

#[test]
fn sigterm_and_sighup_stop_a_run_as_ctrl_c_does_even_if_sent_twice_at_once() {
    for (signal, status) in [("TERM", 143), ("HUP", 129)] {
        let scratch = tempdir().unwrap();
        let folder = scratch.path();
        let outputs = "--out a.pfs --out a.rle --stats a.csv --checkpoint-every 50";
        let mut child = start(folder, &format!("run {ENDLESS} --steps 1000000000000 {outputs}"));
        wait_until(&mut child, || folder.join("a.pfs").exists());
        // This is what `timeout` does.
        let twice = ["-c", "kill -s $0 $1; kill -s $0 $1", signal, &child.id().to_string()];
        assert!(Command::new("sh").args(twice).status().unwrap().success());
        assert_fails(&child.wait_with_output().unwrap(), status, "stopping at step");
        assert_eq!(names_in(folder), ["a.csv", "a.pfs", "a.rle"]);
        let saved = run_json(folder, &words("a.pfs --steps 0"));
        let again = run_json(folder, &words(&format!("{ENDLESS} --steps {}", saved["step"])));
        assert_eq!(saved["digest"], again["digest"]);
    }
}

#[test]
fn a_second_signal_gives_up_the_outputs_and_leaves_no_temporary_file() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    // Nobody reads this pipe, so the outputs can never be finished.
    assert!(Command::new("mkfifo").arg(folder.join("pipe.rle")).status().unwrap().success());
    let outputs = "--out a.pfs --out pipe.rle --stats a.csv --checkpoint-every 50";
    let mut child = start(folder, &format!("run {ENDLESS} --steps 1000000000000 {outputs}"));
    wait_until(&mut child, || folder.join("a.pfs").exists());
    assert!(names_in(folder)[0].ends_with(".part"));
    while child.try_wait().unwrap().is_none() {
        send("TERM", &child);
        std::thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert_eq!(names_in(folder), ["a.pfs", "pipe.rle"]);
}

#[test]
fn sigterm_finishes_a_film() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let mut child = start(folder, "record --size 64 --steps 1000000000 --resolution 64 --out film.y4m");
    wait_until(&mut child, || has_written(folder, 50_000));
    send("TERM", &child);
    assert_fails(&child.wait_with_output().unwrap(), 143, "wrote film.y4m");
    assert_eq!(names_in(folder), ["film.y4m"]);
}

/// Whether a temporary file has grown past so many bytes.
pub fn has_written(folder: &Path, bytes: u64) -> bool {
    let is_long = |name: &String| folder.join(name).metadata().is_ok_and(|file| file.len() > bytes);
    names_in(folder).iter().any(|name| name.ends_with(".part") && is_long(name))
}

fn step_of(folder: &Path, snapshot: &str) -> u64 {
    run_json(folder, &[snapshot, "--steps", "0", "--backend", "cpu"])["step"].as_u64().unwrap()
}

#[test]
fn a_stopped_film_replaces_no_earlier_one() {
    let scratch = folder_of(&[("film.y4m", b"earlier")]);
    let folder = scratch.path();
    let mut child = start(folder, "record --size 64 --steps 1000000000 --resolution 64 --out film.y4m");
    wait_until(&mut child, || has_written(folder, 50_000));
    send("INT", &child);
    assert_fails(&child.wait_with_output().unwrap(), 130, "wrote film.unfinished.y4m");
    assert_eq!(names_in(folder), ["film.unfinished.y4m", "film.y4m"]);
    assert_eq!(fs::read(folder.join("film.y4m")).unwrap(), b"earlier");
}

#[test]
fn checkpoints_replace_only_the_runs_own_snapshots() {
    let scratch = folder_of(&[("a.pfs", b"earlier")]);
    let (folder, own) = (scratch.path(), "a.unfinished.pfs");
    let endless = "--steps 1000000000000 --checkpoint-every 500";
    let outputs = "--out a.pfs --stats a.csv --stats-every 999999999";
    let mut child = start(folder, &format!("run {ENDLESS} {endless} {outputs}"));
    wait_until(&mut child, || folder.join(own).exists() && step_of(folder, own) > 500);
    send("INT", &child);
    assert_fails(&child.wait_with_output().unwrap(), 130, "the unfinished one is a.unfinished.pfs");
    assert_eq!(fs::read(folder.join("a.pfs")).unwrap(), b"earlier");
    let stopped = step_of(folder, own);
    let rows = fs::read_to_string(folder.join("a.csv")).unwrap();
    assert!(rows.starts_with(&format!("step,population\n{stopped},")), "{rows}");

    let mut child = start(folder, &format!("run {own} --backend cpu --no-skip {endless} --out ./{own}"));
    wait_until(&mut child, || step_of(folder, own) > stopped);
    send("INT", &child);
    assert_fails(&child.wait_with_output().unwrap(), 130, "stopping at step");
    assert_eq!(names_in(folder), ["a.csv", "a.pfs", own]);
}

#[test]
fn ctrl_c_does_not_wait_for_the_replay_of_a_look() {
    let scratch = folder_of(&[("a.png", b"earlier"), ("blinker.rle", b"3o!")]);
    let folder = scratch.path();
    // HashLife is there at once, and the look then takes 100,000 single steps of millions of cells.
    let look = "--look age --span 100000 --view 0,0,4000,4000 --resolution 32";
    let mut child =
        start(folder, &format!("record blinker.rle --backend hash --steps 1000000 {look} --out a.png"));
    wait_until(&mut child, || names_in(folder).len() == 3);
    // Nothing outside the program shows that the replay has begun.
    std::thread::sleep(Duration::from_secs(5));
    send("INT", &child);
    let (began, output) = (Instant::now(), child.wait_with_output().unwrap());
    assert!(began.elapsed().as_secs() < 20);
    ["with the plain look", "wrote a.unfinished.png"]
        .iter()
        .for_each(|said| assert_fails(&output, 130, said));
    assert_eq!(fs::read(folder.join("a.png")).unwrap(), b"earlier");
}
