//! Open worlds on every back end, against the reference engine on a torus that is too large to wrap.

mod cases;
#[cfg(feature = "gpu")]
mod pages;

use proptest::prelude::*;

use super::{Edit, Simulation};
use crate::engine::{Backend, Options, Tuning};
use crate::field::digest::digest;
use crate::field::start::{Generated, Start};
use crate::field::{Area, Blank, Cell, CellRun, Patch, Point, Rect, Seam, Size, Source, Topology, World};
use crate::rule::Rule;
use crate::rule::edges::B0Cells;
use crate::rule::golly::GollyRule;
use crate::rule::language::RulesFile;
use crate::rule::pulse::Pulse;
use crate::setup::{PlaneCells, Setup};
use crate::testing::seeded;

const START: Size = Size::new(12, 10);
/// Starts and edits lie within this many cells of the start's corner, and no run goes past this step.
const REACH: i64 = 24;
const LAST_STEP: u64 = 44;

fn rulestring(text: &str) -> Rule {
    GollyRule::from_rulestring(text).unwrap().into()
}

fn start(setup: &Setup, backend: Backend, plane_margin: Option<u64>) -> Simulation {
    let options = Options {
        backend,
        #[cfg(feature = "gpu")]
        gpu: crate::gpu::Gpu::for_tests().into(),
        plane_margin,
        // With thin margins go small pages, for the same reason.
        tuning: Tuning { page_size: plane_margin.map(|_| Size::new(32, 32)), ..Tuning::default() },
        ..Options::default()
    };
    Simulation::new(setup, &options).unwrap()
}

fn backends() -> Vec<Backend> {
    let gpu = cfg!(feature = "gpu").then_some(Backend::Gpu);
    [Backend::Reference, Backend::Cpu, Backend::Hash, Backend::Auto].into_iter().chain(gpu).collect()
}

fn open(rule: Rule, topology: Topology, corner: Point, cells: Patch) -> Setup {
    let plane = PlaneCells::Pieces(vec![(corner.plus(topology.origin(START)), cells.into())]);
    Setup { topology, plane: Some(plane), ..Setup::new(rule, World::new(START, Blank)) }
}

fn soup(rule: &Rule, density: f64, seed: u64) -> Patch {
    let soup = Generated::new(Start::Soup(density), START, seed, rule.family().seeds(3).unwrap()).unwrap();
    soup.band(Rect::whole(START)).unwrap().unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Advance(u64),
    Back(u64),
    /// A square, from the start's corner, and whether it is live.
    Paint(i64, i64, u32, bool),
    OtherRule,
    Undo,
    Redo,
}

/// A run, and where the start's corner lies in it.
struct Subject {
    run: Simulation,
    corner: Point,
}

impl Subject {
    /// Under B0 a torus holds the true cells, and any other field those of a file.
    fn flip(&self) -> u8 {
        let complement =
            self.run.rule().complement().filter(|_| self.run.field().topology() == Topology::TORUS);
        complement.is_some_and(|complement| complement.at(self.run.step())).into()
    }

    fn perform(&mut self, action: Action, other_rule: &Rule) {
        let (flip, Self { run, corner }) = (self.flip(), self);
        match action {
            Action::Advance(steps) => run.advance(steps.min(LAST_STEP - run.step())).unwrap(),
            Action::Back(steps) => run.back(steps.min(run.step() - run.first_step())).unwrap(),
            Action::Paint(x, y, side, is_live) => {
                let live = run.rule().family().seeds(1).unwrap().solid[0];
                let cell = Cell::new(if is_live { live } else { run.rule().background() } ^ flip);
                let row =
                    |dy| CellRun { x: corner.x + x, y: corner.y + y + i64::from(dy), length: side, cell };
                run.edit(Edit::Paint { world: 0, runs: (0..side).map(row).collect() }).unwrap();
            }
            Action::OtherRule => run.edit(Edit::Rule(other_rule.clone())).unwrap(),
            Action::Undo => drop(run.undo().unwrap()),
            Action::Redo => drop(run.redo().unwrap()),
        }
    }
}

fn assert_as_on_a_large_torus(
    rules: [Rule; 2],
    topology: Topology,
    at: Point,
    step: u64,
    cells: Patch,
    actions: &[Action],
) {
    let [rule, other_rule] = rules;
    let margin = REACH + LAST_STEP as i64 + 2;
    let axis = |is_open, side: u32, at| if is_open { (2 * margin as u32, margin, at) } else { (side, 0, 0) };
    let [open_x, open_y] = topology.open_axes();
    let ((width, left, x), (height, top, y)) =
        (axis(open_x, START.width, at.x), axis(open_y, START.height, at.y));
    let (size, at) = (Size::new(width, height), Point::new(x, y));

    let mut torus = Patch::filled(size, rule.background());
    torus.paste(left as u32, top as u32, &cells);
    let complement = rule.complement().filter(|_| topology.closed() == Topology::TORUS);
    let flip = u8::from(complement.is_some_and(|complement| complement.at(step)));
    torus.states_mut().iter_mut().for_each(|state| *state ^= flip);
    let b0_cells = B0Cells::Golly.on(topology.closed(), &rule);
    let torus =
        Setup { step, b0_cells, topology: topology.closed(), ..Setup::new(rule.clone(), torus.into()) };
    let mut model = Subject { run: start(&torus, Backend::Reference, None), corner: Point::new(left, top) };

    let setup = Setup { step, ..open(rule, topology, at, cells) };
    let backends =
        backends().into_iter().filter(|&backend| backend != Backend::Hash || topology == Topology::PLANE);
    let mut subjects: Vec<_> =
        backends.map(|backend| Subject { run: start(&setup, backend, Some(3)), corner: at }).collect();
    let shown = Point::new(at.x - left, at.y - top);
    for (index, &action) in actions.iter().enumerate() {
        model.perform(action, &other_rule);
        let (mut expected, flip) = (model.run.field().read(0, Rect::whole(size)).unwrap(), model.flip());
        expected.states_mut().iter_mut().for_each(|state| *state ^= flip);
        let bounds = expected.bounds(model.run.rule().background()).map(|rect| Area::from(rect).moved(shown));
        let mut counts = model.run.counts().unwrap();
        if flip == 1 {
            counts.population = size.cells() - counts.population;
        }
        let mut digests = Vec::new();
        for subject in &mut subjects {
            subject.perform(action, &other_rule);
            let (run, field) = (&subject.run, subject.run.field());
            let context = format!("{:?} after action {index}, {action:?}", run.backend());
            assert!(field.read_at(0, shown, size).unwrap() == expected, "{context}");
            assert_eq!((run.step(), run.counts().unwrap()), (model.run.step(), counts), "{context}");
            assert_eq!(field.bounds(0).unwrap(), bounds, "{context}");
            digests.push(digest(field).unwrap());
        }
        assert!(digests.iter().all(|&digest| digest == digests[0]), "{digests:x?} after action {index}");
    }
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let offset = || -REACH..REACH - 4;
    let paint = (offset(), offset(), 1..5u32, prop::bool::weighted(0.8));
    let action = prop_oneof![
        6 => (1..20u64).prop_map(Action::Advance),
        2 => (1..15u64).prop_map(Action::Back),
        3 => paint.prop_map(|(x, y, side, is_live)| Action::Paint(x, y, side, is_live)),
        1 => Just(Action::OtherRule),
        2 => Just(Action::Undo),
        1 => Just(Action::Redo),
    ];
    prop::collection::vec(action, 8..12)
}

fn topologies() -> impl Strategy<Value = Topology> {
    let tube = |top_bottom, left_right| Just(Topology::Opposite { top_bottom, left_right });
    let sides = || prop::sample::select(vec![Seam::WRAP, Seam::Dead]);
    prop_oneof![
        3 => Just(Topology::PLANE),
        1 => sides().prop_flat_map(move |seam| tube(seam, Seam::Open)),
        1 => sides().prop_flat_map(move |seam| tube(Seam::Open, seam)),
    ]
}

fn corners() -> impl Strategy<Value = Point> {
    let at = || prop_oneof![Just(0), 3..12i64, -70..70i64, -(1i64 << 60)..1 << 60];
    (at(), at()).prop_map(|(x, y)| Point::new(x, y))
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn local_rules_agree(kind in 0..4, topology in topologies(), at in corners(), seed: u64, actions in actions()) {
        let rules_file = |text| Rule::from(RulesFile::parse("test", "test.rules", text).unwrap());
        let rules = match kind {
            0 => ["B3/S23", "B1/S1"].map(rulestring),
            1 => ["B2/S34H", "B3/S23"].map(rulestring),
            2 => ["345/2/4", "B12-a/S1/C5"].map(rulestring),
            _ => ["!background z\nza:a\na:b\nb:z", "!background z\nzb:a\na:b\nb:z"].map(rules_file),
        };
        let cells = soup(&rules[0], 0.4, seed);
        assert_as_on_a_large_torus(rules, topology, at, 0, cells, &actions);
    }

    #[test]
    fn the_pulse_rule_agrees(topology in topologies(), at in corners(), seed: u64, is_solid: bool, actions in actions()) {
        let rules = [[64; 8], [64, 8, 40, 0, 16, 64, 24, 32]].map(|weights| Pulse { weights, nova: Some(0) }.into());
        let cells = if is_solid { Patch::filled(START, 193) } else { soup(&rules[0], 0.5, seed) };
        assert_as_on_a_large_torus(rules, topology, at, 0, cells, &actions);
    }

    #[test]
    fn b0_rules_agree(has_s8: bool, step in 0..2u64, topology in topologies(), at in corners(), seed: u64, actions in actions()) {
        let rules = if has_s8 { ["B0123478/S01234678", "B036/S1278"] } else { ["B013/S23", "B02-a4/S1"] }.map(rulestring);
        let cells = soup(&rules[0], 0.4, seed);
        assert_as_on_a_large_torus(rules, topology, at, step, cells, &actions);
    }
}
