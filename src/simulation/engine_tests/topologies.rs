//! Every bounded topology against the reference engine. `tests/suite` compares them with Golly.

use proptest::prelude::*;

use super::geometries::{GEOMETRIES, across_seams};
use super::{Action, actions, assert_engines_agree, rulestring, seeded, setup, sizes, starts};
use crate::engine::Tuning;
use crate::field::start::Start;
use crate::field::{Seam, Size, Topology};
use crate::rule::Rule;
use crate::rule::language::random::samples::parsed;
use crate::rule::pulse::Pulse;
use crate::setup::Setup;

fn opposite(top_bottom: Seam, left_right: Seam) -> Topology {
    Topology::Opposite { top_bottom, left_right }
}

/// None of these is its own mirror image. The last has a background that is not state 0.
fn lopsided_rules() -> [Rule; 3] {
    [
        Rule::new(Pulse { weights: [64, 0, 32, 32, 64, 0, 0, 64], nova: Some(3) }),
        rulestring("B2/S34/C3H"),
        parsed("!states a b\nxab:a\na:b\nbx-a:x").into(),
    ]
}

fn tuning(geometry: usize, is_split: bool, no_circuits: bool) -> Tuning {
    Tuning {
        tile_rows: Some(16),
        buffer_words: is_split.then_some(1),
        no_circuits,
        ..across_seams(GEOMETRIES[geometry])
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn dead_edges_agree_through_edits_and_back(
        size in sizes(), start in starts(), seed: u64, is_split: bool, no_circuits in prop::bool::weighted(0.2),
        geometry in prop::sample::select(vec![0, 2, 3]), rule in 0..3usize, mut actions in actions(),
        topology in prop::sample::select(vec![
            Topology::DEAD, Topology::DEAD, opposite(Seam::Dead, Seam::WRAP), opposite(Seam::WRAP, Seam::Dead),
        ]),
    ) {
        actions.retain(|action| !matches!(action, Action::Spin(_)));
        let setup = Setup { topology, ..setup(lopsided_rules()[rule].clone(), size, start, 2, seed) };
        assert_engines_agree(&setup, true, tuning(geometry, is_split, no_circuits), &actions);
    }
}

#[test]
fn twisted_and_shifted_seams_agree_while_tiles_sleep() {
    let (twisted, shifted) =
        (|shift| Seam::Joined { twisted: true, shift }, |shift| Seam::Joined { twisted: false, shift });
    let topologies = [
        opposite(shifted(37), Seam::WRAP),
        opposite(Seam::WRAP, shifted(-21)),
        opposite(twisted(0), Seam::WRAP),
        opposite(Seam::WRAP, twisted(1)),
        opposite(twisted(0), twisted(0)),
        Topology::Sphere,
    ];
    // What is painted at a side, after the field has gone to sleep, must wake the tiles across the seam.
    let actions = [
        Action::Advance(7),
        Action::Paint(0, 9, 3, 193),
        Action::Paint(20, 0, 2, 1),
        Action::Advance(25),
        Action::Back(6),
        Action::Advance(12),
    ];
    for (index, topology) in topologies.into_iter().enumerate() {
        for (number, rule) in lopsided_rules().into_iter().enumerate() {
            let side = [1, 2, 32, 33][(index + number) % 4];
            let large = if topology == Topology::Sphere { Size::new(100, 100) } else { Size::new(100, 80) };
            for (size, start) in [(Size::new(side, side), Start::Soup(0.4)), (large, Start::Empty)] {
                let setup = Setup { topology, ..setup(rule.clone(), size, start, 2, 1) };
                assert_engines_agree(
                    &setup,
                    true,
                    tuning([3, 0][number % 2], index % 2 == 0, number == 2),
                    &actions,
                );
            }
        }
    }
}
