//! Files that release 0.2.0 saved at step 5, and film scripts that its window saved. They are never made again.

use std::fs;

use crate::support::{pulsefield, repository, run_json, words};

const FOLDER: &str = "tests/fixtures/release-0.2.0";

#[test]
fn each_goes_on_as_it_would_have() {
    // That release gave these digests at step 12.
    let cases = [
        ("b0-dead.pfs b0-dead.rle", "c9ca6a0f440c0a89"),
        ("b0-history.pfs b0-history.rle b0-history.mc", "97446d3916744df7"),
        ("b0-wide.pfs b0-wide.rle b0-wide.mc", "30bd280b44982415"),
        ("hex-history.pfs hex-history.mc", "ee617655f206a7cf"),
        ("life.rle", "cad4a3a19573314f"),
        // It could not open these rightly, so they are the digests of the runs that it saved them from.
        ("life-edited.rle", "bf9f6f25a9a8344c"),
        ("hash-shape.rle hash-shape.mc", "77a654e0fd9e7b20"),
    ];
    let scratch = tempfile::tempdir().unwrap();
    let again = scratch.path().join("again.pfs");
    for (files, digest) in cases {
        for file in words(files) {
            assert_eq!(run_json(&repository(FOLDER), &[file, "--steps", "7"])["digest"], digest, "{file}");
            run_json(&repository(FOLDER), &[file, "--steps", "2", "--out", again.to_str().unwrap()]);
            assert_eq!(run_json(scratch.path(), &words("again.pfs --steps 5"))["digest"], digest, "{file}");
        }
    }
}

#[test]
fn an_open_field_keeps_its_positions_and_its_draws_however_it_is_saved_again() {
    // That release gave these digests for the live cells at step 12. Its patterns left out the seed.
    let cases = [
        ("chance.pfs chance.toml", "c1d5b8b28f00c46d"),
        ("chance.rle chance.mc", "73ee17a2bcedd801"),
        ("chance-tube.pfs chance-tube.toml", "1f3e2f7dbad87037"),
        ("chance-tube.rle chance-tube.mc", "c3fdf7ae7866a84d"),
        ("far.pfs far-tree.pfs far.rle far.mc", "f6b8bc5b8fdcce54"),
    ];
    let (folder, scratch) = (repository(FOLDER), tempfile::tempdir().unwrap());
    for (files, digest) in cases {
        for file in words(files) {
            for backend in ["reference", "cpu", "gpu"] {
                let report = run_json(&folder, &[file, "--steps", "7", "--backend", backend]);
                assert_eq!(report["digest"], digest, "{file} on {backend}");
            }
            for format in words(if file.starts_with("chance") { "pfs rle mc toml" } else { "pfs rle mc" }) {
                let again = scratch.path().join(format!("again.{format}"));
                let again = again.to_str().unwrap();
                run_json(&folder, &[file, "--steps", "2", "--out", again]);
                assert_eq!(
                    run_json(&folder, &[again, "--steps", "5"])["digest"],
                    digest,
                    "{file} as {format}"
                );
            }
        }
    }
    assert_eq!(
        run_json(&folder, &words("chance-tube.pfs --edges open --steps 7"))["digest"],
        "8f7bf54bb2449911"
    );
}

#[test]
fn explain_uses_the_draws_that_an_open_field_goes_on_with() {
    let start = || pulsefield::Simulation::builder().input(repository(FOLDER).join("chance.pfs")).build();
    let mut next = start().unwrap();
    next.advance(1).unwrap();
    for x in -4..9 {
        let command = format!("explain chance.pfs --at {x},-2");
        let said = pulsefield(&repository(FOLDER)).args(words(&command)).output().unwrap().stdout;
        let said = String::from_utf8(said).unwrap();
        let state = next.state_name(next.cell_at(0, pulsefield::Point::new(x, -2)).unwrap().state).unwrap();
        assert!(said.contains(&format!("Cell {x},-2 is")), "{said}");
        assert!(said.trim_end().ends_with(&format!(" {state}.")), "{state}: {said}");
    }
}

#[test]
fn a_film_script_shows_the_same_cells() {
    let (folder, scratch) = (repository(FOLDER), tempfile::tempdir().unwrap());
    let film = |script: &str, flags: &[&str]| {
        let args = ["record", "--script", script, "--out", "-"];
        pulsefield(&folder).args(args).args(flags).assert().success().get_output().stdout.clone()
    };
    // That release counted the glider's plane from -159,-159, and the other from -25,-25. The snapshot is its step 0.
    for (script, input, areas) in [
        ("film.toml", "glider.rle", ["-7, -3, 32, 18", "-3.5, -2, 16, 9"]),
        ("chance-film.toml", "chance-film.pfs", ["-16, -9, 32, 18"; 2]),
    ] {
        let [first, last] = areas;
        let path = scratch.path().join(script);
        let keyframes =
            format!("[[keyframe]]\narea = [{first}]\n[[keyframe]]\ntime = 1\nstep = 8\narea = [{last}]");
        fs::write(&path, format!("resolution = '96x54'\nfps = 2\n{keyframes}")).unwrap();
        let (old, path) = (film(script, &[]), path.to_str().unwrap());
        assert!(old == film(path, &[input]), "{script}");
        assert!(old != film(path, &[input, "--rule", "B/S"]), "{script} shows no cells");
    }
}

#[test]
fn a_rules_file_counts_only_if_it_still_takes_the_steps_of_the_header() {
    let folder = repository(FOLDER);
    assert!(run_json(&folder, &words("life.rle --steps 0"))["states"].get("A").is_some());
    let said = pulsefield(&folder).args(words("run life-edited.rle --steps 0")).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains("so it runs under `B36/S23`"));
}

#[test]
fn the_marker_of_an_odd_wolfram_rule_becomes_its_next_row() {
    let digest = |command: String| run_json(&repository(FOLDER), &words(&command))["digest"].clone();
    let at = |step: u32| digest(format!("--rule W105 --size 21x9 --steps {step}"));
    for file in ["wolfram.pfs", "wolfram.rle", "wolfram.mc", "wolfram.npy --rule W105"] {
        assert_eq!([0, 7].map(|steps| digest(format!("{file} --steps {steps}"))), [at(5), at(12)], "{file}");
    }
    // Here the marker had replaced a row, which the next step draws anew.
    for file in ["wolfram-wrapped.pfs", "wolfram-wrapped.rle"] {
        assert_eq!(digest(format!("{file} --steps 1")), at(12), "{file}");
    }
}

#[test]
fn a_pattern_that_stopped_at_the_limit_of_positions_opens() {
    let report = run_json(&repository(FOLDER), &words("at-limit.rle --steps 0"));
    assert_eq!((&report["population"], &report["bounds"][1]), (&5.into(), &((1i64 << 62) - 2).into()));
}

#[test]
fn an_array_of_gollys_cells_goes_on_as_it_did_if_it_is_said_to_be_one() {
    let command = "b0-dead.npy --rule B03/S23 --edges dead --golly-b0 --steps 3";
    assert_eq!(run_json(&repository(FOLDER), &words(command))["digest"], "6b9103d52103fa92");
}
