//! Larger than Life. Golly writes these rules only as RLE, which has no position, so shapes are compared.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use tempfile::tempdir;

use super::peer::{Dice, bgolly_shape};
use crate::cells::{from_first, read_rle};
use crate::support::{pulsefield, run_json};

/// A rule of Golly 3.3 under which a soup of half live cells has both births and deaths.
fn random_rule(range: usize, dice: &mut Dice) -> String {
    let side = 2 * range + 1;
    let circle = (std::f64::consts::FRAC_PI_4 * (side * side) as f64) as usize;
    let (letter, places) = [('M', side * side), ('N', side * side / 2 + 1), ('C', circle)][dice.below(3)];
    // The upper limit lies among the most common counts, where a small error changes many cells.
    let mut limits = || format!("{}..{}", 1 + dice.below(places / 2), places / 2 + dice.below(range));
    let (survivals, births) = (limits(), limits());
    let states = [0, 0, 3, 7, 255][dice.below(5)];
    format!("R{range},C{states},M{},S{survivals},B{births},N{letter}", dice.below(2))
}

fn write_soup(path: &Path, rule: &str, (width, height): (usize, usize), dice: &mut Dice) {
    let mut row = |_| (0..width).map(|_| ['b', 'o'][dice.below(2)]).collect::<String>();
    let rows: Vec<_> = (0..height).map(&mut row).collect();
    fs::write(path, format!("x = {width}, y = {height}, rule = {rule}\n{}!\n", rows.join("$\n"))).unwrap();
}

/// Gives whether any cell is left.
fn compare_soup(case: usize, range: usize, backends: &[&str]) -> bool {
    let (scratch, dice) = (tempdir().unwrap(), &mut Dice(case as u64 * 1_000_003));
    let (folder, steps) = (scratch.path(), if range > 10 { 1 } else { 2 + dice.below(4) });
    let (width, height) = (2 * range + 20 + dice.below(60), 2 * range + 20 + dice.below(30));
    let suffix = [format!(":T{width},{height}"), format!(":P{width},{height}"), String::new()];
    let rule = random_rule(range, dice) + &suffix[case % 3];
    write_soup(&folder.join("in.rle"), &rule, (width, height), dice);
    let expected = bgolly_shape(&folder.join("in.rle"), steps as u64);
    for backend in backends {
        run_json(
            folder,
            &["in.rle", "--steps", &steps.to_string(), "--backend", backend, "--out", "out.rle"],
        );
        assert!(
            from_first(&read_rle(&folder.join("out.rle"))) == expected,
            "{rule} differs from Golly on {backend}"
        );
    }
    !expected.is_empty()
}

#[test]
fn random_wide_rules_run_as_in_golly_on_tori_and_on_both_planes() {
    let compare = |&case: &usize| {
        let backends: &[_] = if case % 4 == 0 { &["reference", "cpu", "gpu"] } else { &["reference", "cpu"] };
        compare_soup(case, 1 + case % 7, backends)
    };
    let alive = (0..36).collect::<Vec<_>>().par_iter().filter(|case| compare(case)).count();
    assert!(alive >= 30, "only {alive} soups were left to compare");
}

#[test]
fn random_rules_of_long_range_run_as_in_golly() {
    let ranges = [17, 31, 32, 45, 64, 70, 96, 130, 150];
    let alive =
        ranges.par_iter().enumerate().filter(|&(case, &range)| compare_soup(case, range, &["cpu", "gpu"]));
    assert!(alive.count() >= 7);
}

#[test]
fn a_wide_rule_is_explained_and_comes_back_from_its_files() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("in.rle"), "x = 4, y = 3, rule = R2,C2,S4-8,B6-7\n4o$4o$3o!").unwrap();
    let direct = run_json(folder, &["in.rle", "--steps", "9"]);
    assert_ne!(direct["population"], 0);
    for file in ["half.pfs", "half.rle", "half.mc"] {
        run_json(folder, &["in.rle", "--steps", "4", "--out", file]);
        let resumed = run_json(folder, &[file, "--steps", "5"]);
        assert_eq!(resumed["digest"], direct["digest"], "{file}");
    }
    for (edges, at) in [("open", "3,0"), ("torus", "11,8")] {
        let args = ["explain", "--rule", "R2,C2,S4-8,B6-7", "--start", "disc:2", "--size", "16", "--at", at];
        let said = pulsefield(folder).args(args).args(["--edges", edges]).output().unwrap().stdout;
        let said = String::from_utf8(said).unwrap();
        assert!(
            said.contains("Its count: 4\n") && said.contains("4 is not among the counts for birth (6-7)"),
            "{said}"
        );
    }
}
