//! What only the GPU machine promises: portable shaders, few dispatches, and little traffic.

mod hardware;
#[cfg(target_os = "linux")]
mod registers;
mod source;
mod walk;

use super::GpuMachine;
use crate::engine::Advance;
use crate::engine::packed::Packed;
use crate::engine::{Engine, Options};
use crate::field::{Blank, Cell, Field, Link, Place, Size, Vector, World, Wormholes};
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::golly::GollyRule;
use crate::rule::language::RulesFile;
use crate::setup::Setup;

fn rules_file(text: &str) -> RulesFile {
    RulesFile::parse("test", "test.rules", text).unwrap()
}

fn rulestring(text: &str) -> Rule {
    GollyRule::from_rulestring(text).unwrap().into()
}

fn blank_engine(text: &str, size: Size, options: &Options) -> Packed<GpuMachine> {
    let setup = Setup::new(rules_file(text).into(), World::new(size, Blank));
    Packed::new(Gpu::for_tests(), &setup, options).unwrap()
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
        Rule::new(GollyRule::from_rulestring("B0/S").unwrap()),
        World::new(Size::new(64, 64), Blank),
    );
    let mut engine = Packed::<GpuMachine>::new(Gpu::for_tests(), &setup, &Options::default()).unwrap();
    engine.advance(1_000_001).unwrap();
    assert_eq!(engine.tally().unwrap().population(), 64 * 64);
    assert!(engine.traffic().transfer_bytes < 4096, "{:?}", engine.traffic());
}
