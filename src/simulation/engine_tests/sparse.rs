//! Counts and occupied space are kept by tile, and must follow every kind of change.

use super::{Action, rulestring, setup, start, state};
use crate::engine::{Backend, Tuning};
use crate::field::start::Start;
use crate::field::{Cell, Rect, Size};
use crate::rule::Rule;
use crate::rule::pulse::Pulse;

#[test]
fn occupied_space_holds_every_cell_and_little_else() {
    let size = Size::new(2000, 300);
    let actions = [
        Action::Advance(9),
        Action::Paint(1998, 298, 4, 193),
        Action::Advance(1),
        Action::Advance(30),
        Action::Back(35),
        Action::Paint(100, 100, 1, 1),
    ];
    for rule in [Rule::new(Pulse { nova: Some(0), ..Pulse::default() }), rulestring("B3/S23")] {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let tuning = Tuning { tile_rows: Some(16), ..Tuning::default() };
            let mut run = start(&setup(rule.clone(), size, Start::Disc(3), 1, 1), backend, true, tuning);
            for action in &actions {
                action.perform(&mut run);
                let (occupied, (_, _, mut cells)) = (run.field().occupied(0).unwrap(), state(&run));
                assert!(occupied.iter().map(|rect| rect.size.cells()).sum::<u64>() < size.cells() / 8);
                for &rect in &occupied {
                    assert!(run.field().read(0, rect).unwrap() == cells.crop(rect), "{backend:?} {rect:?}");
                    let Rect { x, y, size } = rect;
                    (0..size.cells() as u32)
                        .for_each(|i| cells.set(x + i % size.width, y + i / size.width, Cell::new(0)));
                }
                assert!(cells.cells().all(|cell| cell == Cell::new(0)), "{backend:?} after {action:?}");
            }
        }
    }
}
