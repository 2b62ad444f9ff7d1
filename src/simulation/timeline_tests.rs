//! Painting, Undo and Redo, measured in bytes held and in work replayed.

use super::history::SPACING;
use super::{Edit, Simulation};
use crate::engine::{Backend, Options};
use crate::field::digest::digest;
use crate::field::start::{Generated, Start};
use crate::field::{Cell, CellRun, Place, Rect, Size, World};
use crate::rule::Rule;
use crate::rule::golly::GollyRule;
use crate::setup::Setup;

fn life(side: u32, start: Start, history: u64) -> Simulation {
    let (rule, size) = (Rule::from(GollyRule::from_rulestring("B3/S23").unwrap()), Size::new(side, side));
    let world = World::new(size, Generated::new(start, size, 1, rule.family().seeds(1).unwrap()).unwrap());
    let options = Options { backend: Backend::Cpu, history: Some(history), ..Options::default() };
    Simulation::new(&Setup::new(rule, world), &options).unwrap()
}

fn dab(x: i64, y: i64, radius: i64, state: u8) -> Edit {
    let row = |dy: i64| {
        let half = (radius * radius - dy * dy).isqrt();
        CellRun { x: x - half, y: y + dy, length: 2 * half as u32 + 1, cell: Cell::new(state) }
    };
    Edit::Paint { world: 0, runs: (-radius..=radius).map(row).collect() }
}

fn now(run: &Simulation) -> (u64, u64) {
    (run.step(), digest(run.field()).unwrap())
}

fn held_bytes(run: &Simulation) -> u64 {
    run.history.bytes() + run.log.bytes()
}

#[test]
fn a_long_drag_with_a_wide_brush_stays_small_and_quick_to_replay() {
    let mut run = life(1024, Start::Soup(0.3), 16 << 20);
    run.advance(3).unwrap();
    let before = now(&run);
    // Thirty seconds at thirty events a second, round and round the field.
    let at = |event: i64| dab(event * 37, 512 + (event * 11 % 1400 - 700).abs(), 128, 1);
    run.edit(at(0)).unwrap();
    (1..900).for_each(|event| run.continue_edit(at(event)).unwrap());
    let painted = now(&run);
    assert!(run.log.bytes() < 100 << 10, "the log takes {}", run.log.bytes());
    assert!(held_bytes(&run) < 1 << 20);

    run.advance(1).unwrap();
    run.back(1).unwrap();
    assert_eq!(now(&run), painted);
    assert!(run.edit_effort_replayed <= 2 * SPACING, "replayed {}", run.edit_effort_replayed);
    assert!(run.undo().unwrap() && !run.can_undo());
    assert_eq!(now(&run), before);
    assert!(run.redo().unwrap() && !run.redo().unwrap());
    assert_eq!(now(&run), painted);
}

#[test]
fn undo_among_many_edits_replays_few_of_them() {
    let mut run = life(128, Start::Empty, 16 << 20);
    run.advance(10_000).unwrap();
    let mut fields = Vec::new();
    for edit in 0..2000 {
        fields.push(now(&run));
        run.edit(dab(edit * 7, edit * 3, 5, (edit % 2) as u8)).unwrap();
    }
    for _ in 0..250 {
        let replayed = run.edit_effort_replayed;
        run.undo().unwrap();
        assert_eq!(Some(now(&run)), fields.pop());
        assert!(run.edit_effort_replayed - replayed <= SPACING);
    }
    let steps = run.steps_taken;
    run.back(1).unwrap();
    assert!(run.steps_taken - steps <= SPACING);
}

#[test]
fn edits_past_the_budget_forget_the_oldest_past() {
    let budget = 32 << 10;
    let mut run = life(64, Start::Soup(0.4), budget);
    let mut fields = Vec::new();
    for edit in 0..1000 {
        run.edit(dab(edit * 7, edit * 3, 9, (edit % 2) as u8)).unwrap();
        fields.push(now(&run));
        run.advance(1).unwrap();
        assert!(held_bytes(&run) <= budget, "{} after {edit} edits", held_bytes(&run));
    }
    let (end, first) = (now(&run), run.first_step());
    assert!((500..990).contains(&first), "{first}");
    let refusal = run.back(1001 - first).unwrap_err().to_string();
    assert!(refusal.contains("edits have filled the history"), "{refusal}");
    run.back(1000 - first).unwrap();
    assert_eq!(now(&run), fields[first as usize]);
    run.advance(1000 - first).unwrap();
    assert_eq!(now(&run), end);
}

#[test]
fn redo_returns_to_the_step_of_the_edit_until_another_is_made() {
    let mut run = life(40, Start::Soup(0.4), 1 << 20);
    let mut fields = Vec::new();
    for edit in 0..3 {
        run.advance(150).unwrap();
        run.edit(dab(edit * 9, 5, 4, 1)).unwrap();
        run.advance(2).unwrap();
        run.continue_edit(dab(edit * 9, 20, 4, 1)).unwrap();
        fields.push(now(&run));
    }
    while run.undo().unwrap() {}
    assert_eq!(run.step(), 150);
    for field in &fields[..2] {
        run.advance(400).unwrap();
        assert!(run.redo().unwrap());
        assert_eq!(now(&run), *field);
    }
    run.edit(dab(0, 0, 1, 0)).unwrap();
    assert!(!run.redo().unwrap());
}

#[test]
fn later_runs_win_and_wrap_round_a_torus() {
    let mut run = life(8, Start::Empty, 1 << 20);
    let at = |x, length, state| CellRun { x, y: -1, length, cell: Cell::new(state) };
    run.edit(Edit::Paint { world: 0, runs: vec![at(-3, 20, 1), at(7, 3, 0), at(3, 2, 0), at(8, 1, 1)] })
        .unwrap();
    let row =
        |run: &Simulation| run.field().read(0, Rect::new(0, 7, Size::new(8, 1))).unwrap().states().to_vec();
    assert_eq!(row(&run), [1, 0, 1, 0, 0, 1, 1, 0]);
    run.edit(Edit::Cells([1, 0, 1].map(|state| (Place::new(0, 1, 7), Cell::new(state))).into())).unwrap();
    assert_eq!(row(&run), [1, 1, 1, 0, 0, 1, 1, 0]);
}

#[test]
fn edits_at_ever_earlier_steps_are_all_undone_and_a_journal_repeats_them() {
    let [mut run, mut copy] = [(); 2].map(|()| life(40, Start::Soup(0.4), 1 << 20));
    run.start_journal();
    let mut ends = Vec::new();
    for step in [300, 200, 250, 100, 0] {
        run.advance(400 - run.step()).unwrap();
        ends.push(now(&run));
        run.back(400 - step).unwrap();
        run.edit(dab(step as i64, 5, 4, 1)).unwrap();
        run.continue_edit(dab(step as i64, 9, 4, 1)).unwrap();
    }
    copy.repeat_journal(run.take_journal()).unwrap();
    for run in [&mut run, &mut copy] {
        for end in ends.iter().rev() {
            assert!(run.undo().unwrap() && run.last_step() == 400);
            run.advance(400 - run.step()).unwrap();
            assert_eq!(now(run), *end);
        }
        assert!(!run.can_undo());
    }
}

#[test]
fn replaced_edits_never_push_the_timeline_out_of_the_budget() {
    let budget = 64 << 10;
    let mut run = life(64, Start::Empty, budget);
    for round in 0..60 {
        run.advance(1).unwrap();
        (0..20).for_each(|edit| run.edit(dab(edit * 7, round, 20, (edit % 2) as u8)).unwrap());
        let painted = now(&run);
        run.back(1).unwrap();
        run.edit(dab(round, 0, 0, 1)).unwrap();
        assert!(held_bytes(&run) <= budget && !run.has_forgotten_edits());
        run.undo().and_then(|_| run.advance(1)).unwrap();
        assert_eq!(now(&run), painted);
        run.redo().unwrap();
    }
}
