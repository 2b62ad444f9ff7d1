//! The conformance cases on the CPU. `tests/platforms.sh arm` runs this under emulation.

#![expect(clippy::disallowed_methods, reason = "it runs on a desktop")]

use std::path::Path;

use pulsefield::{Backend, Builder, Result, Simulation};
use serde_json::Value;

fn main() -> Result<()> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases");
    let mut passed = 0;
    for line in std::fs::read_to_string(cases.join("pulse/cases.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let file = |part: &str| cases.join(format!("pulse/{}.{part}.rle", case["name"].as_str().unwrap()));
        let [run, expected] = run_and_expected(
            with_flags(&case["flags"]).input(file("start")),
            &file("end"),
            case["counts"]["step"].as_u64(),
        )?;
        // A pattern has no wells, so the digests may differ. The counts hold those.
        assert!(run.cells(0)?.values == expected.cells(0)?.values, "{case}");
        for (name, count) in run.named_counts()? {
            assert_eq!(case["counts"][name].to_string(), count.to_string(), "{name} of {case}");
        }
        passed += 1;
    }
    for entry in
        ["rules", "extended", "corners"].iter().flat_map(|folder| cases.join(folder).read_dir().unwrap())
    {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "rules") {
            let end = path.with_extension("end.toml");
            let [run, expected] =
                run_and_expected(Simulation::builder().input(path.with_extension("start.toml")), &end, None)?;
            assert_eq!(run.digest()?, expected.digest()?, "{}", end.display());
            passed += 1;
        }
    }
    assert_eq!(passed, 126);
    println!("{passed} cases passed on {}", std::env::consts::ARCH);
    Ok(())
}

fn with_flags(flags: &Value) -> Builder {
    let words: Vec<_> =
        flags.as_array().unwrap().iter().flat_map(|flag| flag.as_str().unwrap().split('=')).collect();
    let settings = words.chunks(2).map(|pair| match pair[0].trim_start_matches('-') {
        "weights" => format!("\"weights\": [{}]", pair[1]),
        name => format!("\"{name}\": {}", pair[1]),
    });
    let json = format!("{{{}}}", settings.collect::<Vec<_>>().join(","));
    serde_json::from_str::<pulsefield::Settings>(&json).unwrap().into()
}

/// A start at a step, by default that of the file `end`, and the field in that file.
fn run_and_expected(start: Builder, end: &Path, step: Option<u64>) -> Result<[Simulation; 2]> {
    let expected = Simulation::builder().input(end).backend(Backend::Reference).build()?;
    let mut run = start.backend(Backend::Cpu).build()?;
    run.advance(step.unwrap_or(expected.step()))?;
    Ok([run, expected])
}
