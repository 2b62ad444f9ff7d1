//! What we write under a rule that Golly does not know: Golly runs it, and we get our own rule back.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::peer::{bgolly, installed};
use crate::cells::read_macrocell;
use crate::support::{folder_of, pulsefield, run_json, words};

/// Nothing about it is symmetric, and its states are not numbered in the order of their letters.
const LOPSIDED: &str = "!states c A b\nxAb:c\nx-A-c:A\nAxc:b\nb~c:x\ncAA:x\nc:A\n";

/// The rule that an RLE's header names.
fn rule_in(rle: &str) -> &str {
    rle.split_once("rule = ").unwrap().1.split([':', '\n']).next().unwrap()
}

/// Installs the rule that follows an RLE, as a user of Golly 3 does by pasting it.
fn install_rule(rle: &str, rules: &Path) {
    let Some(start) = rle.find("@RULE") else { return };
    fs::write(rules.join(format!("{}.rule", rule_in(rle))), &rle[start..]).unwrap();
}

#[test]
fn golly_runs_what_we_save_and_we_get_our_own_rule_back() {
    let cases = [
        ("life", "B3/S23"),
        ("brians-brain", "/2/3"),
        ("wireworld", "WireWorld"),
        ("cyclic", "cyclic-"),
        ("lopsided.rules --size 40x30", "lopsided-"),
        ("pairs.rules --size 40x30", "B2a"),
        ("--rule B3/S23History --size 40x30", "LifeHistory"),
        ("--rule W57 --size 40x30 --edges dead", "W57-"),
    ];
    cases.par_iter().for_each(|&(input, name)| {
        let scratch = folder_of(&[("lopsided.rules", LOPSIDED.as_bytes()), ("pairs.rules", b"xAA:A\nA:x\n")]);
        let folder = scratch.path();
        let run = |command: &str| run_json(folder, &words(&format!("{command} --backend cpu")));
        let digest = run(&format!("{input} --steps 9 --out 9.mc"))["digest"].clone();
        let expected = read_macrocell(&folder.join("9.mc"));
        run(&format!("{input} --steps 3 --out 3.rle --out 3.mc"));

        let (rle, pasted) = (fs::read_to_string(folder.join("3.rle")).unwrap(), folder_of(&[]));
        assert!(rule_in(&rle).starts_with(name), "{input} is written as {}", rule_in(&rle));
        install_rule(&rle, pasted.path());
        let shipped = installed("Rules");
        for (file, rules) in [("3.rle", pasted.path()), ("3.mc", folder)] {
            let rules = if rle.contains("@RULE") { rules } else { &shipped };
            assert!(
                !expected.is_empty() && bgolly(&folder.join(file), rules, 9) == expected,
                "{input}: {file}"
            );
            assert_eq!(run(&format!("{file} --steps 6 --out again.mc"))["digest"], digest, "{input}: {file}");
            assert_eq!(fs::read(folder.join("again.mc")).unwrap(), fs::read(folder.join("9.mc")).unwrap());
        }
    });
}

#[test]
fn a_pattern_runs_under_its_header_if_the_rules_file_is_gone_or_the_header_has_changed() {
    let scratch = folder_of(&[("lopsided.rules", LOPSIDED.as_bytes())]);
    let folder = scratch.path();
    let run =
        |command: &str| run_json(folder, &words(&format!("{command} --backend cpu")))["population"].clone();
    run("lopsided.rules --size 30 --steps 0 --out a.rle");
    let population = run("a.rle --steps 5");
    fs::remove_file(folder.join("lopsided.rules")).unwrap();
    assert_eq!(run("a.rle --steps 5"), population);
    // Release 0.2.0 saved only the name.
    let saved = fs::read_to_string(folder.join("a.rle")).unwrap();
    let named: String =
        saved.split_inclusive('\n').filter(|line| !line.starts_with("#C Pulsefield=")).collect();
    fs::write(folder.join("a.rle"), named).unwrap();
    assert_eq!(run("a.rle --steps 5"), population);
    let output = pulsefield(folder).args(words("run a.rle --steps 0 --backend cpu")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("there is no rule named `lopsided`"));

    run("life --steps 0 --out life.rle");
    let edited = fs::read_to_string(folder.join("life.rle")).unwrap().replace("rule = B3/S23", "rule = B2/S");
    fs::write(folder.join("life.rle"), edited).unwrap();
    assert_eq!(run("life.rle --steps 5"), run("life --rule Seeds --steps 5"));
}
