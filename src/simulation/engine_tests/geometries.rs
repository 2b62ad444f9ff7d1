//! Each geometry of the GPU's bit-sliced kernels, forced, against the reference engine.

use proptest::prelude::*;

use super::{Action, actions, assert_engines_agree, rulestring, seeded, setup, sizes, starts};
use crate::engine::{Cooperative, Geometry, Needs, Trade, Tuning};
use crate::field::start::Start;
use crate::field::{Size, Topology};
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::pulse::Pulse;
use crate::setup::Setup;

const fn cooperative(words: u32, rows: u32, down: u32, across: u32, steps: u32, trade: Trade) -> Geometry {
    Geometry::Cooperative(Cooperative { words, rows, down, across, steps, trade })
}

/// Both widths, both ways of trading and of counting, and one row per invocation. The tiles are low, to make seams.
pub(super) const GEOMETRIES: [Geometry; 4] = [
    cooperative(4, 2, 24, 4, 15, Trade::TwoAreas),
    cooperative(4, 4, 8, 3, 7, Trade::OneArea),
    cooperative(8, 1, 32, 2, 5, Trade::OneArea),
    Geometry::Sweep { tile_rows: 16, across: 8, steps: 3 },
];

/// Buffers are as small as can be, so that every row of tiles has ghost rows.
pub(super) fn across_seams(geometry: Geometry) -> Tuning {
    Tuning { geometry: Some(geometry), buffer_words: Some(1), ..Tuning::default() }
}

fn pulse() -> Rule {
    Rule::new(Pulse { nova: Some(9), ..Pulse::default() })
}

proptest! {
    #![proptest_config(seeded(36))]

    #[test]
    fn every_geometry_agrees_through_edits_and_back(
        size in sizes(), start in starts(), seed: u64, skip in prop::bool::weighted(0.8), is_split: bool,
        geometry in prop::sample::select(&GEOMETRIES[..3]), rule in 0..3usize, mut actions in actions(),
    ) {
        // A change of rule, or a state that needs more planes, would only cost more shaders to compile.
        actions.retain(|action| !matches!(action, Action::Spin(_)));
        let rule = [pulse(), rulestring("B3/S23"), rulestring("B2-a3i/S12/C3")][rule].clone();
        let tuning = Tuning { buffer_words: is_split.then_some(1), ..across_seams(geometry) };
        assert_engines_agree(&setup(rule, size, start, 2, seed), skip, tuning, &actions);
    }
}

#[test]
fn the_hardware_defaults_agree_on_resident_worlds_and_larger_ones() {
    let spun = Rule::new(Pulse { nova: Some(0), ..Pulse::default().with_spin(0.3).unwrap() });
    let actions = [1, 1, 2, 47, 16, 31].map(Action::Advance).into_iter();
    let actions: Vec<_> =
        actions.chain([Action::Paint(3, 0, 5, 193), Action::Advance(40), Action::Back(33)]).collect();
    for (rule, size, topology, skip) in [
        (rulestring("B3/S23"), Size::new(7, 3), Topology::TORUS, true),
        (rulestring("B3/S23"), Size::new(257, 100), Topology::DEAD, true),
        (rulestring("345/2/4"), Size::new(100, 33), Topology::TORUS, false),
        (pulse(), Size::new(130, 60), Topology::TORUS, true),
        (spun.clone(), Size::new(40, 30), Topology::DEAD, true),
        (spun, Size::new(300, 130), Topology::TORUS, true),
    ] {
        let setup = Setup { topology, ..setup(rule, size, Start::Disc(12), 2, 1) };
        assert_engines_agree(&setup, skip, Tuning { as_hardware: true, ..Tuning::default() }, &actions);
    }
}

#[test]
fn the_shape_for_huge_fields_agrees() {
    let tuning = Tuning { geometry: Some(cooperative(8, 8, 64, 4, 15, Trade::OneArea)), ..Tuning::default() };
    let setup = setup(rulestring("B3/S23"), Size::new(680, 490), Start::Soup(0.3), 1, 1);
    assert_engines_agree(&setup, true, tuning, &[Action::Advance(18)]);
}

#[test]
fn shapes_with_shuffles_are_tuned_and_agree() {
    let (gpu, size) = (Gpu::for_tests(), Size::new(333, 200));
    let [life, pulse] = [rulestring("B3/S23"), pulse()].map(|rule| setup(rule, size, Start::Soup(0.3), 1, 1));
    let needs = Needs::of(&life, gpu.device.limits()).unwrap().with_subgroups_of(&gpu);
    let shuffles = |geometry: &Geometry| {
        matches!(geometry, Geometry::Cooperative(Cooperative { trade: Trade::Shuffles, .. }))
    };
    let candidate = needs.candidates(size).into_iter().rfind(shuffles).expect("the tests need subgroups");
    let actions = [Action::Advance(47), Action::Paint(3, 0, 5, 193), Action::Advance(2), Action::Back(33)];
    // Every subgroup has at least four invocations.
    for (setup, geometry) in [(life, candidate), (pulse, cooperative(4, 6, 4, 32, 3, Trade::Shuffles))] {
        assert_engines_agree(
            &setup,
            true,
            Tuning { geometry: Some(geometry), ..Tuning::default() },
            &actions,
        );
    }
}
