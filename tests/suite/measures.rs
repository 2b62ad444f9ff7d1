//! Counts by state and `--until repeat`, as a script sees them.

use serde_json::json;

use crate::support::{assert_fails, folder_of, pulsefield, run_json, words};

const FILES: [(&str, &[u8]); 5] = [
    ("glider.rle", b"bo$2bo$3o!"),
    ("diehard.rle", b"6bo$2o$bo3b3o!"),
    ("brain.rle", b"x = 2, y = 2, rule = /2/3\n2A$2B!"),
    ("swap.rules", b"!states b c'\n!name b =1+1\nb:c'\nc':b\n"),
    ("coin.rules", b"a [0.5] :b\n"),
];

/// What `run` prints on standard output, and on standard error.
fn printed(arguments: &str) -> [String; 2] {
    let folder = folder_of(&FILES);
    let run =
        pulsefield(folder.path()).args(["run", "--backend", "cpu"]).args(words(arguments)).assert().success();
    [&run.get_output().stdout, &run.get_output().stderr].map(|text| String::from_utf8_lossy(text).into())
}

#[test]
fn json_has_the_states_the_period_and_the_shift() {
    let folder = folder_of(&FILES);
    let found = |arguments: &str| {
        let json = run_json(folder.path(), &words(arguments));
        json!([json["step"], json["states"], json["period"], json["shift"]])
    };
    for backend in ["reference", "cpu", "gpu", "hash"] {
        let ship = format!("brain.rle --until repeat --steps 99 --backend {backend}");
        assert_eq!(found(&ship), json!([1, {"1": 2, "2": 2}, 1, [0, -1]]), "{backend}");
    }
    assert_eq!(found("glider.rle --until repeat --steps 3"), json!([3, {"1": 5}, null, null]));
    assert_eq!(found("glider.rle --until repeat --steps 99 --back 9"), json!([0, {"1": 5}, 4, [1, 1]]));
    assert_eq!(found("diehard.rle --until repeat --steps 999"), json!([131, {}, 1, [0, 0]]));
    let swap = "swap.rules --size 5 --start one --steps 9 --until repeat --backend cpu";
    assert_eq!(found(swap), json!([2, {"b": 1}, 2, [0, 0]]));
    assert_eq!(run_json(folder.path(), &words("glider.rle --steps 4")).get("period"), None);
}

#[test]
fn the_plain_report_has_them_too() {
    assert!(
        printed("glider.rle --until repeat --steps 9")[1]
            .contains("step 4: population 5; period 4, moves 1, 1; ")
    );
    assert!(printed("glider.rle --until repeat --steps 2")[1].contains("step 2: population 5; no repeat; "));
    assert!(printed("brain.rle --steps 2")[1].contains("cells by state: 1 = 2, 2 = 2\n"));
}

#[test]
fn rows_come_every_so_many_steps_and_at_the_end_with_a_column_for_each_state() {
    let [rows, _] =
        printed("swap.rules --size 5 --start one --steps 10 --stats - --stats-every 3 --stats-states");
    assert_eq!(rows, "step,population,worlds,b,c'\n3,1,1,0,1\n6,1,1,1,0\n9,1,1,0,1\n10,1,1,1,0\n");
    let [rows, _] = printed("glider.rle --until repeat --steps 99 --stats - --stats-every 3");
    assert_eq!(rows, "step,population\n3,5\n4,5\n");
    let [rows, _] = printed("glider.rle --until repeat --steps 99 --stats - --stats-states");
    assert_eq!(rows, "step,population,1\n1,5,5\n2,5,5\n3,5,5\n4,5,5\n");
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let folder = folder_of(&FILES);
    let run = |arguments: &str| pulsefield(folder.path()).arg("run").args(words(arguments)).output().unwrap();
    assert_fails(&run("coin.rules --size 5 --steps 9 --until repeat --backend cpu"), 2, "has chance");
    assert_fails(&run("glider.rle --steps 9 --stats-states"), 2, "--stats");
    assert_fails(&run("glider.rle --steps 9 --stats - --stats-every 0"), 2, "--stats-every");
}
