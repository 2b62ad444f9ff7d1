//! What the palettes promise about the colours of states.

use std::sync::Arc;

use super::ageing::Ageing;
use super::space::{Lab, from_light, to_light};
use super::{Look, Palette, PaletteFile, Rgb, Scheme, TimeLook};
use crate::rule::Rule;
use crate::rule::golly::GollyRule;
use crate::rule::language::{BUILT_IN, RulesFile};
use crate::rule::pulse::{Pulse, State};

fn rules_file(text: &str) -> Rule {
    RulesFile::parse("test", "test.rules", text).unwrap().into()
}

fn table(states: usize, legend: &str) -> Rule {
    let text =
        format!("@RULE t\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:none\n{legend}");
    GollyRule::parse(None, "t.rule", 1, &text).unwrap().into()
}

fn distance(one: Rgb, other: Rgb) -> f32 {
    Lab::of(one).distance(Lab::of(other))
}

#[test]
fn no_state_looks_like_another_or_like_the_background() {
    let mut rules: Vec<_> = BUILT_IN.iter().map(|built_in| (rules_file(built_in.rules), 0.04)).collect();
    rules.extend([(table(8, ""), 0.1), (table(29, ""), 0.06), (table(256, ""), 0.02)]);
    rules.extend([(Rule::from_rulestring("/2/16").unwrap(), 0.035), (Pulse::default().into(), 0.009)]);
    // These files take for themselves the very colour that a state would get.
    let [red, green, blue] = Palette::default().colour(&table(3, ""), 2);
    rules.extend([0, 1].map(|state| (table(3, &format!("@COLORS\n{state} {red} {green} {blue}")), 0.1)));
    for ((rule, least), scheme) in
        rules.iter().flat_map(|rule| Scheme::ALL.iter().map(move |&scheme| (rule, scheme)))
    {
        let (palette, states) = (Palette::from(scheme), rule.states_in_use());
        let swatches = palette.swatches(rule);
        let least = match scheme {
            // There are fewer greys than that.
            Scheme::Mono if states.len() > 40 => 0.0,
            Scheme::Mono => 0.17 / states.len() as f32,
            Scheme::ColourBlind => 0.7 * least,
            _ => *least,
        };
        let is_given = |state: u8| palette.keeps_rules_colours() && rule.family().colour(state).is_some();
        for &state in states.iter().filter(|&&state| state != rule.background() && !is_given(state)) {
            for &other in states.iter().filter(|&&other| other != state) {
                let apart =
                    distance(swatches[usize::from(state)].colour, swatches[usize::from(other)].colour);
                let least = if other == rule.background() && least > 0.0 { 0.099 } else { least };
                assert!(
                    apart >= least,
                    "{state} and {other} of {} are {apart} apart in {scheme:?}",
                    rule.name()
                );
            }
        }
    }
}

#[test]
fn a_file_gets_the_colours_that_it_asks_for() {
    let rule = table(3, "@COLORS\n0 9 9 9\n1 9 9 9\n2 9 9 9");
    assert!(Palette::default().swatches(&rule).iter().all(|swatch| swatch.colour == [9; 3]));

    let file = PaletteFile { background: Some([1; 3]), live: vec![[2; 3]], ..PaletteFile::default() };
    let palette = Palette { file: Some(Arc::new(file)), ..Palette::default() };
    assert_eq!([0, 1, 2].map(|state| palette.colour(&rule, state)), [[1; 3], [2; 3], [9; 3]]);
    assert_eq!(
        palette.colour(&Pulse::default().into(), State::Pulser { lit: true, colour: 0 }.number()),
        [2; 3]
    );
}

#[test]
fn a_trail_fades_to_the_ground_over_its_span() {
    for (rule, scheme) in [table(2, ""), table(5, "")]
        .iter()
        .flat_map(|rule| Scheme::ALL.iter().map(move |&scheme| (rule, scheme)))
    {
        let look =
            Look { palette: scheme.into(), time: TimeLook::Trails, span: Some(20), ..Look::labelled() };
        let (ageing, ground) = (Ageing::new(rule, 0, &look), look.palette.colour(rule, 0));
        let contrast = |dead, age| distance(ageing.colour(1, dead, age).rgb(), ground);
        let contrasts = [contrast(false, 0), contrast(true, 0), contrast(true, 10), contrast(true, 19)];
        assert!(
            contrasts.is_sorted_by(|one, next| one > next) && contrasts[3] > 0.0,
            "{scheme:?}: {contrasts:?}"
        );
        assert_eq!([contrast(true, 20), contrast(true, 1000)], [0.0; 2]);
    }
}

#[test]
fn capitals_are_lighter_in_every_palette() {
    let rule = rules_file("!background z'\na:b");
    let brightness = |colour: Rgb| to_light(colour).iter().sum::<f32>();
    for &scheme in Scheme::ALL {
        let swatches = Palette::from(scheme).swatches(&rule);
        for letter in 0..26 {
            assert!(brightness(swatches[letter + 26].colour) > 1.5 * brightness(swatches[letter].colour));
        }
    }
}

#[test]
fn the_first_colour_blind_colours_differ_without_red_or_green_cones() {
    let swatches = Palette::from(Scheme::ColourBlind).swatches(&Pulse::default().into());
    // Such eyes see one mix of red and green, and blue.
    for red_share in [0.11, 0.29] {
        let seen = |colour: u8| {
            let lit = State::Pulser { lit: true, colour }.number();
            let [red, green, blue] = to_light(swatches[usize::from(lit)].colour);
            let yellow = red_share * red + (1.0 - red_share) * green;
            from_light([yellow, yellow, blue])
        };
        for (one, other) in (0..6).flat_map(|one| (0..one).map(move |other| (one, other))) {
            assert!((0..3).any(|part| seen(one)[part].abs_diff(seen(other)[part]) > 40), "{one} and {other}");
        }
    }
}
