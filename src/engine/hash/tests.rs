//! HashLife against the reference engine, and at its limits.

use std::ops::ControlFlow;

use proptest::prelude::*;

use super::{HashLife, Universe, check};
use crate::engine::Advance;
use crate::engine::reference::Reference;
use crate::engine::{Engine, Tuning};
use crate::error::{Error, Result};
use crate::field::quadtree::{Builder, Canvas, Quadtree, Square};
use crate::field::{Area, Cell, Field, Patch, Place, Rect, Size, StateSet, Wormholes};
use crate::rule::golly::GollyRule;
use crate::rule::language::random::Dice;
use crate::rule::language::random::samples::{self, Flavour};
use crate::rule::pulse::{Pulse, VOID, WELLS};
use crate::rule::{Rule, Tally};
use crate::setup::Setup;

/// The side of the square in which random cells are put.
const START_SIDE: u32 = 18;

const AMPLE: u64 = 64 << 20;
const TINY: u64 = 64 << 10;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const ACORN: [(i64, i64); 7] = [(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)];

fn rulestring(text: &str) -> Rule {
    GollyRule::from_rulestring(text).unwrap().into()
}

fn universe(rule: Rule, cells: Quadtree) -> Universe {
    Universe { rule, step: 0, tally: Tally::default(), cells, wells: Quadtree::empty(0) }
}

fn life(cells: &[(i64, i64)], budget: u64) -> HashLife {
    let mut canvas = Canvas::new(0);
    cells.iter().for_each(|&(x, y)| canvas.run(x, y, 1, 1).unwrap());
    HashLife::new(&universe(rulestring("B3/S23"), canvas.finish()), Some(budget)).unwrap()
}

fn advance(engine: &mut HashLife, steps: u64) -> Result<()> {
    engine.advance(steps, &mut |_| ControlFlow::Continue(()))
}

/// Takes both engines through random steps, edits, checkpoints and changes among `rules`. Returns the last tally.
fn compare(rules: &[Rule], states: &[u8], max_steps: u32, dice: &mut Dice) -> Tally {
    let rule = &rules[0];
    // The reference runs on a torus, whose sides the cells cannot reach in time.
    let side = START_SIDE + 2 * (max_steps + 1);
    let torus = Size::new(side, side);
    let blank = Patch::filled(torus, rule.background());
    let mut reference = Reference::new(&Setup::new(rule.clone(), blank.into()), 1).unwrap();
    let tuning = Tuning {
        no_circuits: dice.one_in(4),
        simd: dice.one_in(4).then(fearless_simd::Level::baseline),
        ..Tuning::default()
    };
    let start = universe(rule.clone(), Quadtree::empty(rule.background()));
    let mut hash = HashLife::tuned(&start, dice.pick(&[AMPLE, TINY]), tuning).unwrap();
    // Where the torus's top left lies on the plane.
    let mut offset = || dice.pick(&[-60, -60, 1 << 40, -(1 << 61)]) + dice.below(32) as i64;
    let (left, top) = (offset(), offset());

    let mut checkpoint = None;
    for action in 0..12 {
        match if action == 0 { 0 } else { dice.below(8) } {
            0 => {
                let count = if action == 0 { dice.pick(&[20, 200, 2000]) } else { 8 };
                let mut cell = |_| {
                    let [x, y] = [(); 2].map(|()| max_steps + 1 + dice.below(START_SIDE as usize) as u32);
                    let well = rule.has_wells() && dice.one_in(50);
                    (Place::new(0, x, y), Cell { well, ..Cell::new(dice.pick(states)) })
                };
                let cells: Vec<_> = (0..count).map(&mut cell).collect();
                reference.write(&cells, Wormholes::default()).unwrap();
                let on_plane =
                    |&(at, cell): &(Place, Cell)| ((left + i64::from(at.x), top + i64::from(at.y)), cell);
                hash.write(&Vec::from_iter(cells.iter().map(on_plane))).unwrap();
            }
            1 => match checkpoint.take() {
                None => checkpoint = Some((reference.checkpoint().unwrap(), hash.universe())),
                Some((past, universe)) => {
                    reference.restore(&past).unwrap();
                    hash.restore(&universe).unwrap();
                }
            },
            2 => {
                let rule = &rules[dice.below(rules.len())];
                reference.set_rule(rule.clone()).unwrap();
                hash.restore(&Universe { rule: rule.clone(), ..hash.universe() }).unwrap();
            }
            _ => {
                let steps =
                    dice.pick(&[1, 2, 3, 5, 8, 11, 16, 23]).min(u64::from(max_steps) - reference.step());
                reference.advance(steps).unwrap();
                advance(&mut hash, steps).unwrap();
            }
        }
        let context = format!("{} after action {action}, at step {}", hash.kernel(), hash.step());
        assert_eq!(hash.step(), reference.step());
        assert!(hash.read(left, top, torus) == reference.read(0, Rect::whole(torus)).unwrap(), "{context}");
        assert_eq!(hash.counts(), reference.tally().unwrap().0.map(u128::from), "{context}");
    }
    reference.tally().unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn rulestrings_equal_the_reference(seed: u64, born in 1..256u32, survive in 0..512u32) {
        let dice = &mut Dice::new(seed);
        let digits = |set: u32| (0..9).filter(|count| set >> count & 1 == 1).map(|count| count.to_string()).collect::<String>();
        let random = format!("B{}/S{}", digits(born << 1), digits(survive));
        let names = [&random, "B3/S23", "B2-a3i/S12", "B13/S012V", "B2/S34H", "B2/S"];
        let states = dice.pick(&[2, 2, 3, 4, 7, 256]);
        let mut rule = || {
            let name = dice.pick(&names);
            let (counts, suffix) = name.split_at(name.find(['V', 'H']).unwrap_or(name.len()));
            rulestring(&if states == 2 { name.to_owned() } else { format!("{counts}/C{states}{suffix}") })
        };
        let rules = [rule(), rule()];
        compare(&rules, &[0, 0, 1, 1, (states - 1) as u8, (states / 2) as u8], 34, dice);
    }

    #[test]
    fn rules_files_equal_the_reference(seed: u64) {
        let dice = &mut Dice::new(seed);
        let file = samples::parsed(&samples::rules(Flavour::States, dice));
        let rule = Rule::from(if dice.one_in(4) { file.with_walk() } else { file });
        prop_assume!(!rule.needs_bounds());
        compare(&[rule], &samples::states("x x a B c' q"), 9, dice);
    }
}

#[test]
fn the_pulse_rule_equals_the_reference_in_wells_and_events() {
    let mut folds_after_nova = 0;
    for seed in 0..60 {
        let dice = &mut Dice::new(seed);
        let nova = dice.pick(&[None, Some(0), Some(2), Some(7)]);
        let weights = [[16; 8], std::array::from_fn(|_| dice.pick(&[0, 7, 16, 64]))];
        let rules = weights.map(|weights| Rule::from(Pulse { weights, nova }));
        let states: &[u8] =
            dice.pick(&[&[192, 192, 193, 255, 192, 192, 192, 100][..], &[128, 129, 130, 192, 0, 127]]);
        let tally = compare(&rules, states, 20, dice);
        folds_after_nova += u32::from(nova.is_some() && tally[VOID] > 0 && tally[WELLS] > 0);
    }
    assert!(folds_after_nova >= 10, "only {folds_after_nova} runs had folds to count");
}

#[test]
fn a_tiny_budget_collects_in_mid_jump_and_changes_nothing() {
    let (mut ample, mut tiny) = (life(&ACORN, AMPLE), life(&ACORN, TINY));
    tiny.stride = 1 << 13;
    let first_epoch = tiny.store.epoch;
    for engine in [&mut ample, &mut tiny] {
        advance(engine, 5206).unwrap();
        assert_eq!(engine.cells().population(), 633);
    }
    assert_eq!(tiny.cells().digest(), ample.cells().digest());
    assert_ne!(tiny.store.epoch, first_epoch);
    assert!(ample.store.len > 10 * tiny.store.limit);
}

#[test]
fn a_glider_flies_to_the_limit_of_positions_and_stops_there() {
    let mut engine = life(&GLIDER, AMPLE);
    advance(&mut engine, 4_000_000_000_000_000_004).unwrap();
    let far = 1_000_000_000_000_000_001;
    assert_eq!(engine.cells().bounds(), Some(Area { x: far, y: far, width: 3, height: 3 }));

    let edge = (1 << 62) - 1000;
    let mut engine = life(&GLIDER.map(|(x, y)| (x + edge, y)), AMPLE);
    let error = advance(&mut engine, 1 << 40).unwrap_err();
    assert!(matches!(error, Error::Run(_)) && error.to_string().contains("limit of positions"), "{error}");
    assert_eq!((engine.cells().bounds().unwrap().right(), engine.cells().population()), (1 << 62, 5));
    assert!(advance(&mut engine, 1).is_err());
}

#[test]
fn populations_past_64_bits_are_exact() {
    let mut builder = Builder::new(0);
    let block = builder.join(2, [Some(Square::of_states([1; 4])), None, None, None]);
    let blocks = (3..=50).fold(block, |square, level| builder.join(level, [Some(square); 4]));
    let start = universe(rulestring("B3/S23"), builder.finish(blocks).unwrap());
    let mut engine = HashLife::new(&start, Some(AMPLE)).unwrap();
    advance(&mut engine, u64::MAX).unwrap();
    assert_eq!((engine.step(), engine.counts()[0]), (u64::MAX, 1 << 98));
}

#[test]
fn a_pattern_that_outgrows_the_budget_stops_at_a_whole_step() {
    let start = Universe { rule: rulestring("B2/S"), ..life(&ACORN, AMPLE).universe() };
    let [mut tiny, mut ample] = [TINY, AMPLE].map(|budget| HashLife::new(&start, Some(budget)).unwrap());
    let error = advance(&mut tiny, 1 << 30).unwrap_err();
    assert!(matches!(error, Error::Run(_)) && error.to_string().contains("64.00 KiB of memory"), "{error}");
    assert!(tiny.step() > 100);
    advance(&mut ample, tiny.step()).unwrap();
    assert_eq!(tiny.cells().digest(), ample.cells().digest());
}

#[test]
fn a_jump_can_be_broken_off_and_taken_up_again() {
    // This jump of an exploding rule would never end.
    let start = Universe { rule: rulestring("B2/S"), ..life(&ACORN, AMPLE).universe() };
    let [mut broken, mut whole] = [(); 2].map(|()| HashLife::new(&start, Some(AMPLE)).unwrap());
    broken.stride = 1 << 30;
    assert!(broken.advance(1 << 30, &mut |_| ControlFlow::Break(())).unwrap_err().is_interruption());
    assert_eq!(broken.step(), 0);
    for engine in [&mut broken, &mut whole] {
        advance(engine, 300).unwrap();
    }
    assert_eq!(broken.cells().digest(), whole.cells().digest());
}

#[test]
fn going_back_and_running_again_makes_no_new_nodes() {
    let mut engine = life(&ACORN, AMPLE);
    engine.stride = 1 << 12;
    let start = engine.universe();
    advance(&mut engine, 3001).unwrap();
    let nodes = engine.store.len;
    engine.restore(&start).unwrap();
    engine.stride = 1 << 12;
    advance(&mut engine, 3001).unwrap();
    assert_eq!(engine.store.len, nodes);
}

#[test]
fn rules_that_are_not_local_or_that_fill_space_are_refused() {
    let refusal = |rule: Rule| check(&rule, StateSet::default()).unwrap_err().to_string();
    assert!(refusal(rulestring("B03/S23")).contains("empty space"));
    assert!(
        refusal(samples::parsed(&samples::rules(Flavour::Links, &mut Dice::new(1))).into()).contains("links")
    );
}
