use std::ops::ControlFlow;

use super::seen::Seen;
use super::{Repeat, RepeatSearch};
use crate::engine::{Backend, Options};
use crate::error::Error;
use crate::field::start::Start;
use crate::field::{Cell, Link, Place, Point, Rect, Size, Vector};
use crate::gpu::Gpu;
use crate::settings::{Edges, Settings};
use crate::simulation::Builder;
use crate::simulation::{Edit, Simulation};

const BOUNDED: [Backend; 3] = [Backend::Reference, Backend::Cpu, Backend::Gpu];
const ALL: [Backend; 5] = [Backend::Reference, Backend::Cpu, Backend::Gpu, Backend::Hash, Backend::Auto];

const GLIDER: &str = "bo$2bo$3o!";

fn start(builder: &(impl Clone + Into<Builder>), backend: Backend) -> Simulation {
    builder.clone().into().backend(backend).gpu(&Gpu::for_tests()).history(0).build().unwrap()
}

fn pattern(rle: &str, rule: &str) -> Builder {
    Simulation::builder().input_bytes(rle).rule(rule)
}

/// The step at which the search ends, and the period and the shift that it found.
fn search(run: &mut Simulation, limit: u64) -> (u64, Option<(u64, [i64; 2])>) {
    let found = run.advance_until_repeat(limit, &mut |_| ControlFlow::Continue(())).unwrap();
    (run.step(), found.map(|Repeat { period, shift }| (period, [shift.x, shift.y])))
}

#[test]
fn known_patterns_have_their_known_periods_on_every_back_end() {
    for backend in ALL {
        let of = |rle, limit| search(&mut start(&pattern(rle, "Life"), backend), limit);
        assert_eq!(of(GLIDER, 4), (4, Some((4, [1, 1]))), "{backend:?}");
        assert_eq!(of(GLIDER, 3), (3, None), "{backend:?}");
        assert_eq!(
            of("2bo4bo$2ob4ob2o$2bo4bo!", 99),
            (15, Some((15, [0, 0]))),
            "pentadecathlon, {backend:?}"
        );

        let mut diehard = start(&pattern("6bo$2o$bo3b3o!", "Life"), backend);
        assert_eq!(search(&mut diehard, 129), (129, None), "{backend:?}");
        assert!(diehard.population().unwrap() > 0);
        diehard.advance(1).unwrap();
        assert_eq!((diehard.population(), diehard.field().bounds(0)), (Ok(0), Ok(None)), "{backend:?}");
        assert_eq!(search(&mut diehard, 99), (131, Some((1, [0, 0]))), "{backend:?}");
    }
}

#[test]
fn a_field_moves_only_along_its_open_axes() {
    for backend in BOUNDED {
        let on = |suffix| search(&mut start(&pattern(GLIDER, &format!("Life{suffix}")), backend), 999);
        assert_eq!(on(":T8,6"), (96, Some((96, [0, 0]))), "{backend:?}");
        assert_eq!(on(":T0,7"), (28, Some((28, [7, 0]))), "{backend:?}");
    }
}

#[test]
fn empty_space_that_blinks_has_period_two() {
    for (edges, backend) in
        [(Edges::Torus, Backend::Cpu), (Edges::Dead, Backend::Cpu), (Edges::Open, Backend::Hash)]
    {
        let (rule, size) = (Some("B0/S".into()), Some(Size::new(9, 9)));
        let settings =
            Settings { rule, size, start: Some(Start::Empty), edges: Some(edges), ..Settings::default() };
        assert_eq!(search(&mut start(&settings, backend), 9), (2, Some((2, [0, 0]))), "{edges:?}");
    }
}

/// The first repeat on a bounded field, found by keeping every step's cells.
fn by_comparing_all(settings: &Settings, limit: u64) -> (u64, Option<(u64, [i64; 2])>) {
    let (mut run, mut earlier) = (start(settings, Backend::Reference), Vec::new());
    loop {
        let cells = run.field().read(0, Rect::whole(run.field().sizes()[0])).unwrap();
        let period = earlier.iter().rev().position(|other| *other == cells).map(|index| index as u64 + 1);
        if period.is_some() || run.step() == limit {
            return (run.step(), period.map(|period| (period, [0, 0])));
        }
        earlier.push(cells);
        run.advance(1).unwrap();
    }
}

#[test]
fn the_first_repeat_is_found_in_little_memory_and_despite_false_matches() {
    for seed in 1..=12 {
        let (rule, nova) = if seed % 4 == 0 { ("pulse", Some(seed / 4 - 1)) } else { ("Life", None) };
        let (size, soup) = (Some(Size::new(9, 7)), Some(Start::Soup(0.45)));
        let settings = Settings {
            rule: Some(rule.into()),
            nova,
            size,
            start: soup,
            seed: Some(seed),
            ..Settings::default()
        };
        let (first_repeat, _) = by_comparing_all(&settings, 999);
        for (limit, capacity, key_mask) in
            [(999, 999, 7), (999, 4, u64::MAX), (first_repeat, 3, 1), (first_repeat - 1, 3, 1)]
        {
            let mut run = start(&settings, Backend::Cpu);
            let mut search = RepeatSearch {
                seen: Seen::new(0, capacity),
                key_mask,
                ..RepeatSearch::new(&run, limit).unwrap()
            };
            let found = loop {
                if let ControlFlow::Break(found) =
                    search.advance(&mut run, &mut |_| ControlFlow::Continue(())).unwrap()
                {
                    break found.map(|repeat| (repeat.period, [0, 0]));
                }
            };
            assert_eq!((run.step(), found), by_comparing_all(&settings, limit), "seed {seed}, limit {limit}");
            assert!(search.cleared() <= run.step());
        }
    }
}

#[test]
fn a_link_that_moves_is_a_change_even_in_the_background() {
    for background in ["a", "L"] {
        let rule_text = Some(format!("!links L I\n!background {background}\nL I ^+"));
        let settings = Settings {
            rule_text,
            size: Some(Size::new(5, 3)),
            start: Some(Start::Empty),
            ..Settings::default()
        };
        for (backend, key_mask) in [(Backend::Gpu, u64::MAX), (Backend::Cpu, 0)] {
            let mut run = start(&settings, backend);
            // In each step, the `L` adds the vector of the `I` to its own.
            let states: Vec<u8> = run.rule().link_states().iter().collect();
            let cell = |x: u32| {
                (Place::new(0, x, 1), Cell::linked(states[x as usize], Link::direct(Vector::new(1, 0))))
            };
            run.edit(Edit::Cells(vec![cell(0), cell(1)])).unwrap();
            let mut search = RepeatSearch { key_mask, ..RepeatSearch::new(&run, 99).unwrap() };
            let mut advance =
                || search.advance(&mut run, &mut |_| ControlFlow::Continue(())).unwrap().break_value();
            let found = std::iter::repeat_with(&mut advance).flatten().next().flatten();
            assert_eq!(found, Some(Repeat { period: 5, shift: Point::default() }), "{background}");
        }
    }
}

#[test]
fn a_search_that_is_stopped_in_a_replay_stands_where_it_had_come() {
    let mut run = start(&pattern(GLIDER, "Life:T8,8"), Backend::Reference);
    let mut search = RepeatSearch::new(&run, 99).unwrap();
    (0..32).for_each(|_| drop(search.advance(&mut run, &mut |_| ControlFlow::Continue(()))));
    assert_eq!(search.advance(&mut run, &mut |_| ControlFlow::Break(())), Err(Error::Interrupted));
    assert_eq!(run.step(), 32);
}

#[test]
fn chance_and_edits_ahead_are_refused() {
    let refusal = |run: &Simulation| RepeatSearch::new(run, 9).err().unwrap().to_string();
    let settings =
        Settings { rule_text: Some("a [0.5] :b".into()), size: Some(Size::new(5, 3)), ..Settings::default() };
    assert!(refusal(&start(&settings, Backend::Cpu)).contains("has chance"));

    let options = Options { backend: Backend::Cpu, ..Options::default() };
    let mut run = Simulation::new(&pattern(GLIDER, "Life").load().unwrap().setup, &options).unwrap();
    run.advance(2).unwrap();
    run.edit(Edit::Cells(vec![(Place::new(0, 0, 0), Cell::new(1))])).unwrap();
    run.back(1).unwrap();
    assert!(refusal(&run).contains("past edits"));
}
