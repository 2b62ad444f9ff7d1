//! Rules under which empty space comes alive, against a plain model: in true cells, and in those of Golly's files.

use pulsefield::{Backend, Edges, Simulation, Size};

const SIDE: usize = 16;
const BACKENDS: [Backend; 3] = [Backend::Reference, Backend::Cpu, Backend::Gpu];

/// A rulestring, its range, and its counts for birth and for survival.
type Model = (&'static str, i64, &'static [usize], &'static [usize]);

const RULES: [Model; 4] = [
    ("B013/S0124", 1, &[0, 1, 3], &[0, 1, 2, 4]),
    ("B0123478/S01234678", 1, &[0, 1, 2, 3, 4, 7, 8], &[0, 1, 2, 3, 4, 6, 7, 8]),
    ("R2,C2,S2-9,B0-3", 2, &[0, 1, 2, 3], &[2, 3, 4, 5, 6, 7, 8, 9]),
    ("R2,C2,S12-15,20-24,B0-2,16-19", 2, &[0, 1, 2, 16, 17, 18, 19], &[12, 13, 14, 15, 20, 21, 22, 23, 24]),
];

fn soup() -> Vec<u8> {
    (0..SIDE * SIDE).map(|index| u8::from(index * index % 11 < 4 && index % 5 != 0)).collect()
}

/// One step of true cells, with `beyond` outside the sides.
fn step((_, range, births, survivals): Model, cells: &[u8], beyond: u8) -> Vec<u8> {
    let side = SIDE as i64;
    let at = |x, y| {
        if (0..side).contains(&x) && (0..side).contains(&y) { cells[(y * side + x) as usize] } else { beyond }
    };
    let next = |index: i64| {
        let (x, y) = (index % side, index / side);
        let square =
            (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| usize::from(at(x + dx, y + dy))));
        let count = square.sum::<usize>() - usize::from(at(x, y));
        u8::from(if at(x, y) == 1 { survivals } else { births }.contains(&count))
    };
    (0..side * side).map(next).collect()
}

/// Whether Golly's cells are the complement of the true ones.
fn is_swapped((_, range, _, survivals): Model, step: u64) -> u8 {
    u8::from(survivals.contains(&((2 * range as usize + 1).pow(2) - 1)) || step % 2 == 1)
}

fn pattern(rule: &str, suffix: &str) -> Vec<u8> {
    let rows = soup()
        .chunks(SIDE)
        .map(|row| row.iter().map(|&state| ['b', 'o'][usize::from(state)]).collect())
        .collect::<Vec<String>>();
    format!("#CXRLE Pos=-8,-8\nx = 16, y = 16, rule = {rule}{suffix}\n{}!", rows.join("$")).into()
}

/// The rule, and its History if it has one. The odd states of that are the live ones.
fn with_history(model: Model) -> impl Iterator<Item = String> {
    [model.0.to_owned()].into_iter().chain((model.1 == 1).then(|| format!("{}History", model.0)))
}

fn live_cells(field: &Simulation) -> Vec<u8> {
    field.cells(0).unwrap().values.iter().map(|state| state % 2).collect()
}

#[test]
fn an_array_holds_true_cells_and_nothing_lives_beyond_its_dead_edges() {
    for (model, backend) in RULES.into_iter().flat_map(|model| BACKENDS.map(|backend| (model, backend))) {
        for rule in with_history(model) {
            let builder =
                Simulation::builder().cells(Size::new(16, 16), soup()).rule(&rule).edges(Edges::Dead);
            let (mut field, mut cells) = (builder.backend(backend).build().unwrap(), soup());
            for _ in 0..5 {
                field.advance(1).unwrap();
                cells = step(model, &cells, 0);
                assert_eq!(live_cells(&field), cells, "{rule} on {backend:?}");
            }
        }
    }
}

#[test]
fn a_pattern_holds_gollys_cells_and_their_state_0_lies_beyond_its_dead_edges() {
    for (model, backend) in RULES.into_iter().flat_map(|model| BACKENDS.map(|backend| (model, backend))) {
        for rule in with_history(model) {
            let mut field = Simulation::builder()
                .input_bytes(pattern(&rule, ":P16,16"))
                .backend(backend)
                .build()
                .unwrap();
            let swap = |cells: &[u8], step| {
                cells.iter().map(|state| state ^ is_swapped(model, step)).collect::<Vec<_>>()
            };
            let mut fields = vec![soup()];
            for before in 0..7 {
                let true_cells = swap(&fields[before as usize], before);
                fields.push(swap(&step(model, &true_cells, is_swapped(model, before)), before + 1));
            }
            field.advance(7).unwrap();
            assert_eq!(live_cells(&field), fields[7], "{rule} on {backend:?}");
            field.back(4).unwrap();
            assert_eq!(live_cells(&field), fields[3], "{rule} on {backend:?}");
        }
    }
}

#[test]
fn the_plane_equals_a_large_field_with_dead_edges() {
    for rule in RULES.into_iter().flat_map(with_history) {
        let counts = |suffix: &str, backend| {
            let mut field =
                Simulation::builder().input_bytes(pattern(&rule, suffix)).backend(backend).build().unwrap();
            field.advance(9).unwrap();
            field.state_counts().unwrap()
        };
        let expected = counts(":P80,80", Backend::Reference);
        let hash = (!rule.starts_with('R')).then_some(Backend::Hash);
        for backend in [Backend::Cpu, Backend::Auto].into_iter().chain(hash) {
            assert_eq!(counts("", backend), expected, "{rule} on {backend:?}");
        }
    }
}

#[test]
fn a_survey_gives_the_period_that_a_run_does() {
    // Golly's cells stay empty, but the true ones blink.
    for builder in [
        Simulation::builder().input_bytes("#CXRLE Pos=0,0\nx = 1, y = 1, rule = B0/S:P9,9\n!"),
        Simulation::builder().rule("B0/S:P9,9").start("empty".parse().unwrap()),
    ] {
        let repeat =
            builder.build().unwrap().advance_until_repeat(9, |_| std::ops::ControlFlow::Continue(()));
        let row = builder.survey().run(9).unwrap().next().unwrap().unwrap();
        assert_eq!((repeat.unwrap().unwrap().period, row.period), (2, Some(2)));
    }
}
