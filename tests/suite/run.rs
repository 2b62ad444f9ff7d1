//! `pulsefield run`: its results, inputs and outputs.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use tempfile::tempdir;

use crate::cells::read_rle;
use crate::support::{pulsefield, repository, run_json, words};

fn stderr(folder: &Path, command: &str) -> String {
    let run = pulsefield(folder).arg("run").args(words(command)).assert().success().stdout("");
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

fn pulse_cases_pass_on(backend: &str) {
    let cases = repository("tests/cases/pulse");
    let lines = fs::read_to_string(cases.join("cases.jsonl")).unwrap();
    assert_eq!(lines.lines().count(), 16);
    lines.par_lines().for_each(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let (name, scratch) = (case["name"].as_str().unwrap(), tempdir().unwrap());
        let (start, steps) = (cases.join(format!("{name}.start.rle")), case["counts"]["step"].to_string());
        let mut args =
            vec![start.to_str().unwrap(), "--steps", &steps, "--backend", backend, "--out", "end.rle"];
        args.extend(case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()));
        let report = run_json(scratch.path(), &args);
        assert_eq!(report["backend"], backend);
        for (key, count) in case["counts"].as_object().unwrap() {
            assert_eq!(&report[key], count, "{key} of {name}");
        }
        let expected = read_rle(&cases.join(format!("{name}.end.rle")));
        assert!(read_rle(&scratch.path().join("end.rle")) == expected, "{name}");
    });
}

#[test]
fn pulse_cases_pass_on_the_reference() {
    pulse_cases_pass_on("reference");
}

#[test]
fn pulse_cases_pass_on_the_cpu() {
    pulse_cases_pass_on("cpu");
}

#[test]
fn pulse_cases_pass_on_the_gpu() {
    pulse_cases_pass_on("gpu");
}

#[test]
fn json_has_exactly_its_keys() {
    let scratch = tempdir().unwrap();
    let keys = |command| {
        let report = run_json(scratch.path(), &words(command));
        report.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    let with = |counts| {
        format!(
            "step backend adapter worlds digest seconds {counts} fallback_cells transfer_bytes edges bounds states"
        )
    };
    assert_eq!(keys("--size 9 --steps 1"), with("pulsers lit born folded flips void wells"));
    assert_eq!(keys("--size 9 --steps 1 --rule Life"), with("population"));
}

/// Users keep seeds and digests, so these values may never change.
#[test]
fn each_kind_of_start_has_its_digest() {
    let scratch = tempdir().unwrap();
    let starts = [
        ("--start one", "0a9fbd3caad5ca4a"),
        ("--start empty", "a6868d188e76a25c"),
        ("--start sparks:20 --colours 5", "ed5fb63de3b149b6"),
        ("--start sparks:20 --seed 99", "958add1b0b552048"),
        ("--start disc:9 --colours 3", "27b80aa462a7c814"),
        ("--start soup:0.4 --colours 64", "320593d7c6a7acfb"),
        ("--start soup:0.4 --rule B3/S23", "f2c1f916cee3a25a"),
        ("--start soup:0.4 --rule 345/2/7 --seed 2", "be9ad021466ebac9"),
        ("", "2680934b0142cc8f"),
    ];
    for (start, digest) in starts {
        for backend in ["reference", "cpu"] {
            let command = format!("{start} --size 70x33 --steps 0 --backend {backend}");
            assert_eq!(run_json(scratch.path(), &words(&command))["digest"], digest, "{command}");
        }
    }
}

#[test]
fn stats_has_a_row_for_each_step() {
    let scratch = tempdir().unwrap();
    // A disc of 13 cells: only the centre has a whole ring of them, so only it folds.
    stderr(scratch.path(), "--size 16 --start disc:2 --nova 0 --steps 2 --stats counts.csv");
    assert_eq!(
        fs::read_to_string(scratch.path().join("counts.csv")).unwrap(),
        "step,pulsers,lit,born,folded,flips,void,wells\n1,12,0,0,1,12,1,1\n2,12,12,0,0,12,1,1\n"
    );
}

#[test]
fn steps_and_then_back_equal_fewer_steps() {
    let scratch = tempdir().unwrap();
    for start in ["--start soup:0.7 --colours 5 --nova 0", "--rule 345/2/4"] {
        let result = |steps: &str| {
            let mut report =
                run_json(scratch.path(), &words(&format!("--size 50 --backend cpu {start} {steps}")));
            report["seconds"] = Value::Null;
            report
        };
        assert_eq!(result("--steps 300 --back 293"), result("--steps 7"));
    }
}

#[test]
fn every_format_of_a_glider_gives_the_same_field() {
    let scratch = tempdir().unwrap();
    let expected = "#CXRLE Gen=4\nx = 8, y = 7, rule = B3/S23:T8,7\n3$5bo$6bo$4b3o!\n";
    for name in ["glider.rle", "glider.cells", "glider-105.lif", "glider-106.lif", "glider.mc"] {
        let sample = fs::read(repository("tests/fixtures/patterns").join(name)).unwrap();
        let args = words("run - --size 8x7 --steps 4 --out out.rle");
        pulsefield(scratch.path()).args(args).write_stdin(sample).assert().success();
        let saved = fs::read_to_string(scratch.path().join("out.rle")).unwrap();
        let is_description = |line: &&str| ["#N ", "#O ", "#C "].iter().any(|tag| line.starts_with(tag));
        let rest: String = saved.split_inclusive('\n').filter(|line| !is_description(line)).collect();
        assert_eq!(rest, expected, "{name}");
    }
}

#[test]
fn a_rule_is_found_embedded_then_beside_then_in_the_rule_path() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let rule = |next| {
        format!("@RULE Own\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n100{next}\n")
    };
    let result = |pattern: &str| {
        fs::write(folder.join("patterns/p.rle"), format!("x=1,y=1,rule=Own:T3,1\no!\n{pattern}")).unwrap();
        stderr(folder, "patterns/p.rle --rule-path rules --steps 1 --out out.rle");
        read_rle(&folder.join("out.rle")).get(&(0, 1)).copied()
    };
    ["patterns", "rules"].iter().for_each(|name| fs::create_dir(folder.join(name)).unwrap());
    fs::write(folder.join("rules/Own.rule"), rule(2)).unwrap();
    assert_eq!(result(""), Some(2));
    fs::write(folder.join("patterns/Own.rule"), rule(3)).unwrap();
    assert_eq!(result(""), Some(3));
    assert_eq!(result(&rule(0)), None);
}

const COUNTER: &str = "@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n1002\n2003\n";

#[test]
fn rle_carries_a_rule_that_its_name_would_not_find() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    let saved = || fs::read_to_string(folder.join("out.rle")).unwrap();
    fs::write(folder.join("p.rle"), format!("x=1,y=1,rule=Own:T1,1\no!\n@RULE Own\n{COUNTER}")).unwrap();
    fs::write(folder.join("my #1.rule"), format!("@RULE Other\n{COUNTER}")).unwrap();
    for (options, name) in [(&[][..], "Own"), (&["--rule", "my #1.rule"], "my__1")] {
        run_json(folder, &[&words("p.rle --size 3x1 --steps 1 --out out.rle"), options].concat());
        stderr(folder, "out.rle --steps 1 --out out.rle");
        let head = format!("#CXRLE Gen=2\nx = 3, y = 1, rule = {name}:T3,1\n");
        assert_eq!(saved(), format!("{head}.C!\n@RULE {name}\n{COUNTER}"));
    }
    fs::write(folder.join("Own.rule"), format!("@RULE Own\n{COUNTER}")).unwrap();
    stderr(folder, "p.rle --steps 0 --out out.rle");
    assert!(saved().ends_with("\nx = 1, y = 1, rule = Own:T1,1\nA!\n"), "{}", saved());
}

#[test]
fn a_rule_file_named_like_a_rulestring_is_used_if_it_gives_a_rule() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("p.rle"), "x=1,y=1,rule=G3:T3,1\nB!").unwrap();
    for (sections, state) in [(COUNTER, Some(3)), ("@COLORS\n1 9 9 9", None)] {
        fs::write(folder.join("G3.rule"), format!("@RULE G3\n{sections}")).unwrap();
        stderr(folder, "p.rle --steps 1 --out out.rle");
        assert_eq!(read_rle(&folder.join("out.rle")).get(&(0, 1)).copied(), state);
    }
}

#[test]
fn a_life_pattern_runs_under_a_rules_file() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    fs::copy(repository("tests/fixtures/patterns/glider.rle"), folder.join("g.rle")).unwrap();
    fs::write(folder.join("mine.rules"), "!states A\nxA-A-A&~A-A-A-A:A\nA~A-A:x\nAA-A-A-A:x\n").unwrap();
    stderr(folder, "g.rle --size 9 --steps 30 --out life.rle");
    stderr(folder, "g.rle --size 9 --steps 10 --rule mine.rules --out mine.rle");
    stderr(folder, "mine.rle --steps 20 --out mine.rle");
    assert_eq!(read_rle(&folder.join("mine.rle")), read_rle(&folder.join("life.rle")));
}

#[test]
fn a_sparse_pattern_on_a_large_field_crosses_bands_and_comes_back() {
    let scratch = tempdir().unwrap();
    let text = "x = 5000, y = 2000, rule = B3/S23:T5000,2000\no836$4998b2o$b2o$3o1161$4999bo!\n";
    fs::write(scratch.path().join("in.rle"), text).unwrap();
    stderr(scratch.path(), "in.rle --steps 0 --backend cpu --out out.rle");
    assert_eq!(fs::read_to_string(scratch.path().join("out.rle")).unwrap(), text);
}

#[test]
fn rle_says_what_it_leaves_out() {
    let scratch = tempdir().unwrap();
    let said =
        stderr(scratch.path(), "--size 9 --start disc:3 --spin 1 --nova 0 --steps 1 --out a.rle --out a.npy");
    assert!(said.contains("a.rle holds cells only, and leaves out wells: .pfs"), "{said}");
    assert!(
        said.contains("a.npy holds cells only, and leaves out wells, the weights, the nova, the step: .pfs"),
        "{said}"
    );
    assert!(!stderr(scratch.path(), "--size 9 --steps 1 --out a.rle").contains("leaves out"));
}

#[test]
fn every_built_in_scene_runs_from_any_folder() {
    let scratch = tempdir().unwrap();
    let digest = |command| run_json(scratch.path(), &words(command))["digest"].clone();
    assert_eq!(digest("--steps 1"), digest("colonies --steps 1"));
    assert_eq!(digest("spark --size 9 --steps 20"), digest("--start one --size 9 --steps 20"));
    for (scene, pulsers) in [("colonies", 48), ("spark", 1), ("drift", 90), ("mosaic", 2000)] {
        assert_eq!(run_json(scratch.path(), &[scene, "--steps", "0"])["pulsers"], pulsers);
    }
    assert!(run_json(scratch.path(), &["nova", "--steps", "1"])["wells"].as_u64().unwrap() > 0);
}

#[test]
fn every_built_in_rules_scene_saves_as_rle() {
    let scratch = tempdir().unwrap();
    for scene in ["life", "brians-brain", "wireworld", "cyclic", "beacons", "telegraph", "chase", "portal"] {
        let saved = run_json(scratch.path(), &[scene, "--steps", "5", "--out", "scene.rle"]);
        let reopened = run_json(scratch.path(), &words("scene.rle --steps 0"));
        assert!(saved["worlds"] != 1 || saved["population"] == reopened["population"], "{scene}");
        assert_eq!(reopened["step"], 5, "{scene}");
    }
}

#[test]
fn a_saved_project_reopens_from_any_folder() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path();
    ["a", "b", "c"].iter().for_each(|name| fs::create_dir(folder.join(name)).unwrap());
    for name in ["telegraph.rules", "telegraph.start.toml"] {
        fs::copy(repository("tests/cases/corners").join(name), folder.join("a").join(name)).unwrap();
    }
    let digest = |within: &str, command| run_json(&folder.join(within), &words(command))["digest"].clone();
    let rule_line = |name| {
        let project = fs::read_to_string(folder.join(name)).unwrap();
        project.lines().find(|line| !line.starts_with('#')).unwrap().to_owned()
    };
    let expected = digest("", "a/telegraph.start.toml --steps 9");
    digest("", "a/telegraph.start.toml --steps 4 --out b/p.toml --out p.pfs");
    assert_eq!(rule_line("b/p.toml"), r#"rule = "../a/telegraph.rules""#);
    assert_eq!(digest("c", "../b/p.toml --steps 5"), expected);

    // After a snapshot the rule has no file, and the name that it would take is in use.
    fs::write(folder.join("c/telegraph.rules"), "a:b").unwrap();
    digest("", "p.pfs --steps 0 --out c/p.toml --out c/q.toml");
    assert_eq!(["c/p.toml", "c/q.toml"].map(rule_line), [r#"rule = "telegraph-2.rules""#; 2]);
    assert_eq!(fs::read_to_string(folder.join("c/telegraph.rules")).unwrap(), "a:b");
    assert_eq!(digest("b", "../c/p.toml --steps 5"), expected);

    digest("", "portal --steps 0 --out b/portal.toml");
    assert_eq!(rule_line("b/portal.toml"), r#"rule = "portal""#);
    assert_eq!(digest("c", "../b/portal.toml --steps 5"), digest("", "portal --steps 5"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_it_runs_on_the_cpu_and_says_so() {
    let scratch = tempdir().unwrap();
    let run = |command| {
        let mut program = pulsefield(scratch.path());
        program
            .env("VK_ICD_FILENAMES", "missing.json")
            .env("VK_DRIVER_FILES", "missing.json")
            .env_remove("DISPLAY");
        program.args(words(command)).output().unwrap()
    };
    let output = run("run --size 800x600 --steps 9 --json --out a.png --out a.rle --out a.pfs");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        serde_json::json!([report["backend"], report["adapter"], report["step"]]),
        serde_json::json!(["cpu", null, 9])
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("CPU"));
    let picture = fs::read(scratch.path().join("a.png")).unwrap();
    assert_eq!(
        png::Decoder::new(std::io::Cursor::new(picture)).read_info().unwrap().info().size(),
        (800, 600)
    );
    let refused = run("run --size 9 --steps 1 --backend gpu");
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("adapter"));
}

#[test]
fn a_table_past_the_compilers_budget_runs_through_its_lines() {
    let scratch = tempdir().unwrap();
    let states: Vec<String> = (0..60).map(|state| state.to_string()).collect();
    let head = "@RULE Pairs\n@TABLE\nn_states:60\nneighborhood:Moore\nsymmetries:permute";
    let variables = format!("var a={{{}}}\nvar b={{a}}\nvar c={{a}}\nvar d={{a}}", states.join(","));
    fs::write(scratch.path().join("Pairs.rule"), format!("{head}\n{variables}\n0,a,a,b,b,c,c,d,d,7"))
        .unwrap();
    let [reference, cpu, gpu] = ["reference", "cpu", "gpu"].map(|backend| {
        run_json(
            scratch.path(),
            &words(&format!("Pairs.rule --size 40 --start soup:0.1 --steps 3 --backend {backend}")),
        )
    });
    assert!(reference["population"].as_u64().unwrap() > 400);
    for report in [cpu, gpu] {
        assert!(report["digest"] == reference["digest"] && report["fallback_cells"] != 0, "{report}");
    }
}

#[test]
fn the_flags_that_a_default_start_names_give_the_same_field() {
    let scratch = tempdir().unwrap();
    for (given, rule) in
        [("--size 70", ""), ("--size 70 --seed 5 --colours 3", ""), ("--seed 9", "--rule Life")]
    {
        let said = stderr(scratch.path(), &format!("{given} {rule} --steps 0"));
        let flags = said.lines().find_map(|line| line.strip_prefix("starting with ")).unwrap();
        let digest =
            |flags| run_json(scratch.path(), &words(&format!("{flags} {rule} --steps 0")))["digest"].clone();
        assert_eq!(digest(flags), digest(given), "{flags}");
    }
}

#[test]
fn check_takes_a_project_a_pattern_or_a_snapshot() {
    let check = |folder: &Path, file: &str| {
        let output = pulsefield(folder).args(["check", "--json", file]).output().unwrap();
        (output.status.code(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    let corners = repository("tests/cases/corners");
    assert_eq!(check(&corners, "portal.start.toml"), check(&corners, "portal.rules"));
    for file in ["patterns/glider.rle", "snapshots/rulestring.pfs"] {
        assert_eq!(check(&repository("tests/fixtures"), file).1["family"], "golly", "{file}");
    }
    let scratch = tempdir().unwrap();
    fs::write(
        scratch.path().join("p.toml"),
        "rule = 'life'\n[[world]]\nsize = [2, 2]\ncells = \'\'\'\n3\n4\'\'\'",
    )
    .unwrap();
    let (status, findings) = check(scratch.path(), "p.toml");
    assert_eq!((status, findings["errors"].as_array().unwrap().len()), (Some(2), 2), "{findings}");
}

#[test]
fn the_log_tells_each_choice_and_is_silent_unless_asked_for() {
    let scratch = tempdir().unwrap();
    let log = stderr(scratch.path(), "--rule Life --size 64 --steps 1 --backend gpu --verbose");
    for choice in ["opened ", "a field of 64x64 steps on gpu", "compiling the kernel `prepare`"] {
        assert!(log.contains(choice), "{log}");
    }
    assert!(!stderr(scratch.path(), "--rule Life --size 64 --steps 1 --backend gpu").contains("INFO"));
}

#[test]
fn only_the_options_of_every_command_may_stand_before_one() {
    let scratch = tempdir().unwrap();
    let output = |command| pulsefield(scratch.path()).args(words(command)).output().unwrap();
    let logged = output("--threads 1 --verbose run --size 8 --steps 1");
    assert!(logged.status.success() && String::from_utf8_lossy(&logged.stderr).contains("INFO"));
    crate::support::assert_fails(
        &output("--size 8 run --steps 1"),
        2,
        "put --size <WxH> after the command `run`",
    );
}
