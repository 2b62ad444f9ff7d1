use proptest::prelude::*;

use super::*;
use crate::rule::table::{Answer, Diagram};
use crate::rule::{Family, LocalRule, RuleInfo};

fn rule_file(text: &str) -> Result<GollyRule> {
    GollyRule::parse(None, "t.rule", 1, text)
}

fn table(states: u32, shape: &str, symmetry: &str, lines: &str) -> GollyRule {
    let head = format!("@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{shape}\nsymmetries:{symmetry}\n");
    rule_file(&(head + lines)).unwrap()
}

fn diagram(rule: &GollyRule) -> &Diagram {
    match rule.table() {
        Table::Diagram(diagram) => diagram,
        Table::Walk(_) => panic!("Golly's rules compile to diagrams"),
    }
}

fn all_neighbourhoods(states: u32) -> impl Iterator<Item = Neighbourhood> {
    (0..states.pow(9))
        .map(move |number| std::array::from_fn(|i| (number / states.pow(i as u32) % states) as u8))
}

#[test]
fn rulestrings_take_their_usual_spellings() {
    let spellings: [(&str, &[&str]); 10] = [
        ("B3/S23", &["b3s23", "S23/B3", "23/3", "Life", "B3_S23", "B3/23", " B3 / S32 ", "23/3/2", "s23b3"]),
        ("B2/S", &["B2", "/2", "b2s", "B2aceikn/S"]),
        ("B/S23", &["23/", "S23"]),
        ("345/2/4", &["B2/S345/4", "B2/S345/C4", "g4b2s345", "B2/S345/G4"]),
        ("/2/256", &["B2//256"]),
        ("B2-a/S12", &["B2cekin/S12", "B2-A/S12"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B2/S345c6", &["b2s345c6"]),
        ("B13/S012V", &["b31s210v"]),
        ("34/2/5H", &["B2/S34/C5H"]),
    ];
    for (name, others) in spellings {
        for text in others.iter().chain([&name]) {
            assert_eq!(GollyRule::from_rulestring(text).unwrap().name(), name, "{text}");
        }
    }
}

#[test]
fn bad_rulestrings_name_their_fault() {
    for (text, cause) in [
        ("", "empty"),
        ("B9/S", "8 neighbours"),
        ("B5/SV", "4 neighbours"),
        ("B1a/S", "Hensel"),
        ("B2a/SH", "V or H"),
        ("B3/B4", "twice"),
        ("23 3", "not a blank"),
        ("2/3/257", "2 to 256"),
        ("2/3/4/5", "three parts"),
        ("B2/S34C6", "/C"),
        ("b2s345c4", "/C"),
        ("b2s345c25", "/C"),
        ("B3/S2-4", "no range"),
        ("B3-/S23", "no range"),
        ("B3/Sé", "count"),
    ] {
        let error = GollyRule::from_rulestring(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn every_ring_but_the_empty_and_the_full_has_a_letter() {
    assert_eq!((0..=u8::MAX).filter(|&ring| hensel::letter(ring).is_none()).collect::<Vec<_>>(), [0, 255]);
}

#[test]
fn a_rulestrings_diagram_is_the_rule() {
    for text in ["B3/S23", "B0124-k/S1c25", "B2-a3i/S12/3", "B2/S013V", "34/2/3H"] {
        let rule = GollyRule::from_rulestring(text).unwrap();
        for cells in all_neighbourhoods(rule.state_count() as u32) {
            assert_eq!(rule.table().answer(&cells), Answer::state(rule.next(&cells)), "{text} {cells:?}");
        }
    }
}

#[test]
fn life_as_a_permuted_table_reduces_to_the_rulestrings_diagram() {
    let variables: String = "abcdefgh".chars().map(|name| format!("var {name}={{0,1}}\n")).collect();
    let lines = variables + "0111000001\n1,1,1,a,0,0,0,0,0,1\n1,a,b,c,d,e,f,g,h,0";
    let life = GollyRule::from_rulestring("Life").unwrap();
    assert_eq!(diagram(&table(2, "Moore", "permute", &lines)).nodes, diagram(&life).nodes);
}

#[test]
fn bound_values_are_tried_as_listed_and_the_first_name_varies_fastest() {
    // North is 1 and east is 2, so both values of `a` match, each in its own order.
    let cells = [1, 0, 2, 0, 0, 0, 0, 0, 0];
    let next = |values| {
        table(3, "vonNeumann", "permute", &format!("var a={{{values}}}\nvar z={{1,2}}\n0,a,z,0,0,a"))
            .next(&cells)
    };
    assert_eq!((next("1,2"), next("2,1")), (1, 2));
    let both = table(3, "vonNeumann", "rotate4", "var a={1,2}\nvar b={1,2}\n0,a,a,b,b,a");
    assert_eq!(both.next(&[1, 0, 1, 0, 2, 0, 2, 0, 0]), 2);
}

#[test]
fn explanations_name_the_line_or_the_clause() {
    let rule = table(2, "oneDimensional", "reflect", "# a comment\n0,1,0,1 # another");
    let east = [0, 0, 1, 0, 0, 0, 0, 0, 0];
    assert_eq!(rule.explain(&east), "line 7: 0,1,0,1 gives 1");
    assert!(rule.explain(&[0; 9]).starts_with("no line"));
    let explained = GollyRule::from_rulestring("B1e/S").unwrap().explain(&east);
    assert_eq!(explained, "live neighbours: 1e, which is in B1e, so the cell is born");
}

#[test]
fn names_and_colours_are_read() {
    let legend = "@NAMES\n1 wire end\n@COLORS\n0 9 9 9 dark\n0 0 200 100 0 0\n3 1 2 3\n@ICONS\n2 7 7 7";
    let rule = table(4, "Moore", "none", legend);
    assert_eq!([0, 1].map(|state| rule.state_name(state)), ["0", "1 (wire end)"]);
    assert_eq!(
        [0, 1, 2, 3].map(|state| rule.colour(state).unwrap()),
        [[9; 3], [0, 0, 200], [50, 0, 100], [1, 2, 3]]
    );
}

#[test]
fn a_renamed_file_begins_with_its_name_and_keeps_its_sections() {
    assert_eq!(renamed("# note\n@rule Old\n@TREE\n1", "New"), "@RULE New\n# note\n@TREE\n1\n");
    assert_eq!(renamed("@TREE\n1\n@RULE Old\nprose\n", "New"), "@RULE New\n@TREE\n1\n@RULE Old\nprose\n");
}

#[test]
fn bad_files_name_the_line_and_the_fault() {
    let table = "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
    let tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n";
    for (head, rest, cause) in [
        (table, "0,1,1,1,1", "line 6: a vonNeumann transition has 6 fields"),
        (table, "0,1,1,1,1,1,1", "line 6: a vonNeumann transition has 6 fields"),
        (table, "0,1,1,1,1,3", "line 6: `3` is neither"),
        (table, "var a={0,1}\n0,1,1,1,1,a", "line 7: the output `a`"),
        (table, "var a={}", "line 6: write a variable"),
        (table, "symmetries:rotate8", "line 6: vonNeumann has no symmetry `rotate8`"),
        (table, "n_states:2", "line 6: n_states already"),
        (table, "neighborhood:Margolus", "`Margolus` is not supported"),
        (tree, "1 0 2", "line 6: the rule has no state 2"),
        (tree, "1 0 1\n3 0 0", "line 7: 0 is not an earlier node of depth 2"),
        (tree, "1 0 1\n2 0 0", "line 7: the last node must have depth 5"),
        (tree, "1 0 1", "num_nodes is 2"),
        ("@RULE T\n", "@COLORS", "no @TABLE and no @TREE"),
    ] {
        let error = rule_file(&format!("{head}{rest}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{rest}: {error}");
    }
}

#[test]
fn a_line_with_too_many_values_defers_only_what_it_might_match() {
    let all = (1..=255).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let lines = format!("var a={{{all}}}\nvar b={{a}}\nvar c={{a}}\nvar d={{a}}\n0,a,a,b,b,c,c,d,d,a");
    let rule = table(256, "Moore", "rotate8", &lines);
    let cells = [9, 9, 8, 8, 7, 7, 6, 6, 0];
    assert_eq!((rule.table().answer(&cells), rule.next(&cells)), (Answer::Defer, 9));
    assert_eq!(rule.table().answer(&[0; 9]), Answer::state(0));
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn a_tables_diagram_is_the_rule_or_defers(
        lines in prop::collection::vec(("[012abcdef]{9}", 0..9usize), 1..8),
        symmetry in "none|rotate4|rotate8reflect|reflect_horizontal|permute",
        budget in 0..40_000usize,
    ) {
        let mut text = "var a={2,1}\nvar b={0,a}\nvar c={b}\nvar d={b}\nvar e={1,0}\nvar f={b}\n".to_owned();
        text.extend(lines.iter().map(|(inputs, copied)| format!("{inputs}{}\n", &inputs[*copied..][..1])));
        let rule = table(3, "Moore", &symmetry, &text);
        let Definition::Transitions(lines) = &rule.definition else { unreachable!() };
        let partial = compile::diagram(lines, budget);
        for cells in all_neighbourhoods(3).step_by(7) {
            let next = Answer::state(rule.next(&cells));
            prop_assert_eq!(rule.table().answer(&cells), next);
            prop_assert!([next, Answer::Defer].contains(&partial.answer(&cells)));
        }
    }
}
