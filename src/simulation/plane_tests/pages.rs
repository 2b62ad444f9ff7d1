//! The plane as pages, which come and go.

use proptest::prelude::*;

use super::{Action, Subject, rulestring};
use crate::engine::{Backend, Options, Tuning};
use crate::field::digest::digest;
use crate::field::{Area, Blank, Cell, CellRun, Point, Size, Topology, World};
use crate::rule::Rule;
use crate::setup::{PlaneCells, Setup};
use crate::simulation::engine_tests::skipping::{OBJECTS, scattered};
use crate::simulation::{Edit, Simulation};
use crate::testing::seeded;

fn life(objects: &[(&str, u32, u32)]) -> Setup {
    let cells =
        PlaneCells::Pieces(vec![(Point::new(-100, -100), scattered(Size::new(220, 220), objects).into())]);
    let blank = Setup::new(rulestring("B3/S23"), World::new(Size::new(1, 1), Blank));
    Setup { topology: Topology::PLANE, plane: Some(cells), ..blank }
}

fn start(setup: &Setup, backend: Backend, page_size: Option<Size>) -> Simulation {
    let tuning = Tuning { page_size, ..Tuning::default() };
    Simulation::new(setup, &Options { backend, tuning, ..Options::default() }).unwrap()
}

fn pages_stored(run: &Simulation) -> Option<usize> {
    run.planes().filter(|planes| planes.pages.is_some()).map(|planes| planes.layout.sizes.len())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn pages_agree_with_hashlife_as_they_are_reused(
        objects in prop::collection::vec((prop::sample::select(&OBJECTS[..]), 0..200u32, 0..200u32), 1..8),
        page_size in prop::sample::select(vec![Size::new(32, 32), Size::new(96, 64), Size::new(480, 512)]),
        actions in prop::collection::vec((0..8, 1..400u64, -150..150i64, -150..150i64), 6..12),
    ) {
        let setup = life(&objects);
        let mut subjects = [Backend::Cpu, Backend::Hash]
            .map(|backend| Subject { run: start(&setup, backend, Some(page_size)), corner: Point::default() });
        for (index, &(kind, steps, x, y)) in actions.iter().enumerate() {
            for subject in &mut subjects {
                match kind {
                    0 => subject.perform(Action::Back(steps), &setup.rule),
                    1 => subject.perform(Action::Paint(x, y, 3, steps % 4 > 0), &setup.rule),
                    2 | 3 => subject.run.advance(steps.next_multiple_of(15)).unwrap(),
                    _ => subject.run.advance(steps).unwrap(),
                }
            }
            let [paged, hashed] = subjects.each_ref().map(|Subject { run, .. }| (digest(run.field()), run.population()));
            prop_assert_eq!(paged, hashed, "after action {}", index);
        }
        prop_assert!(pages_stored(&subjects[0].run).is_some());
    }
}

#[test]
fn gliders_that_fly_apart_take_only_a_few_pages() {
    let mut run = start(&life(&[(OBJECTS[5], 110, 110), (OBJECTS[6], 90, 90)]), Backend::Cpu, None);
    run.advance(200_000).unwrap();
    let bounds = Area::between(-50_010, -50_010, 50_013, 50_013);
    assert_eq!((run.field().bounds(0), run.population()), (Ok(Some(bounds)), Ok(10)));
    assert!(pages_stored(&run).is_some_and(|pages| pages <= 12), "{:?}", pages_stored(&run));
}

#[test]
fn cells_may_lie_any_distance_apart() {
    let mut run = start(&life(&[(OBJECTS[5], 110, 110)]), Backend::Cpu, None);
    let blinker = CellRun { x: -(1 << 50), y: 1 << 45, length: 3, cell: Cell::new(1) };
    run.edit(Edit::Paint { world: 0, runs: vec![blinker] }).and_then(|()| run.advance(101)).unwrap();
    let column = run.field().read_at(0, Point::new(blinker.x + 1, blinker.y - 1), Size::new(1, 3)).unwrap();
    assert_eq!((run.population(), column.states()), (Ok(8), &[1; 3][..]));
}

#[test]
fn a_wide_rule_moves_the_plane_to_a_rectangle_and_back_returns_it() {
    let setup = life(&[(OBJECTS[8], 100, 100)]);
    let [mut run, mut expected] =
        [Backend::Cpu, Backend::Reference].map(|backend| start(&setup, backend, None));
    for run in [&mut run, &mut expected] {
        run.advance(40).unwrap();
        run.edit(Edit::Rule(Rule::from_rulestring("R2,C0,M1,S4..9,B4..5,NM").unwrap())).unwrap();
        run.advance(5).unwrap();
    }
    assert_eq!((digest(run.field()), pages_stored(&run)), (digest(expected.field()), None));
    run.back(20).and(expected.back(20)).unwrap();
    assert_eq!(digest(run.field()), digest(expected.field()));
    assert!(pages_stored(&run).is_some());
}
