//! Skipping must change no cell, and must spare the work that it is for.
//!
//! The runs here are too long for the reference engine, so they are held to an engine that skips nothing. The other
//! tests hold that one to the reference.

use proptest::prelude::*;

use super::geometries::GEOMETRIES;
use super::{Action, rulestring, seeded, start, state};
use crate::engine::{Backend, Tuning};
use crate::field::{Cell, Patch, Seam, Size, Topology};
use crate::setup::Setup;
use crate::simulation::Simulation;

const PULSAR: &str = "..ooo...ooo.. . o....o.o....o o....o.o....o o....o.o....o ..ooo...ooo.. . \
                      ..ooo...ooo.. o....o.o....o o....o.o....o o....o.o....o . ..ooo...ooo..";
/// Periods 1, 2, 3, 15 and 8, two ships, and a seed that burns for long.
pub(in crate::simulation) const OBJECTS: [&str; 9] = [
    "oo oo",
    "ooo",
    PULSAR,
    "..o....o.. oo.oooo.oo ..o....o..",
    "ooo ooo ooo ...ooo ...ooo ...ooo",
    ".o. ..o ooo",
    "ooo o.. .o.",
    ".o..o o.... o...o oooo.",
    ".oo oo. .o.",
];

/// Each object is given by its rows and its corner, and wraps at the sides.
pub(in crate::simulation) fn scattered(size: Size, objects: &[(&str, u32, u32)]) -> Patch {
    let mut patch = Patch::filled(size, 0);
    for &(rows, left, top) in objects {
        for (y, row) in (top..).zip(rows.split(' ')) {
            for (x, _) in (left..).zip(row.chars()).filter(|&(_, cell)| cell == 'o') {
                patch.set(x % size.width, y % size.height, Cell::new(1));
            }
        }
    }
    patch
}

fn life(size: Size, objects: &[(&str, u32, u32)]) -> Setup {
    Setup::new(rulestring("B3/S23"), scattered(size, objects).into())
}

/// Most lie close to a side of the world, or of a tile on one of the back ends.
fn positions() -> impl Strategy<Value = u32> {
    let near = |side: u32| (0..40u32).prop_map(move |offset| (side + offset).saturating_sub(25));
    prop_oneof![0..1000u32, near(0), near(96), near(480), near(64)]
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        4 => (1..20u64).prop_map(|passes| Action::Advance(15 * passes)),
        4 => (1..300u64).prop_map(Action::Advance),
        2 => (1..4u64).prop_map(Action::Advance),
        1 => (1100..2500u64).prop_map(Action::Advance),
        2 => (1..100u64).prop_map(Action::Back),
        2 => (positions(), positions(), 1..4u32, 0..2u8).prop_map(|(x, y, side, state)| Action::Paint(x, y, side, state)),
        1 => Just(Action::Undo),
    ];
    prop::collection::vec(action, 6..12)
}

fn assert_skipping_changes_nothing(setup: &Setup, backend: Backend, tuning: Tuning, actions: &[Action]) {
    let mut runs =
        [start(setup, backend, true, tuning), start(setup, Backend::Cpu, false, Tuning::default())];
    for (index, action) in actions.iter().enumerate() {
        runs.iter_mut().for_each(|run| action.perform(run));
        assert!(state(&runs[0]) == state(&runs[1]), "after action {index}, {action:?}");
    }
}

fn fields() -> impl Strategy<Value = (Size, Topology, Vec<(&'static str, u32, u32)>)> {
    let widths = prop_oneof![20..200u32, 470..510u32, 950..1000u32];
    let tube = Topology::Opposite { top_bottom: Seam::Dead, left_right: Seam::WRAP };
    let topologies = prop::sample::select(vec![Topology::TORUS, Topology::TORUS, Topology::DEAD, tube]);
    // Half of the fields have nothing that travels, and so come to repeat as a whole.
    let objects = prop_oneof![Just(5), Just(OBJECTS.len())].prop_flat_map(|kinds| {
        prop::collection::vec((prop::sample::select(&OBJECTS[..kinds]), positions(), positions()), 1..8)
    });
    ((widths, 20..200u32).prop_map(|(width, height)| Size::new(width, height)), topologies, objects)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn skipping_changes_nothing_on_the_cpu(
        (size, topology, objects) in fields(), actions in actions(), is_split: bool,
        tile_rows in prop::option::of(16..70u32), fused_steps in prop::sample::select(vec![3, 7, 9, 15, 15, 15]),
    ) {
        let tuning = Tuning { tile_rows, buffer_words: is_split.then_some(1), fused_steps: Some(fused_steps), ..Tuning::default() };
        assert_skipping_changes_nothing(&Setup { topology, ..life(size, &objects) }, Backend::Cpu, tuning, &actions);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn skipping_changes_nothing_on_the_gpu(
        (size, _, objects) in fields(), actions in actions(), geometry in prop::sample::select(vec![GEOMETRIES[0], GEOMETRIES[3]]),
    ) {
        let tuning = Tuning { geometry: Some(geometry), ..Tuning::default() };
        assert_skipping_changes_nothing(&life(size, &objects), Backend::Gpu, tuning, &actions);
    }
}

/// The cells that a run computes in each of so many more steps.
fn cells_per_step(run: &mut Simulation, steps: u64) -> u64 {
    let before = run.traffic().cell_steps;
    run.advance(steps).and_then(|()| run.wait()).unwrap();
    (run.traffic().cell_steps - before) / steps
}

fn on_both_back_ends(setup: &Setup) -> [Simulation; 2] {
    let tuning = Tuning { geometry: Some(GEOMETRIES[0]), ..Tuning::default() };
    [Backend::Cpu, Backend::Gpu].map(|backend| start(setup, backend, true, tuning))
}

#[test]
fn a_glider_costs_only_the_cells_around_it() {
    let setup = life(Size::new(1500, 1100), &[(OBJECTS[5], 400, 450)]);
    for (mut run, most) in on_both_back_ends(&setup).into_iter().zip([6_000, 10_000]) {
        run.advance(60).and_then(|()| run.wait()).unwrap();
        let cells = cells_per_step(&mut run, 900);
        assert!((1..most).contains(&cells), "{:?} computes {cells}", run.backend());
    }
}

#[test]
fn periods_that_divide_30_sleep_beside_one_that_does_not() {
    let objects = [(OBJECTS[4], 40, 40), (OBJECTS[2], 300, 100), (OBJECTS[3], 700, 200)];
    let [alone, together] = [&objects[..1], &objects].map(|objects| {
        on_both_back_ends(&life(Size::new(1000, 300), objects)).map(|mut run| {
            run.advance(60).and_then(|()| run.wait()).unwrap();
            cells_per_step(&mut run, 240)
        })
    });
    assert!(alone.iter().all(|&cells| cells > 0));
    assert_eq!(alone, together);
}

#[test]
fn a_field_that_repeats_reaches_any_step_but_has_not_settled() {
    let setup = life(Size::new(300, 100), &[(OBJECTS[2], 90, 10), (OBJECTS[3], 200, 50), (OBJECTS[1], 5, 5)]);
    let mut expected = start(&setup, Backend::Reference, false, Tuning::default());
    expected.advance(10 + 7).unwrap();
    for mut run in on_both_back_ends(&setup) {
        run.advance(10u64.pow(15) + 7).unwrap();
        assert!(state(&run).2 == state(&expected).2 && !run.engine.is_settled(), "{:?}", run.backend());
    }
}
