//! Back, undo, and the frames that they replay from.

use super::{rulestring, setup, start, state};
use crate::engine::{Backend, Options, Tuning};
use crate::field::start::Start;
use crate::field::{Cell, Place, Size};
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::pulse::Pulse;
use crate::simulation::Edit;
use crate::simulation::Simulation;

#[test]
fn forward_then_back_equals_the_shorter_run() {
    let setup = setup(
        Rule::new(Pulse { nova: Some(0), ..Pulse::default() }),
        Size::new(150, 140),
        Start::Disc(6),
        3,
        1,
    );
    for backend in [Backend::Reference, Backend::Cpu, Backend::Gpu] {
        for (forward, back) in [(1, 1), (2, 1), (106, 1), (250, 40), (250, 249)] {
            let [mut there_and_back, mut direct] =
                [(); 2].map(|()| start(&setup, backend, true, Tuning::default()));
            there_and_back.advance(forward).unwrap();
            there_and_back.back(back).unwrap();
            direct.advance(forward - back).unwrap();
            assert!(state(&there_and_back) == state(&direct), "{backend:?}: {forward} - {back}");
        }
    }
}

#[test]
fn a_short_way_back_replays_at_most_200_steps() {
    let setup = setup(Rule::new(Pulse::default()), Size::new(40, 40), Start::One, 1, 1);
    let frame = 40 * 4 * 4 * 4 + 64;
    let options = Options {
        backend: Backend::Gpu,
        gpu: Gpu::for_tests().into(),
        history: Some(5 * frame),
        ..Options::default()
    };
    let mut run = Simulation::new(&setup, &options).unwrap();
    for back in 1..=200 {
        run.advance(10_000 - run.step()).unwrap();
        let before = run.steps_taken;
        run.back(back).unwrap();
        assert_eq!(run.step(), 10_000 - back);
        assert!(run.steps_taken - before <= 200, "{back} back replayed {}", run.steps_taken - before);
    }
}

#[test]
fn a_settled_field_reaches_any_step() {
    let setup = setup(Rule::new(Pulse::default()), Size::new(200, 70), Start::Soup(0.5), 4, 1);
    let mut reference = start(&setup, Backend::Reference, true, Tuning::default());
    reference.advance(101).unwrap();
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut run = start(&setup, backend, true, Tuning::default());
        run.advance(10u64.pow(18) + 8).unwrap();
        run.back(7).unwrap();
        let ((_, counts, cells), (_, expected_counts, expected)) = (state(&run), state(&reference));
        assert!(counts == expected_counts && cells == expected, "{backend:?}");
    }
}

#[test]
fn undo_takes_back_a_whole_stroke_and_an_edit_in_the_past_ends_the_future() {
    let mut run = start(
        &setup(rulestring("B3/S23"), Size::new(30, 30), Start::Soup(0.4), 1, 1),
        Backend::Cpu,
        true,
        Tuning::default(),
    );
    let dab = |x| Edit::Cells((0..9).map(|y| (Place::new(0, x, y), Cell::new(1))).collect());
    run.advance(5).unwrap();
    let untouched = state(&run);
    run.edit(dab(1)).unwrap();
    run.advance(2).unwrap();
    run.continue_edit(dab(9)).unwrap();
    run.advance(300).unwrap();
    let edited = state(&run);

    run.back(305).unwrap();
    run.advance(305).unwrap();
    assert!(state(&run) == edited);
    assert!(run.undo().unwrap());
    assert!(state(&run) == untouched);
    assert_eq!((run.can_undo(), run.last_step()), (false, 5));
}

#[test]
fn a_history_is_off_or_holds_two_frames() {
    let setup = setup(Rule::new(Pulse::default()), Size::new(64, 64), Start::One, 1, 1);
    let with = |history| {
        Simulation::new(
            &setup,
            &Options { backend: Backend::Cpu, history: Some(history), ..Options::default() },
        )
    };
    assert!(with(5000).err().unwrap().to_string().contains("two frames"));
    let mut run = with(0).unwrap();
    run.advance(3).unwrap();
    assert!(run.back(1).unwrap_err().to_string().contains("Back is off"));
}
