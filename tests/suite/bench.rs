//! That `bench` runs and reports. No rate is judged here.

use serde_json::Value;

use crate::support::pulsefield;

#[test]
fn every_workload_runs_checked_and_labelled() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        pulsefield(folder.path()).args(["bench", "--quick", "--runs", "1", "--json"]).assert().success();
    let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    let rates = report["rates"].as_array().unwrap();
    assert_eq!((rates.len(), &report["notes"]), (24, &Value::Array(Vec::new())));
    for rate in rates {
        assert!(rate["cells_per_second"].as_f64().unwrap() > 0.0, "{rate}");
        assert_eq!(rate["checked_against"], if rate["backend"] == "gpu" { "cpu" } else { "gpu" });
        assert_eq!(rate["skipping"], rate["workload"] == "fronts" || rate["workload"] == "busy");
        assert!(rate["ratios"]["copy"].is_number(), "{rate}");
    }
    let gpu = |workload: &str| {
        rates.iter().find(|rate| rate["workload"] == workload && rate["backend"] == "gpu").unwrap()
    };
    assert!(gpu("pulse")["ratios"]["one_cell_shader"].is_number());
    assert!(gpu("life")["ratios"]["bgolly"].is_number());
    assert!(gpu("wireworld")["kernel"].as_str().unwrap().contains("circuit"));
    assert!(gpu("table")["kernel"].as_str().unwrap().contains("table"));
}

#[test]
fn long_runs_are_timed_beside_golly_and_end_with_its_population() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["bench", "hashlife", "--quick", "--runs", "1", "--json"];
    let run = pulsefield(folder.path()).args(arguments).assert().success();
    let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    assert_eq!(report["notes"], Value::Array(Vec::new()));
    let figures = report["figures"].as_array().unwrap();
    let count =
        |end: &str| figures.iter().filter(|figure| figure["name"].as_str().unwrap().ends_with(end)).count();
    assert_eq!([": hash", ": auto", "over bgolly's"].map(count), [8; 3]);
}
