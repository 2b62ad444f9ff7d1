use proptest::prelude::*;

use super::*;
use crate::error::Message;
use crate::field::{Area, Patch, Point, Rect, Size, Topology};
use crate::format::clipboard::{self, patch_to_text};
use crate::format::grid::{Grid, Suffix};
use crate::format::kind::{self, Kind};
use crate::rule::Rule;
use crate::rule::golly::GollyRule;
use crate::rule::language::RulesFile;
use crate::rule::pulse::Pulse;
use crate::setup::{PlaneCells, Setup};

pub(super) fn golly(rulestring: &str) -> Rule {
    GollyRule::from_rulestring(rulestring).unwrap().into()
}

pub(super) fn parse(text: &str) -> Result<Pattern> {
    let Kind::Pattern(format) = kind::of("f", text, "")? else { panic!("no pattern: {text}") };
    read("f", text, format)
}

fn patch_from_text(text: &str, rule: &Rule) -> Result<Patch> {
    clipboard::patch_from_text(text, rule).map(|(patch, _)| patch)
}

fn placed(text: &str, rule: &Rule, grid: Grid) -> Result<(Setup, Vec<Message>)> {
    parse(text)?.place("f", rule.clone(), grid, false)
}

/// The rows of a small field, with a digit for each live cell and `/` between them.
pub(super) fn picture(text: &str, rule: &Rule, width: u32, height: u32) -> Result<String> {
    let size = Size::new(width, height);
    let world = placed(text, rule, Grid::torus(size))?.0.worlds.remove(0);
    let row = |y| {
        let band = Rect::new(0, y, Size::new(width, 1));
        let patch = world.source.band(band).unwrap().unwrap_or(Patch::filled(band.size, 0));
        patch.states().iter().map(|state| state.to_string()).collect::<String>().replace('0', ".")
    };
    Ok((0..height).map(row).collect::<Vec<_>>().join("/"))
}

#[test]
fn rle_is_read_as_meant() {
    for text in [
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "  X=3 Y=3 RULE=Life # a comment\n\n  .A$2.A$3A",
        "rule = B3/S23:T5,5, y = 3, x = 3,\nbo$2\nbo$3 o! and 2o more",
        "bx$2by$\n#C between\nooo2$!",
        "#CXRLE Pos = -1, -1 Gen = 7\nx = 1, y = 1\nbo$2bo$3o!",
    ] {
        assert_eq!(picture(text, &golly("Life"), 5, 5).unwrap(), "...../..1../...1./.111./.....", "{text}");
    }
    assert_eq!(picture("1\n2o!", &golly("Life"), 12, 1).unwrap(), "111111111111");
    assert_eq!(parse("#CXRLE Pos=1,2 Gen=1,000\no!").unwrap().head.step, 1000);
    assert_eq!(parse("#r 23/36\n#rule of thumb\no!").unwrap().rule_text(), "23/36");
}

#[test]
fn a_tag_needs_no_blank_before_a_value() {
    let life = golly("Life");
    assert_eq!(
        picture("#Life 1.05\n#P-2 -1\n*\n#P30 gun\n*\n#P1 1\n*", &life, 4, 3).unwrap(),
        "1.../1.../...1"
    );
    assert_eq!(parse("[M2]\n#G5\n#Golly\n*$").unwrap().head.step, 5);
}

#[test]
fn a_named_rule_is_never_passed_over() {
    for (text, rule) in [
        ("#rB36/S23\n3o!", "B36/S23"),
        ("#rB9/S23\n3o!", "B9/S23"),
        ("#Life 1.05\n#R23/36\n#Really\n*", "23/36"),
        ("#Life 1.06\n#Rule: 23/36\n0 0", "23/36"),
        ("[M2]\n#RB36/S23:T9,9\n*$", "B36/S23:T9,9"),
        ("!Rule: B36/S23:T12,12\nO", "B36/S23:T12,12"),
        ("!Rule: B36/S23 (HighLife)\nO", "B36/S23"),
        ("!Rule: HighLife\nO", "HighLife"),
        ("#R 23/36\n***", "23/36"),
        ("!Rule:\n!Rules of thumb\nO", "B3/S23"),
    ] {
        assert_eq!(parse(text).unwrap().rule_text(), rule, "{text}");
    }
}

#[test]
fn spaces_are_dead_cells_unless_they_indent_every_row() {
    for text in [
        "!glider\n O\n  O\nO O",
        "!glider\n\t  O\n\t \u{a0} O  \n\t O O",
        "#Life 1.05\n#P -1 -1\n *\n  *\n* *",
        "  #Life 1.05\n  #P 0 -1\n  *\n   *\n  #P -1 1\n  * *",
    ] {
        assert_eq!(picture(text, &golly("Life"), 3, 3).unwrap(), ".1./..1/1.1", "{text}");
    }
}

#[test]
fn life_106_counts_from_the_last_position() {
    let text = "#Life 1.06\n#P 1 1\n0 0\n\n -1 0\n#P -1 -1\n0 0";
    assert_eq!(picture(text, &golly("Life"), 3, 3).unwrap(), "1../.../.11");
}

#[test]
fn letters_give_all_the_states() {
    let patch = patch_from_text("AXpApXq\nAyO!", &golly("/2/256")).unwrap();
    assert_eq!(patch.states(), [1, 24, 25, 48, 49, 255]);
}

#[test]
fn another_rules_states_become_lit_pulsers() {
    let pulse = Rule::new(Pulse::default());
    assert_eq!(patch_from_text("x=4,y=1,rule=/2/99\nA.BqQ!", &pulse).unwrap().states(), [192, 0, 193, 192]);
    assert_eq!(patch_from_text("x=4,y=1,rule=PULSE\nA.BqQ!", &pulse).unwrap().states(), [1, 0, 2, 65]);
}

#[test]
fn a_rules_file_numbers_its_states() {
    let rule = Rule::from(RulesFile::parse("r", "r", "!states B a\nB:c").unwrap());
    let patch = patch_from_text("o.B!", &rule).unwrap();
    assert_eq!(patch.states().iter().map(|&state| rule.state_name(state)).collect::<String>(), "Bxa");
    assert_eq!(patch_to_text(&patch, &rule).unwrap(), "x = 3, y = 1, rule = r\nA.B!\n");
    assert!(patch_from_text("C!", &rule).unwrap_err().to_string().contains("!states"));
    assert!(
        patch_to_text(&Patch::filled(Size::new(1, 1), 2), &rule).unwrap_err().to_string().contains("state c")
    );
}

#[test]
fn the_clipboard_gets_a_rule_that_golly_can_run() {
    let copied = |rules: &str| {
        let rule = Rule::from(RulesFile::parse("r", "r", rules).unwrap());
        let patch = Patch::filled(Size::new(1, 1), rule.numbered_states()[1]);
        let text = patch_to_text(&patch, &rule).unwrap();
        assert_eq!(patch_from_text(&text, &rule).unwrap(), patch);
        text
    };
    assert_eq!(copied("A:x"), "#C OwnRule=r for B/S\nx = 1, y = 1, rule = B/S\no!\n");
    let with_tree = parse(&copied("A:B\nB:A")).unwrap().embedded_rule("f").unwrap();
    assert_eq!(with_tree.unwrap().state_count(), 3);
}

#[test]
fn a_pattern_is_centred_by_its_header_and_wraps_if_placed_past_an_edge() {
    let life = golly("Life");
    assert_eq!(picture("x=3,y=1\no!", &life, 6, 2).unwrap(), "....../..1...");
    assert_eq!(picture("x=4,y=2\no!", &life, 5, 3).unwrap(), "1..../...../.....");
    let wrapped = "#CXRLE Pos=1,1\n3o$o!";
    assert_eq!(picture(wrapped, &life, 4, 3).unwrap(), "...1/..../11.1");
    let (_, notes) = placed(wrapped, &life, Grid::torus(Size::new(4, 3))).unwrap();
    assert!(notes[0].to_string().contains("wraps"));
}

#[test]
fn a_field_is_chosen_with_room_around_the_pattern() {
    let chosen =
        |text| placed(text, &golly("Life"), Grid::of_any_size(Topology::TORUS)).unwrap().0.worlds[0].size;
    assert_eq!(chosen("3o!"), Size::new(320, 320));
    assert_eq!(chosen("#CXRLE Pos=-1000,0\n3o!"), Size::new(2304, 320));
    assert_eq!(chosen("#CXRLE Pos=1000000000000,0\n3o!"), Size::new(320, 320));
    assert_eq!(chosen("x = 1048576, y = 1048576\no!"), Size::new(1 << 20, 1 << 20));
}

#[test]
fn faults_are_refused_with_the_line_and_the_cause() {
    let endless: String = (4..60).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    for (text, cause) in [
        ("#C no header\n\n2oz!", "line 3: 'z' has no meaning"),
        ("x=1,y=1\no$\nB!", "line 3: state 2 is past the last"),
        ("x=1,y=1\n10000000000000000000o!", "line 2: a count is past the limit"),
        ("x=1,y=1\n1048576bo!", "past the limit of 1048576 a side"),
        ("x=9.5,y=1\no!", "line 1: x = `9.5` is no size"),
        ("#CXRLE Pos=4611686018427387903,0\n2o!", "line 2: the pattern reaches past the limit"),
        ("#C FirstField=0,0,0,5\no!", "line 1: write the first field as"),
        ("x=1,y=1\n0o!", "count of 0"),
        ("x=1,y=1\n1 2o!", "two counts"),
        ("x=1,y=1\no$12", "cut short"),
        ("po!", "'p' has no meaning"),
        ("x=1,y=1\nyP!", "past the last state"),
        ("x=1,y=1\n9o!", "`size(9x1)`"),
        ("x=3,y=3,rule=B3/S23 bo$2bo$\n3o!", "line 1: the rule `B3/S23 bo$2bo$` runs into cells"),
        ("[M2]\n#G99999999999999999999\n*$", "no generation"),
        ("!c\nO\n\tO", "line 3: '\\t' is no cell"),
        ("#C nothing", "only comments"),
        ("#CXRLE Gen=-1\no!", "no generation"),
        ("!Name: a\n.O\n.?", "line 3: '?' is no cell"),
        ("#Life 1.06\n0 0\n1 x", "line 3: `x` is no position"),
        ("#Life 1.06\n0 0\n0 2000000", "past the limit"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: 1 is not an earlier node of level 4"),
        ("[M2]\n*........$", "line 2: a leaf has eight rows"),
        ("[M2]\n*$\n**$", "cut short"),
        ("[M2]\n999 0 0 0 0", "limit"),
        (&format!("[M2]\n*$\n{endless}"), "past the limit"),
    ] {
        let error = picture(text, &golly("Life"), 8, 8).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for text in ["Ax!", "x=2,y=1\nAz!"] {
        assert!(picture(text, &golly("/2/3"), 8, 8).unwrap_err().to_string().contains("lone"));
    }
}

/// The corner that release 0.2.0 counted from, and the rectangle of the cells.
fn on_the_plane(text: &str) -> (Point, Option<Area>) {
    let (setup, notes) = placed(text, &golly("Life"), Grid::of_any_size(Topology::PLANE)).unwrap();
    assert!(notes.is_empty(), "{text}");
    let bounds = match &setup.plane {
        Some(PlaneCells::Tree(tree)) => tree.tree().bounds(),
        _ => setup.compact_cells().unwrap().bounds(),
    };
    (setup.corner_in_0_2(), bounds)
}

#[test]
fn on_the_plane_a_pattern_keeps_gollys_position_and_the_corner_of_the_earlier_release() {
    let (at, row) = (Point::new, |x, y| Some(Area::at(Point::new(x, y), Size::new(3, 1))));
    const FAR: i64 = 1_000_000_000_000;
    assert_eq!(on_the_plane("3o!"), (at(-159, -160), row(0, 0)));
    assert_eq!(on_the_plane("#CXRLE Pos=-1,0\n3o!"), (at(-160, -160), row(-1, 0)));
    assert_eq!(on_the_plane("#CXRLE Pos=1000000000000,0\n3o!"), (at(FAR - 159, -160), row(FAR, 0)));
    assert_eq!(
        on_the_plane("#CXRLE Pos=900,900\n#C FirstField=-5,-6,64,64\n3o!"),
        (at(-5, -6), row(900, 900))
    );
    let vast = Area { x: 0, y: 0, width: 5_000_000_002, height: 1 << 40 };
    assert_eq!(on_the_plane("o5000000000bo1099511627775$o!"), (at(0, 0), Some(vast)));
}

#[test]
fn only_a_torus_wraps_a_pattern_that_is_placed_past_a_side() {
    let on = |text: &str, suffix: &str| {
        let grid = Suffix::split(suffix).1.unwrap().grid().unwrap();
        placed(text, &golly("Life"), grid).map(drop).map_err(|error| error.to_string())
    };
    for suffix in [":P8,8", ":K8*,8", ":T8+1,8", ":T8,0"] {
        assert_eq!(on("#CXRLE Pos=1,0\n3o!", suffix), Ok(()));
        assert!(on("#CXRLE Pos=2,0\n3o!", suffix).unwrap_err().contains("needs a size of 10x"), "{suffix}");
    }
    assert_eq!(on("#CXRLE Pos=2,0\n3o!", ":T0,8"), Ok(()));
    assert_eq!(on("#CXRLE Pos=2,0\nx=4,y=1\no!", ":P8,8"), Ok(()));
}

#[test]
fn a_torus_holds_the_true_cells_of_a_b0_rule() {
    let (with_s8, without) = (golly("B0/S8"), golly("B0/S"));
    for (text, rule, cells) in [
        ("bo!", &with_s8, "1.1"),
        ("bo!", &without, ".1."),
        ("#CXRLE Gen=1\nbo!", &without, "1.1"),
        ("#CXRLE Pos=-1,0\nx=3,y=1,rule=B0/S8:T3,1\nbo!", &with_s8, "1.1"),
        ("x=3,y=1,rule=B0/S8:T3,1\nbo!", &with_s8, ".1."),
    ] {
        assert_eq!(picture(text, rule, 3, 1).unwrap(), cells, "{text}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn writing_then_reading_gives_the_same_cells(
        (width, height) in (1..150u32, 1..12u32),
        runs in prop::collection::vec((prop_oneof![Just(0), any::<u8>()], prop_oneof![1..3usize, 1..400usize]), 0..90),
        rule in prop_oneof![
            Just(Rule::new(Pulse::default())),
            prop_oneof![Just(2), 2..=256].prop_map(|states| golly(&format!("23/3/{states}"))),
        ],
    ) {
        let size = Size::new(width, height);
        let fit = |state: u8| (usize::from(state) % rule.state_count()) as u8;
        let mut states: Vec<u8> = runs.iter().flat_map(|&(state, length)| vec![fit(state); length]).collect();
        states.resize(size.cells() as usize, 0);
        let patch = Patch::from_states(size, states);
        let text = patch_to_text(&patch, &rule).unwrap();
        prop_assert!(text.lines().all(|line| line.len() <= 70));
        prop_assert_eq!(patch_from_text(&text, &rule).unwrap(), patch);
    }
}
