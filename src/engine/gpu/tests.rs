//! What only the GPU machine promises: portable shaders, few dispatches, and little traffic.

use std::sync::Arc;

use super::{GpuMachine, shaders};
use crate::engine::packed::Packed;
use crate::engine::packed::machine::Plan;
use crate::engine::packed::program::{Algorithm, Program};
use crate::engine::{Engine, Options, Tuning};
use crate::field::layout::Tiling;
use crate::field::{Blank, Cell, CellKinds, Field, Link, Place, Size, Vector, World, Wormholes};
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::golly::GollyRule;
use crate::rule::language::RulesFile;
use crate::rule::pulse::Pulse;
use crate::setup::Setup;

fn rules_file(text: &str) -> RulesFile {
    RulesFile::parse("test", "test.rules", text).unwrap()
}

fn blank_engine(text: &str, size: Size, options: &Options) -> Packed<GpuMachine> {
    let setup = Setup::new(Rule::RulesFile(Arc::new(rules_file(text))), World::new(size, Blank));
    Packed::new(Gpu::for_tests(), &setup, options).unwrap()
}

#[test]
fn every_kind_of_shader_translates_for_every_platform() {
    let linked = "!links L\n!mirror o\n!wormhole W w\naL=L\nL%_a^+\nb@";
    let rules = [
        Rule::Pulse(Pulse::default()),
        Rule::Pulse(Pulse { weights: [1, 2, 3, 4, 5, 6, 7, 64], nova: Some(0) }),
        Rule::Pulse(Pulse { weights: [0; 8], nova: None }),
        Rule::Golly(Arc::new(GollyRule::from_rulestring("345/2/4").unwrap())),
        Rule::Golly(Arc::new(GollyRule::from_rulestring("B2-a3i/S12").unwrap())),
        Rule::RulesFile(Arc::new(rules_file(linked))),
        Rule::RulesFile(Arc::new(rules_file(linked).with_walk())),
    ];
    let tiling = Tiling { tile_words: 3, tile_rows: 32, buffer_words: 1 << 20, buffer_tiles: 1 << 10 };
    for (rule, skip) in rules.into_iter().flat_map(|rule| [(rule.clone(), true), (rule, false)]) {
        let cell_kinds = CellKinds::of_states(if rule.state_count() == 256 { vec![197] } else { vec![0, 1] });
        let plan =
            Plan { program: Program::new(rule, cell_kinds, Tuning::default()), tiling, fused_steps: 3, skip };
        let common = [shaders::schedule, shaders::wrap, shaders::census, shaders::gather, shaders::linked];
        common.iter().for_each(|shader| shader(&plan).assert_portable());
        shaders::step(&plan, 1).assert_portable();
        if let Algorithm::Logic(_) = plan.program.algorithm {
            shaders::step(&plan, 3).assert_portable();
        }
    }
    shaders::scatter().assert_portable();
}

#[test]
fn a_thousand_worlds_share_one_buffer_and_so_one_dispatch() {
    let mut engine = blank_engine("!wormhole W w\n!world 8x8\na@", Size::new(100, 100), &Options::default());
    let creators: Vec<_> =
        (0..1000).map(|index| (Place::new(0, index % 32 * 3, index / 32 * 3), Cell::new(0))).collect();
    engine.write(&creators, Wormholes::default()).unwrap();
    engine.advance(3).unwrap();
    assert_eq!((engine.sizes().len(), engine.planes().unwrap().layout.buffers.len()), (1001, 1));
    assert_eq!(engine.tally().unwrap().population(), 2000);
}

#[test]
fn traffic_follows_the_cells_that_the_matcher_reads_and_not_the_field() {
    let traffic = |side: u32| {
        let mut engine = blank_engine(
            "!links L M\nL%_x:M\nM%_x:L",
            Size::new(side, side),
            &Options { skip: false, ..Options::default() },
        );
        let reader = Cell::linked(37, Link::direct(Vector::new(100, 51)));
        let readers: Vec<_> =
            (0..100).map(|index| (Place::new(0, index % 4 * side / 4, index * side / 100), reader)).collect();
        engine.write(&readers, Wormholes::default()).unwrap();
        engine.advance(4).unwrap();
        engine.traffic()
    };
    let (small, large) = (traffic(400), traffic(1600));
    assert_eq!((small.fallback_cells, large.fallback_cells), (400, 400));
    assert!(large.transfer_bytes < 2 * small.transfer_bytes, "{small:?} {large:?}");
}

#[test]
fn a_long_run_reads_back_only_a_word_now_and_then() {
    let setup = Setup::new(
        Rule::Golly(Arc::new(GollyRule::from_rulestring("B0/S").unwrap())),
        World::new(Size::new(64, 64), Blank),
    );
    let mut engine = Packed::<GpuMachine>::new(Gpu::for_tests(), &setup, &Options::default()).unwrap();
    engine.advance(1_000_001).unwrap();
    assert_eq!(engine.tally().unwrap().population(), 64 * 64);
    assert!(engine.traffic().transfer_bytes < 4096, "{:?}", engine.traffic());
}
