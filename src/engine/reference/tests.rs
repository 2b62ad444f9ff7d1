use super::*;
use crate::engine::Advance;
use crate::error::Error;
use crate::field::{Blank, World};
use crate::rule::language::random::samples::{Worlds, parsed, states};
use crate::rule::pulse::{Pulse, State};
use crate::simulation::Counts;

fn one_cell(rules: &str, size: Size) -> Setup {
    let mut patch = Patch::filled(size, states("x")[0]);
    patch.set(0, 0, Cell::new(states("a")[0]));
    Setup::new(Rule::new(parsed(rules)), patch.into())
}

#[test]
fn a_step_past_the_limit_on_worlds_changes_nothing() {
    let mut engine = Reference::new(&one_cell("!wormhole W w\nx@", Size::new(2, 2)), 12).unwrap();
    engine.advance(1).unwrap();
    let before = Worlds::of_field(&engine);
    let failure = engine.advance(5).unwrap_err();
    assert!(
        matches!(&failure, Error::Run(cause) if cause.to_string().contains("limit of 12 worlds")),
        "{failure}"
    );
    assert_eq!((engine.step(), before.sizes.len()), (1, 4));
    assert_eq!(Worlds::of_field(&engine), before);
}

#[test]
fn what_does_not_fit_in_memory_is_refused() {
    let huge = Setup::new(Rule::new(Pulse::default()), World::new(Size::new(1 << 20, 1 << 20), Blank));
    assert!(
        matches!(Reference::new(&huge, 1), Err(Error::Input(cause)) if cause.to_string().contains("memory"))
    );

    let mut engine =
        Reference::new(&one_cell("!wormhole W w\n!world 1048576\na@", Size::new(2, 2)), 9).unwrap();
    assert!(matches!(engine.advance(1), Err(Error::Run(cause)) if cause.to_string().contains("memory")));
    assert_eq!((engine.step(), engine.sizes.len(), engine.worlds[0].states()[0]), (0, 1, states("a")[0]));
}

#[test]
fn a_solid_block_folds_inside_and_seeds_a_well_only_after_the_nova() {
    let lit = State::Pulser { lit: true, colour: 0 }.number();
    let mut block = Patch::filled(Size::new(7, 7), 0);
    places(&[Size::new(3, 3)]).for_each(|place| block.set(place.x, place.y, Cell::new(lit)));
    for (nova, wells) in [(None, 0), (Some(1), 0), (Some(0), 1)] {
        let rule = Rule::new(Pulse { nova, ..Pulse::default() });
        let mut engine = Reference::new(&Setup::new(rule, block.clone().into()), 1).unwrap();
        engine.advance(1).unwrap();
        let counts = Counts::of(engine.tally().unwrap());
        assert_eq!(counts, Counts { born: 0, folded: 1, flips: 8, void: 1, population: 8, lit: 0, wells });
    }
}

#[test]
fn a_new_rule_drops_the_links_that_it_has_no_state_for_and_a_frame_brings_them_back() {
    let mut engine = Reference::new(&one_cell("!links L\nxa=L.", Size::new(5, 5)), 1).unwrap();
    engine.advance(1).unwrap();
    let (frame, linked) = (engine.checkpoint().unwrap(), Worlds::of_field(&engine));
    assert_eq!(linked.at(Place::new(0, 1, 1)).link.first.offset(), (-1, -1));
    engine.set_rule(Rule::new(parsed("!links M"))).unwrap();
    assert_eq!(engine.worlds[0].get(1, 1), Cell::new(states("L")[0]));
    engine.restore(&frame).unwrap();
    assert_eq!(Worlds::of_field(&engine), linked);
}

#[test]
fn one_long_step_can_be_stopped_and_then_has_changed_nothing() {
    let rule = crate::rule::Rule::from_rulestring("R100,C2,S,B1").unwrap();
    let mut cells = crate::field::Patch::filled(crate::field::Size::new(2000, 2000), 0);
    cells.set(5, 5, crate::field::Cell::new(1));
    let mut engine = Reference::new(&Setup::new(rule, cells.into()), 1).unwrap();
    let stopped = engine.advance_watched(1, &mut |_| std::ops::ControlFlow::Break(()));
    assert_eq!(stopped, Err(Error::Interrupted));
    assert_eq!((engine.step(), engine.tally().unwrap().population()), (0, 1));
}
