//! A run that is saved and opened again goes on as if it had not been, or the save said what it left out.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use pulsefield::{Backend, Builder, Edges, Simulation};

use crate::support::{assert_fails, folder_of, pulsefield, repository, run_json, words};

/// `life` has been edited, and so differs from the built-in rule of that name. `Parity` is not to be found by name.
const RULE_FILES: [(&str, &str); 4] = [
    ("life.rules", "x A{3,6} :A\nA ~A{2-3} :x\n"),
    ("shaky: #1.rules", "!states A B  \nx A{3} :A\nx A{2} & [10%] :B\nA ~A{2-3} :x\nB :x\n"),
    ("linked.rules", "!states A L\n!links L\nA :x\nx A{1} :L\n"),
    ("Parity.rule", include_str!("../fixtures/golly/Parity.rule")),
];

/// Rules of each family, with those that need each of the special cases.
const RULES: [&str; 20] = [
    "pulse",
    "B3/S23",
    "B2-a/S345/C5",
    "B2/S34H",
    "B013/S0124",
    "B0123478/S01234678",
    "B36/S23History",
    "B013/S0124History",
    "B0123478/S01234678History",
    "MAPAsHhbMuEqS/eGMJfnUuDnAHistory",
    "R2,C2,S2-3,B3,N#",
    "R2,C4,S5-9,B6-8",
    "R2,C2,S2-9,B0-3",
    "R2,C2,S5-24,B0-6",
    "W30",
    "W105",
    "life.rules",
    "shaky: #1.rules",
    "linked.rules",
    "Parity.rule",
];

const GRIDS: [&str; 11] = [
    ":T18,12",
    ":T18,12",
    ":P18,12",
    ":P0,0",
    ":T0,12",
    ":P18,0",
    ":T18+3,12",
    ":K18*,12",
    ":C18,12",
    ":S12",
    ":T18,1",
];

#[derive(Clone, Debug)]
struct Case {
    rule: &'static str,
    grid: &'static str,
    /// The cells of a pattern to start from, or else none for a soup. B0 rules treat the two differently.
    pattern: Option<Vec<bool>>,
    seed: u64,
    /// The pulse rule's spin and nova.
    settings: (Option<f64>, Option<u64>),
    steps: [u64; 2],
    backends: [Backend; 2],
}

fn cases() -> impl Strategy<Value = Case> {
    let pattern = prop::option::of(prop::collection::vec(any::<bool>(), 8..30));
    let settings = (prop::option::of(select(&[-0.5, 0.3][..])), prop::option::of(0..9u64));
    let backends = prop::array::uniform2(select(&[Backend::Cpu, Backend::Reference][..]));
    (select(&RULES[..]), select(&GRIDS[..]), pattern, 1..4u64, settings, [0..15u64, 1..9u64], backends)
        .prop_map(|(rule, grid, pattern, seed, settings, steps, backends)| Case {
            rule,
            grid,
            pattern,
            seed,
            settings,
            steps,
            backends,
        })
}

impl Case {
    /// `None` if the rule cannot run on the grid.
    fn start(&self, folder: &std::path::Path) -> Option<Simulation> {
        let rule = match RULE_FILES.iter().any(|&(name, _)| name == self.rule) {
            true => folder.join(self.rule).to_str().unwrap().to_owned(),
            false => self.rule.to_owned(),
        };
        // A suffix cannot follow a path, so a soup gets its grid by way of an empty pattern.
        let cells = self.pattern.iter().flatten().enumerate().map(|(index, &is_live)| {
            let end_of_row = if index % 8 == 7 && self.grid != ":T18,1" { "$" } else { "" };
            format!("{}{end_of_row}", if is_live { 'o' } else { 'b' })
        });
        let cells: String = cells.take(if self.grid == ":T18,1" { 18 } else { 30 }).collect();
        let mut builder = match (&self.pattern, rule == self.rule) {
            (None, true) => {
                Simulation::builder().rule(format!("{rule}{}", self.grid)).start("soup:0.7".parse().unwrap())
            }
            _ => {
                Simulation::builder().input_bytes(format!("rule = B3/S23{}\n{cells}!", self.grid)).rule(rule)
            }
        };
        if self.pattern.is_none()
            && matches!(self.grid, ":P0,0" | ":T0,12" | ":P18,0")
            && !self.rule.contains('.')
        {
            builder = builder.size("14x12".parse().unwrap()).edges(Edges::Open);
        }
        match self.with_settings(builder).backend(self.backends[0]).build() {
            Ok(simulation) => Some(simulation),
            Err(error)
                if ["need a torus", "needs a bounded", "no meaning across"]
                    .iter()
                    .any(|why| error.to_string().contains(why)) =>
            {
                None
            }
            Err(error) => panic!("{error}"),
        }
    }

    fn with_settings(&self, mut builder: Builder) -> Builder {
        if self.rule.starts_with("shaky") {
            builder = builder.seed(self.seed);
        }
        if self.rule == "pulse" {
            builder = self.settings.0.into_iter().fold(builder, Builder::spin);
            builder = self.settings.1.into_iter().fold(builder, Builder::nova);
        }
        builder
    }
}

/// What can be compared between two runs. Digests cover wells and links, and cells only states.
fn outcome(simulation: &Simulation) -> (u64, u64, u128, u64) {
    let digest = simulation.digest().unwrap();
    (digest, simulation.step(), simulation.population().unwrap(), simulation.counts().unwrap().void)
}

fn check(case: &Case) -> Result<(), TestCaseError> {
    let rules = folder_of(&RULE_FILES.map(|(name, text)| (name, text.as_bytes())));
    let Some(mut whole) = case.start(rules.path()) else {
        return Err(TestCaseError::reject("no such field"));
    };
    whole.advance(case.steps[0]).unwrap();
    let away = folder_of(&[]);
    let mut formats = vec!["pfs", "rle", "mc", "npy", "png"];
    formats.extend(case.rule.ends_with(".rules").then_some("toml"));
    let saved = formats.iter().map(|format| {
        let path = away.path().join(format!("cut.{format}"));
        let (notes, left_out) = (whole.save(&path).unwrap(), whole.left_out_of(format, 0).unwrap());
        let names = left_out.map(|note| {
            note.split(['.', ':']).nth(1).unwrap().split_once("leaves out ").unwrap().1.to_owned()
        });
        assert!(names.iter().all(|names| notes.iter().any(|note| note.contains(names))), "{notes:?}");
        (*format, path, names.unwrap_or_default())
    });
    let saved: Vec<_> = saved.collect();
    let (cut, has_wells) = (whole.cells(0).unwrap(), whole.counts().unwrap().wells > 0);
    whole.advance(case.steps[1]).unwrap();

    for (format, path, left_out) in saved {
        let mut builder = Simulation::builder().input(&path).backend(case.backends[1]);
        let is_array = matches!(format, "npy" | "png");
        if is_array {
            builder = builder.rule_path(rules.path()).rule(case.rule);
        }
        prop_assert_eq!(left_out.contains("wells"), has_wells && !matches!(format, "pfs"), "{}", format);
        let mut rest = builder.build().map_err(|error| TestCaseError::fail(format!("{format}: {error}")))?;
        prop_assert_eq!(&rest.cells(0).unwrap().values, &cut.values, "{}", format);
        rest.advance(case.steps[1]).unwrap();
        if is_array && left_out.is_empty() {
            prop_assert_eq!(rest.digest().unwrap(), whole.digest().unwrap(), "{}", format);
        } else if left_out.is_empty() {
            prop_assert_eq!(outcome(&rest), outcome(&whole), "{}", format);
        } else if !is_array {
            // Neither changes what the states of these rules do.
            prop_assert!(left_out == "wells" || left_out == "links", "{}: {}", format, left_out);
            prop_assert_eq!(rest.cells(0).unwrap().values, whole.cells(0).unwrap().values, "{}", format);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_run_cut_in_two_equals_the_whole_or_the_save_says_what_it_left_out(case in cases()) {
        check(&case)?;
    }
}

#[test]
fn a_pattern_keeps_its_rule_whatever_becomes_of_the_file() {
    let [(name, text), ..] = RULE_FILES;
    for format in ["rle", "mc"] {
        let scratch = folder_of(&[(name, text.as_bytes())]);
        let folder = scratch.path();
        let digest =
            |command: &str| run_json(folder, &words(&format!("{command} --backend cpu")))["digest"].clone();
        let whole = digest("life.rules --size 30 --steps 20");
        digest(&format!("life.rules --size 30 --steps 5 --out a.{format}"));
        let resumed = format!("a.{format} --steps 15");
        assert_eq!(digest(&resumed), whole);

        fs::write(folder.join(name), "A :x\n").unwrap();
        assert_eq!(digest(&resumed), whole);
        let said = pulsefield(folder).args(words(&format!("run {resumed}"))).output().unwrap().stderr;
        assert!(String::from_utf8_lossy(&said).contains("life.rules differs from that"));
        assert_eq!(run_json(folder, &words(&format!("{resumed} --rule life")))["population"], 0);

        fs::remove_file(folder.join(name)).unwrap();
        assert_eq!(digest(&resumed), whole);
    }
}

#[test]
fn what_a_pattern_carries_yields_to_its_header_and_is_never_taken_in_part() {
    let long_rule = format!("// {}\n{}", "é ".repeat(9000), RULE_FILES[0].1);
    let scratch = folder_of(&[("life.rules", long_rule.as_bytes())]);
    let folder = scratch.path();
    run_json(folder, &words("life.rules --size 30 --steps 5 --out a.rle --out a.pfs"));
    fs::remove_file(folder.join("life.rules")).unwrap();
    let saved = fs::read_to_string(folder.join("a.rle")).unwrap();
    assert!(saved.lines().all(|line| line.len() < 20_000 && line == line.trim_end()));
    run_json(folder, &words("a.rle --steps 0 --out b.pfs"));
    assert_eq!(fs::read(folder.join("a.pfs")).unwrap(), fs::read(folder.join("b.pfs")).unwrap());

    fs::write(folder.join("changed.rle"), saved.replace("rule = B36/S23", "rule = B/S")).unwrap();
    assert_eq!(run_json(folder, &words("changed.rle --steps 1"))["population"], 0);

    let last_piece = saved.lines().rfind(|line| line.starts_with("#C Pulsefield=")).unwrap();
    fs::write(folder.join("damaged.rle"), saved.replace(last_piece, "")).unwrap();
    let output = pulsefield(folder).args(words("run damaged.rle --steps 0")).output().unwrap();
    assert_fails(&output, 2, "its rule and settings are damaged");
    run_json(folder, &words("damaged.rle --steps 0 --rule Life"));
}

#[test]
fn an_output_replaces_the_input_only_if_it_holds_all_that_the_input_did() {
    let photograph = fs::read(repository("tests/fixtures/pictures/glider-16-bit.png")).unwrap();
    let scratch = folder_of(&[
        ("photo.png", &photograph),
        ("two.rle", b"x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!"),
        ("noted.toml", b"rule = \"life\"\n[[world]]\nsize = [9, 9] # Just enough.\n"),
        ("own.rules", RULE_FILES[0].1.as_bytes()),
        ("colours.rle", b"x = 3, y = 1, rule = B3/S23\n3o!\n@RULE B3_S23\n@COLORS\n1 255 0 0\n"),
    ]);
    let folder = scratch.path();
    run_json(folder, &words("--size 30 --spin 0.7 --steps 0 --out spun.rle"));
    run_json(
        folder,
        &words(
            "own.rules --size 30 --steps 1 --out a.png --out a.rle --out a.pfs --out a.npy --out a.mc --out a.toml",
        ),
    );
    fs::copy(folder.join("a.pfs"), folder.join("snapshot.rle")).unwrap();
    let replace = |file: &str, more: &str| {
        let before = fs::read(folder.join(file)).unwrap();
        let output = pulsefield(folder)
            .args(words(&format!("run {file} --steps 1 --out {file} {more}")))
            .output()
            .unwrap();
        (output, fs::read(folder.join(file)).unwrap() != before)
    };
    for (file, more, lost) in [
        ("photo.png", "--rule Life", "its own pixels"),
        ("a.png", "--rule Life --size 10", "its own pixels"),
        ("two.rle", "", "what was left out"),
        ("noted.toml", "", "comments"),
        ("a.rle", "--rule Seeds", "its own rule"),
        ("a.pfs", "--rule Seeds", "its own rule"),
        ("colours.rle", "", "its own rule"),
        ("spun.rle", "--rule B3/S23/256", "its own rule"),
        ("snapshot.rle", "", "its extension"),
    ] {
        let (output, is_replaced) = replace(file, more);
        assert_fails(&output, 2, lost);
        assert!(!is_replaced, "{file}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.rle", folder.join("link.png")).unwrap();
        let output = pulsefield(folder).args(words("run a.rle --steps 0 --out link.png")).output().unwrap();
        assert_fails(&output, 2, "its format");
    }
    for (file, more) in [
        ("a.png", "--rule Life"),
        ("a.npy", "--rule Life"),
        ("a.rle", ""),
        ("a.mc", ""),
        ("a.toml", ""),
        ("a.pfs", ""),
    ] {
        let (output, is_replaced) = replace(file, more);
        assert!(output.status.success() && is_replaced, "{file}: {output:?}");
    }
}

#[test]
fn a_picture_keeps_states_that_share_a_colour_or_have_no_number() {
    let rule = b"!states A B\n!colour A #ffffff\n!colour B #ffffff\nA :B\nB :c\n";
    let scratch = folder_of(&[("same.rules", rule)]);
    let digest = |command: &str| run_json(scratch.path(), &words(command))["digest"].clone();
    assert_eq!(
        digest("same.rules --size 20 --steps 1 --out a.png"),
        digest("a.png --rule same.rules --steps 0")
    );
}

#[test]
fn cells_that_mean_nothing_under_the_pulse_rule_need_another() {
    let scratch = folder_of(&[(
        "glider.npy",
        &fs::read(repository("tests/fixtures/arrays/glider-uint8.npy")).unwrap(),
    )]);
    let folder = scratch.path();
    run_json(folder, &words("--rule Life --size 20 --steps 1 --out life.png"));
    for (input, cause) in
        [("glider.npy", "none of its cells is live"), ("life.png", "was saved under rule `B3/S23`")]
    {
        let output = pulsefield(folder).args(["run", input, "--steps", "1"]).output().unwrap();
        assert_fails(&output, 2, cause);
        assert_fails(&output, 2, "with --rule");
        run_json(folder, &[input, "--steps", "1", "--rule", "pulse"]);
    }
    let pulse = run_json(folder, &words("--size 20 --steps 3 --out pulse.npy --out pulse.png"));
    for input in ["pulse.npy", "pulse.png"] {
        assert_eq!(run_json(folder, &[input, "--steps", "0"])["digest"], pulse["digest"]);
    }
}

#[test]
fn what_hashlife_saves_at_the_limit_of_positions_opens() {
    // Under this rule the four cells fly at the speed of light, so they reach the limit from the middle.
    for cells in ["bo$o$o$bo", "o$bo$bo$o", "b2o$o2bo", "o2bo$b2o"] {
        let scratch = folder_of(&[("ship.rle", format!("x = 4, y = 4, rule = B2/S\n{cells}!").as_bytes())]);
        let command =
            format!("run ship.rle --backend hash --steps {} --out a.rle --out a.mc --out a.pfs", i64::MAX);
        assert_fails(
            &pulsefield(scratch.path()).args(words(&command)).output().unwrap(),
            1,
            "limit of positions",
        );
        let bounds = |file| run_json(scratch.path(), &[file, "--steps", "0"])["bounds"].clone();
        assert_eq!([bounds("a.rle"), bounds("a.mc")], [bounds("a.pfs"), bounds("a.pfs")], "{cells}");
    }
}
