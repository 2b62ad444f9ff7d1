//! Snapshots: those of the first release, and runs that are resumed.

use std::fs;

use serde_json::Value;
use tempfile::tempdir;

use crate::support::{pulsefield, repository, run_json, words};

/// What a report says about the field, and not about how it was computed.
fn standing(mut report: Value) -> Value {
    let about_the_run = ["backend", "adapter", "seconds", "fallback_cells", "transfer_bytes"];
    report.as_object_mut().unwrap().retain(|key, _| !about_the_run.contains(&key.as_str()));
    report
}

/// Every later release must open these files, so they are never made again. Each is beside the run that it is
/// a moment of, which shows that its rule goes on rightly too.
#[test]
fn the_first_releases_snapshots_open() {
    let fixtures = [
        (
            "pulse.pfs",
            "--size 40x23 --start disc:8 --colours 9 --weights 9,16,30,16,0,16,64,16 --nova 0",
            "54241ebba88d0048",
        ),
        ("rulestring.pfs", "--rule B2-a/S345/C5 --size 40x23 --start soup:0.4", "9839fb9460b033c9"),
        ("rule.pfs", "../golly/Embers.rule --size 40x23 --start soup:0.4", "886947172c687599"),
        ("wormholes.pfs", "../../cases/rules/random-wormholes-5.start.toml", "93ccf28381f74630"),
    ];
    let folder = repository("tests/fixtures/snapshots");
    for (file, start, digest) in fixtures {
        let after = |input: &str, steps: u32| {
            standing(run_json(&folder, &words(&format!("{input} --steps {steps}"))))
        };
        assert_eq!(after(file, 0)["digest"], digest, "{file}");
        assert_eq!(after(file, 0), after(start, 3), "{file}");
        assert_eq!(after(file, 4), after(start, 7), "{file}");
    }
}

#[test]
fn a_run_resumed_on_another_back_end_equals_one_run() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    for name in ["random-wormholes-5.rules", "random-wormholes-5.start.toml"] {
        fs::copy(repository("tests/cases/rules").join(name), folder.join(name)).unwrap();
    }
    let pulse = "--size 131x70 --start disc:20 --colours 7 --spin -0.4 --nova 0";
    for (start, first, more) in [(pulse, 13, 20), ("portal", 9, 14), ("random-wormholes-5.start.toml", 2, 3)]
    {
        let run = |command: String| standing(run_json(folder, &words(&command)));
        let whole = run(format!("{start} --steps {} --backend reference", first + more));
        for (from, to) in [("gpu", "cpu"), ("cpu", "reference"), ("reference", "gpu")] {
            let saved = run(format!("{start} --steps {first} --backend {from} --out a.pfs"));
            assert_eq!(
                run(format!("a.pfs --steps 1 --back 1 --backend {to}")),
                saved,
                "{start}, {from} to {to}"
            );
            assert_eq!(run(format!("a.pfs --steps {more} --backend {to}")), whole, "{start}, {from} to {to}");
        }
    }
}

#[test]
fn a_snapshot_comes_from_standard_input_and_takes_new_weights() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    run_json(folder, &words("--size 30 --start one --spin 1 --steps 0 --out a.pfs"));
    let args = words("run - --spin -1 --steps 40 --json");
    let output =
        pulsefield(folder).args(args).write_stdin(fs::read(folder.join("a.pfs")).unwrap()).output().unwrap();
    let direct = run_json(folder, &words("--size 30 --start one --spin -1 --steps 40"));
    assert_eq!(standing(serde_json::from_slice(&output.stdout).unwrap()), standing(direct));
}

/// As above, these files of version 2 are never made again.
#[test]
fn snapshots_of_other_edges_open() {
    let fixtures = [
        ("v2-klein.pfs", "--rule 345/2/4:K40*,23 --start soup:0.4"),
        ("v2-rectangle.pfs", "--size 9 --edges open --start disc:4 --colours 3 --nova 0"),
        ("v2-quadtree.pfs", "../edges/open.toml"),
    ];
    let folder = repository("tests/fixtures/snapshots");
    for (file, start) in fixtures {
        assert_eq!(fs::read(folder.join(file)).unwrap()[8], 2, "{file}");
        let after = |input: &str, steps: u32| {
            standing(run_json(&folder, &words(&format!("{input} --steps {steps}"))))
        };
        assert_eq!(after(file, 0), after(start, 9), "{file}");
        assert_eq!(after(file, 4), after(start, 13), "{file}");
    }
}
