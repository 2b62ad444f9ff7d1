//! The open plane, every bounded grid, and B0 rules.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use tempfile::tempdir;

use super::peer::{Dice, bgolly, bgolly_shape, bgolly_with, installed};
use crate::cells::{from_first, macrocell_fingerprint, read_macrocell, read_placed_rle};
use crate::support::{run_json, words};

/// Two states, each cell live with a chance of a third.
fn soup(rule: &str, width: usize, height: usize, dice: &mut Dice) -> String {
    let mut row = |_| (0..width).map(|_| ['o', 'b', 'b'][dice.below(3)]).collect::<String>();
    format!(
        "x = {width}, y = {height}, rule = {rule}\n{}!\n",
        (0..height).map(&mut row).collect::<Vec<_>>().join("$\n")
    )
}

/// Compares both of our pattern formats with Golly on each back end. Then Golly goes on from each of them.
fn compare(folder: &Path, pattern: &str, steps: u64, backends: &[&str]) {
    let (case, at) = (pattern.lines().next().unwrap(), |name: &str| folder.join(name));
    fs::write(at("in.rle"), pattern).unwrap();
    let expected = bgolly(&at("in.rle"), folder, steps);
    assert!(!expected.is_empty(), "{case} dies out");
    for backend in backends {
        let command = format!("in.rle --steps {steps} --backend {backend} --out out.rle --out out.mc");
        assert_eq!(run_json(folder, &words(&command))["population"], expected.len(), "{case} on {backend}");
        assert!(read_placed_rle(&at("out.rle")) == expected, "{case} differs from Golly on {backend}");
        assert!(read_macrocell(&at("out.mc")) == expected, "{case} as macrocell differs on {backend}");
    }
    let later = bgolly(&at("in.rle"), folder, steps + 3);
    for file in ["out.rle", "out.mc"] {
        assert!(bgolly(&at(file), folder, steps + 3) == later, "Golly misreads {file} of {case}");
    }
}

const GUN: &str = "x = 36, y = 9, rule = B3/S23
24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

#[test]
fn methuselahs_and_guns_run_as_in_golly_for_thousands_of_steps() {
    let cases: [(&str, u64, &[&str]); 5] = [
        ("x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!", 1103, &["cpu", "gpu", "hash", "auto"]),
        ("x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!", 5206, &["cpu", "gpu", "hash", "auto"]),
        (GUN, 300, &["reference"]),
        (GUN, 4000, &["cpu", "gpu", "hash", "auto"]),
        ("#CXRLE Pos=-700,90\nx = 2, y = 2, rule = /2/3\n2A$2A!", 300, &["cpu", "gpu", "hash"]),
    ];
    cases
        .par_iter()
        .for_each(|&(pattern, steps, backends)| compare(tempdir().unwrap().path(), pattern, steps, backends));
}

#[test]
fn a_gun_runs_as_in_golly_for_a_billion_steps_with_no_option() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("gun.rle"), GUN).unwrap();
    run_json(folder, &words("gun.rle --steps 1000000000 --out half.pfs"));
    run_json(folder, &words("half.pfs --steps 73741824 --out out.mc"));
    let theirs = bgolly_with(macrocell_fingerprint, &folder.join("gun.rle"), folder, 1 << 30);
    assert_eq!(macrocell_fingerprint(&folder.join("out.mc")), theirs);
}

/// A cell lives if an odd number of its north, north-east, west and south-west neighbours and itself do. No mirror
/// or turn leaves that the same, and one wrong cell spreads everywhere.
fn lopsided_rule() -> String {
    let line = |bits: u32| {
        let cells: String = (0..9).map(|place| if bits >> place & 1 == 1 { '1' } else { '0' }).collect();
        format!("{cells}{}\n", (bits & 0b0_1100_0111).count_ones() % 2)
    };
    let lines: String = (1..512).map(line).collect();
    format!("@RULE Lopsided\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n{lines}")
}

#[test]
fn soups_run_as_in_golly_on_every_topology() {
    let suffixes = "P38,26 T38+5,26 T38,26-7 K38*,26 K38,26* K38*+1,26 K38,26*+1 K37*+1,26 C38,26 C37,25 S33 \
        T0,26 T38,0 P0,26 P38,0 P0,0";
    let cases: Vec<_> =
        words(suffixes).into_iter().flat_map(|suffix| [("B3/S23", suffix), ("Lopsided", suffix)]).collect();
    cases.par_iter().enumerate().for_each(|(case, &(rule, suffix))| {
        let scratch = tempdir().unwrap();
        fs::write(scratch.path().join("Lopsided.rule"), lopsided_rule()).unwrap();
        let side = |text: &str, default| {
            let digits: String = text.chars().take_while(char::is_ascii_digit).collect();
            digits.parse().ok().filter(|&side| side > 0).unwrap_or(default)
        };
        let width = side(&suffix[1..], 30);
        let height = suffix.split_once(',').map_or(width, |(_, height)| side(height, 20));
        let pattern = soup(&format!("{rule}:{suffix}"), width, height, &mut Dice((case as u64) << 32));
        // The software adapter is slow to start, so it takes one case in three.
        let backends: &[&str] =
            if case % 3 == 0 { &["reference", "cpu", "gpu"] } else { &["reference", "cpu"] };
        compare(scratch.path(), &pattern, 45, backends);
    });
}

#[test]
fn b0_rules_run_as_in_golly_with_and_without_s8() {
    let rules = ["B0123478/S01234678", "B01368/S0238", "B013568/S01", "B02/S13", "B01/S24V", "B013/S2H"];
    let cases: Vec<_> =
        rules.iter().flat_map(|rule| [":T30,20", ":P30,20", ""].map(|suffix| (rule, suffix))).collect();
    cases.par_iter().enumerate().for_each(|(case, &(rule, suffix))| {
        let scratch = tempdir().unwrap();
        let (folder, start) = (scratch.path(), scratch.path().join("in.rle"));
        fs::write(&start, soup(&format!("{rule}{suffix}"), 28, 20, &mut Dice((case as u64) << 32))).unwrap();
        let [odd, even] = [7, 12].map(|generation| bgolly_shape(&start, generation));
        assert!(!odd.is_empty() && !even.is_empty(), "{rule}{suffix} dies out");
        let on_plane = suffix.is_empty().then_some("hash");
        for backend in
            ["reference", "cpu"].into_iter().chain(on_plane).chain((case % 4 == 0).then_some("gpu"))
        {
            let shape_after = |input: &str, steps: u32, out: &str| {
                run_json(
                    folder,
                    &words(&format!("{input} --steps {steps} --backend {backend} --out {out} --out 7.mc")),
                );
                from_first(&read_placed_rle(&folder.join(out)))
            };
            assert!(shape_after("in.rle", 7, "7.rle") == odd, "{rule}{suffix} at step 7 on {backend}");
            assert!(shape_after("7.mc", 5, "12.rle") == even, "{rule}{suffix} from macrocell on {backend}");
            assert!(shape_after("7.rle", 5, "12.rle") == even, "{rule}{suffix} from RLE on {backend}");
        }
        assert!(bgolly_shape(&folder.join("7.rle"), 12) == even, "Golly misreads our {rule}{suffix}");
    });
}

#[test]
fn golly_reads_our_macrocell_under_a_table_of_many_states() {
    let scratch = tempdir().unwrap();
    let (folder, rules) = (scratch.path(), installed("Rules"));
    let loops = installed("Patterns").join("Loops/Langtons-Loops.rle");
    run_json(folder, &[loops.to_str().unwrap(), "--steps", "500", "--out", "500.mc"]);
    assert!(bgolly(&folder.join("500.mc"), &rules, 600) == bgolly(&loops, &rules, 600));
}
