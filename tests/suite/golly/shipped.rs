//! The patterns that Golly ships.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use tempfile::tempdir;

use super::peer::{bgolly_shape, bgolly_with, files_under, installed};
use crate::cells::{from_first, macrocell_fingerprint, read_macrocell, read_rle};
use crate::support::pulsefield;

/// What became of one of Golly's patterns.
fn try_pattern(file: &Path) -> &'static str {
    let scratch = tempdir().unwrap();
    let out = scratch.path().join("out.mc");
    let run =
        pulsefield(scratch.path()).arg("run").arg(file).args(["--steps", "50", "--out", "out.mc"]).output();
    let (status, said) =
        run.map(|run| (run.status, String::from_utf8_lossy(&run.stderr).into_owned())).unwrap();
    if status.code() == Some(2) && said.contains("family") {
        return "refused for its family";
    }
    assert!(status.success(), "{}: {said}", file.display());
    let text = fs::read_to_string(&out).unwrap();
    let generation = text.lines().find_map(|line| line.strip_prefix("#G ")).unwrap().parse().unwrap();
    // Golly centres an MCell file up to one cell away from where MCell does. So it must read the same shape, and then
    // take the same steps from our position.
    let placed = scratch.path().join("placed.rle");
    let file = if file.extension().is_some_and(|extension| extension == "mcl") {
        pulsefield(scratch.path())
            .arg("run")
            .arg(file)
            .args(["--steps", "0", "--out", "placed.rle"])
            .assert()
            .success();
        let as_golly_reads = match has_no_position(&text) {
            true => bgolly_shape(file, 0),
            false => from_first(&bgolly_with(read_macrocell, file, &installed("Rules"), 0)),
        };
        assert!(from_first(&read_rle(&placed)) == as_golly_reads, "{} is read otherwise", file.display());
        &placed
    } else {
        file
    };
    let matches = match has_no_position(&text) {
        true => from_first(&read_macrocell(&out)) == bgolly_shape(file, generation),
        false => {
            macrocell_fingerprint(&out)
                == bgolly_with(macrocell_fingerprint, file, &installed("Rules"), generation)
        }
    };
    assert!(matches, "{} differs from Golly", file.display());
    "matches"
}

/// Whether a macrocell file is under a B0 rule or Larger than Life, for which `bgolly` writes no position.
fn has_no_position(text: &str) -> bool {
    let rule = text.lines().find_map(|line| line.strip_prefix("#R ")).unwrap();
    rule.starts_with("B0") || rule.split(':').next().unwrap().contains(',')
}

fn try_patterns(endings: &[&str]) -> Vec<(&'static str, usize)> {
    let mut files = files_under(&installed("Patterns"));
    files.retain(|file| endings.iter().any(|ending| file.to_string_lossy().ends_with(ending)));
    let mut counts = BTreeMap::new();
    for outcome in files.par_iter().map(|file| try_pattern(file)).collect::<Vec<_>>() {
        *counts.entry(outcome).or_insert(0) += 1;
    }
    counts.into_iter().collect()
}

// The counts are those of Golly 3.3, and docs/formats.md repeats them.

#[test]
fn every_rle_that_golly_ships_matches_or_is_refused_for_its_family() {
    assert_eq!(try_patterns(&[".rle", ".rle.gz"]), [("matches", 259), ("refused for its family", 14)]);
}

#[test]
fn gollys_macrocell_and_life_files_match_or_are_refused_for_their_family() {
    assert_eq!(try_patterns(&[".mc", ".mc.gz", ".lif"]), [("matches", 31), ("refused for its family", 4)]);
}

#[test]
fn every_mcell_file_that_golly_ships_matches() {
    assert_eq!(try_patterns(&[".mcl"]), [("matches", 33)]);
}
