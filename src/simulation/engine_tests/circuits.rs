//! Rules files that run as circuits or through tables, with and without chance, against the reference engine.

use super::geometries::{GEOMETRIES, across_seams};
use super::{Action, assert_engines_agree, setup, start};
use crate::engine::{Backend, Tuning};
use crate::field::start::Start;
use crate::field::{Place, Seam, Size, Topology};
use crate::rule::Rule;
use crate::rule::language::random::samples::parsed;
use crate::setup::Setup;

const FOREST: &str = "!states t F e\nF:e\ne:x\ntF:F\nt[0.5%]:F\nx[10%]:t";
/// Chances act only around an `a`, and the last `a` soon dies, so tiles fall asleep at different times.
const EMBERS: &str = "!states a b\nx a & [7%] :a\na [0.4] :b\nb <N> x & [0.5] :x";
const PATTERNS: &str = "x ab :c\nx c-d-e :a\na bcd :b\nb ac :d\nb e{2-3} :x\nc <+> xa :e\nd b :a\ne ~d :b";

fn soup(text: &str, size: Size, density: f64) -> Setup {
    setup(Rule::from(parsed(text)), size, Start::Soup(density), 1, 3)
}

fn actions() -> [Action; 7] {
    use Action::{Advance, Back, Paint};
    [Advance(1), Advance(2), Advance(24), Paint(0, 0, 3, 0), Advance(9), Back(5), Advance(3)]
}

#[test]
fn rules_with_places_patterns_and_chance_run_as_circuits() {
    let sand = "x <N> s :s\ns <S> x :x";
    let ant = "!set 1 n e s w\n!set 2 N E S W\n!set 3 n S\n!set 4 e W\n!set 5 s N\n!set 6 w E
        x<W>#3:e\nx<N>#4:s\nx<E>#5:w\nx<S>#6:n\nb<W>#3:E\nb<N>#4:S\nb<E>#5:W\nb<S>#6:N\n#1:b\n#2:x";
    for text in [sand, ant, PATTERNS, FOREST] {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let kernel = start(&soup(text, Size::new(8, 8), 0.5), backend, true, Tuning::default()).kernel();
            assert!(kernel.starts_with("a circuit"), "{text}: {kernel}");
        }
    }
}

#[test]
fn large_circuits_agree_in_tiles_of_every_width() {
    for width in [5, 70, 200, 530] {
        let tuning = Tuning { fused_steps: Some(3), ..Tuning::default() };
        assert_engines_agree(&soup(PATTERNS, Size::new(width, 75), 0.8), true, tuning, &actions()[..3]);
    }
}

#[test]
fn chance_agrees_in_every_kernel_and_on_every_topology() {
    let twisted = Seam::Joined { twisted: true, shift: 0 };
    let topologies =
        [Topology::TORUS, Topology::DEAD, Topology::Opposite { top_bottom: twisted, left_right: twisted }];
    let tables =
        [false, true].map(|as_hardware| Tuning { no_circuits: true, as_hardware, ..Tuning::default() });
    let hardware = Tuning { as_hardware: true, ..Tuning::default() };
    let tunings = GEOMETRIES.map(across_seams).into_iter().chain(tables).chain([hardware]);
    for (index, tuning) in tunings.enumerate() {
        for (number, (text, density)) in [(FOREST, 0.4), (EMBERS, 0.0005)].into_iter().enumerate() {
            let size = [Size::new(531, 70), Size::new(37, 150)][(index + number) % 2];
            let setup = Setup { topology: topologies[(index + number) % 3], ..soup(text, size, density) };
            assert_engines_agree(&setup, index != 2, tuning, &actions());
        }
    }
}

#[test]
fn a_field_settles_only_once_no_chance_can_act() {
    let setup = setup(parsed("!states a b\na [0.5%] :b").into(), Size::new(500, 100), Start::One, 1, 1);
    for (backend, no_circuits) in
        [Backend::Cpu, Backend::Gpu].into_iter().flat_map(|on| [(on, false), (on, true)])
    {
        let mut run = start(&setup, backend, true, Tuning { no_circuits, ..Tuning::default() });
        run.advance(1 << 40).unwrap();
        let state = run.field().cell(Place::new(0, 250, 50)).unwrap().state;
        assert_eq!(run.rule().state_name(state), "b", "{backend:?}");
    }
}
