//! Each of the CPU's bit-sliced kernels against the reference engine, in fused passes of full length.

use super::{rulestring, setup, start, state};
use crate::engine::{Backend, Tuning};
use crate::field::start::Start;
use crate::field::{Size, Topology};
use crate::rule::Rule;
use crate::rule::pulse::Pulse;
use crate::setup::Setup;

fn assert_cpu_agrees(setup: &Setup, tile_rows: u32, context: &str) {
    let tuning = Tuning { tile_rows: Some(tile_rows), ..Tuning::default() };
    let mut runs = [Backend::Reference, Backend::Cpu].map(|backend| start(setup, backend, true, tuning));
    for steps in [15, 4] {
        runs.iter_mut().for_each(|run| run.advance(steps).unwrap());
        assert!(state(&runs[0]) == state(&runs[1]), "{context}, at step {}", runs[0].step());
    }
}

#[test]
fn every_spin_agrees() {
    for lean in -16..=16 {
        let pulse = Pulse::default().with_spin(f64::from(lean) / 16.0).unwrap();
        let setup = setup(pulse.into(), Size::new(70, 40), Start::Soup(0.08), 16, 1);
        assert_cpu_agrees(&setup, 64, &format!("spin {lean}/16"));
    }
}

/// A tile is 480 cells wide. The sizes put a dead side at a tile's own edge, and among the ghost cells of the tile
/// before the last.
#[test]
fn dead_edges_hold_wherever_they_fall_in_a_tile() {
    let rules: [Rule; 5] = [
        Pulse::default().into(),
        Pulse { nova: Some(0), ..Pulse::default() }.with_spin(0.3).unwrap().into(),
        rulestring("B2/S"),
        rulestring("345/2/4"),
        rulestring("B2-a/S12"),
    ];
    for rule in rules {
        for (width, height) in [(1, 3), (480, 16), (481, 17), (494, 30), (40, 97)] {
            let size = Size::new(width, height);
            let setup =
                Setup { topology: Topology::DEAD, ..setup(rule.clone(), size, Start::Soup(0.3), 1, 2) };
            let tile_rows = if height > 64 { 96 } else { 16 };
            assert_cpu_agrees(&setup, tile_rows, &format!("{} on {size}", setup.rule.name()));
        }
    }
}
