//! Files that release 0.2.0 saved at step 5. They are never made again.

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
