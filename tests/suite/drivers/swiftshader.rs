//! The conformance cases on a second driver, under the plan for a hardware GPU.

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use super::{Driver, SWIFTSHADER};
use crate::support::{PROGRAM, repository, run_json};

/// `flags` take the field in `start` to the one in `end`. That gives the step too, unless `counts` does.
fn assert_passes(driver: &Driver, [start, end]: [&Path; 2], flags: &[&str], counts: &Value) {
    let expected =
        run_json(&driver.path(""), &[end.to_str().unwrap(), "--steps", "0", "--backend", "reference"]);
    let mut command = driver.command(PROGRAM);
    command.arg("run").arg(start).args(flags).args([
        "--json",
        "--backend",
        "gpu",
        "--steps",
        &counts.get("step").unwrap_or(&expected["step"]).to_string(),
    ]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}: {}", start.display(), String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["adapter"].as_str().unwrap().contains("SwiftShader"));
    assert_eq!(report["states"], expected["states"], "{}", start.display());
    for (name, count) in counts.as_object().into_iter().flatten() {
        assert_eq!(&report[name], count, "{name} of {}", start.display());
    }
    // A pattern has no wells, and they are part of the digest.
    assert!(
        report["digest"] == expected["digest"] || report["wells"].as_u64() > Some(0),
        "{}",
        start.display()
    );
}

#[test]
fn the_pulse_cases_pass() {
    let (driver, folder) = (Driver::over(SWIFTSHADER), repository("tests/cases/pulse"));
    let cases = std::fs::read_to_string(folder.join("cases.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 16);
    cases.par_lines().for_each(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let flags: Vec<_> =
            case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()).collect();
        let [start, end] = ["start", "end"]
            .map(|part| folder.join(format!("{}.{part}.rle", case["name"].as_str().unwrap())));
        assert_passes(&driver, [&start, &end], &flags, &case["counts"]);
    });
}

#[test]
fn the_cases_of_the_rules_language_pass() {
    let driver = Driver::over(SWIFTSHADER);
    let files = ["rules", "extended", "corners"]
        .iter()
        .flat_map(|folder| repository("tests/cases").join(folder).read_dir().unwrap());
    let cases: Vec<_> = files
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("rules".as_ref()))
        .collect();
    assert_eq!(cases.len(), 110);
    cases.par_iter().for_each(|case| {
        assert_passes(
            &driver,
            [&case.with_extension("start.toml"), &case.with_extension("end.toml")],
            &[],
            &Value::Null,
        )
    });
}
