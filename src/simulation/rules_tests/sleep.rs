//! Wormholes sleep when their surroundings repeat, and not when those only seem to.

use super::random::{assert_engines_agree, varied_options};
use super::start;
use crate::engine::{Backend, Options};
use crate::field::digest::digest;
use crate::field::{Cell, Patch, Place, Size};
use crate::rule::Rule;
use crate::rule::language::RulesFile;
use crate::rule::language::random::Dice;
use crate::rule::language::random::samples::{self, Flavour, parsed, states};
use crate::rule::table::Answer;
use crate::setup::Setup;
use crate::simulation::Simulation;

#[test]
fn a_cell_that_repeats_across_a_dissolving_wormhole_goes_on() {
    let rules_file = RulesFile::parse("test", "test.rules", "!wormhole W w\nW$a:b\nb:W\nW$d:c").unwrap();
    let rule = Rule::new(rules_file);
    let cell = |name| Cell::new((0..104).find(|&state| rule.state_name(state) == name).unwrap());
    let ends = [Place::new(0, 40, 40), Place::new(0, 40, 300)];
    let mut cells = Patch::filled(Size::new(512, 512), rule.background());
    for (end, neighbour) in ends.into_iter().zip(["a", "d"]) {
        cells.set(end.x, end.y, cell("W"));
        cells.set(end.x + 1, end.y, cell(neighbour));
    }
    let mut setup = Setup::new(rule.clone(), cells.into());
    setup.wormholes.join(ends[0], ends[1]);
    for backend in [Backend::Reference, Backend::Cpu, Backend::Gpu] {
        // The second end goes W, b, W as the first does, and only then by its own ring.
        let mut run = start(&setup, backend);
        run.advance(2).unwrap();
        assert_eq!(run.field().cell(ends[1]), Ok(cell("W")));
        run.advance(30).unwrap();
        assert_eq!(run.field().cell(ends[1]), Ok(cell("c")), "{backend:?}");
    }
}

/// Two worlds, with a wormhole from 20,20 in the first to 5,5 in the second. Each world has the cells
/// that follow its end, and the first has `elsewhere` from 20,130 on.
fn with_wormhole(rules: &str, after_ends: [&str; 2], elsewhere: &str) -> Setup {
    let rule = Rule::from(parsed(&format!("!wormhole W w\n{rules}")));
    let mut patches =
        [Size::new(24, 240), Size::new(9, 9)].map(|size| Patch::filled(size, rule.background()));
    let ends = [Place::new(0, 20, 20), Place::new(1, 5, 5)];
    let rows = [(ends[0], format!("W{}", after_ends[0])), (ends[1], format!("W{}", after_ends[1]))];
    for (first, row) in rows.into_iter().chain([(Place::new(0, 20, 130), elsewhere.into())]) {
        (first.x..)
            .zip(states(&row))
            .for_each(|(x, state)| patches[first.world as usize].set(x, first.y, Cell::new(state)));
    }
    let mut setup = Setup::new(rule, patches[0].clone().into());
    setup.worlds.push(patches[1].clone().into());
    setup.wormholes.join(ends[0], ends[1]);
    setup
}

#[test]
fn a_wormhole_whose_surroundings_repeat_costs_nothing() {
    // In the last two, the cell left of the first end blinks only because of what it sees through the wormhole.
    for (rules, after_ends) in
        [("a:a", ["a", ""]), ("xa:b\nb:x", ["", "a"]), ("!links L\nxa=L.\nL:x", ["", "a"])]
    {
        let setup = with_wormhole(rules, after_ends, "");
        assert_engines_agree(&setup, &varied_options(6), &[9, 30, -4, 5]);
        for backend in [Backend::Cpu, Backend::Gpu] {
            let mut run = start(&setup, backend);
            run.advance(1_000_000_000_001).unwrap();
            let mut reference = start(&setup, Backend::Reference);
            reference.advance(11).unwrap();
            assert_eq!(digest(run.field()), digest(reference.field()), "{rules} on {backend:?}");
            assert!(run.traffic().fallback_cells < 300, "{rules} on {backend:?}: {:?}", run.traffic());
        }
    }
}

#[test]
fn a_sleeping_wormhole_wakes_in_time_for_a_front_that_comes_in_fused_passes() {
    // The front spreads one cell per step, so it reaches the wormhole after 110 steps. The cells around an open end
    // look through it, so the first rule applies only for a kernel that is blind to the wormhole.
    let setup = with_wormhole("xW:a\nxa:a", ["", ""], "a");
    assert!(start(&setup, Backend::Cpu).kernel().contains("circuit"));
    for fused_steps in [3, 15] {
        let mut options = varied_options(6);
        options.tuning.fused_steps = Some(fused_steps);
        let resolved = assert_engines_agree(&setup, &options, &[20, 15, 15, 15, 15, 15, 20]);
        assert!(resolved < 18 * 90, "{resolved}");
    }
}

#[test]
fn a_run_that_keeps_creating_worlds_leaves_the_old_wormholes_alone() {
    // A spark runs down a column, and leaves a wormhole behind in every step. Those in the tiles near it stay awake.
    let rule = Rule::from(parsed("!wormhole W w\n!world 8x8\nca:a\na@"));
    let mut column = Patch::filled(Size::new(3, 320), rule.background());
    (0..300).for_each(|y| column.set(1, y, Cell::new(states(if y == 0 { "a" } else { "c" })[0])));
    let setup = Setup::new(rule, column.into());
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut run =
            Simulation::new(&setup, &Options { backend, max_worlds: 1000, ..varied_options(6) }).unwrap();
        let per_step = |run: &mut Simulation, steps| {
            let before = run.traffic().fallback_cells;
            run.advance(steps).unwrap();
            (run.traffic().fallback_cells - before) / steps
        };
        let (_, late) = (per_step(&mut run, 290), per_step(&mut run, 8));
        assert_eq!(run.field().sizes().len(), 298 + 1);
        assert!(late < 50 * 18, "{backend:?}: {late} cells per step");
    }
}

#[test]
fn random_wormholes_agree_over_runs_long_enough_to_sleep() {
    let mut dice = Dice::new(11);
    let background = states("x")[0];
    for index in 0..12 {
        let rules_file = std::iter::repeat_with(|| parsed(&samples::rules(Flavour::Wormholes, &mut dice)))
            .find(|rules_file| {
                rules_file.clauses_for(background).count() <= index % 3
                    && rules_file.table().answer(&[background; 9]) == Answer::state(background)
            })
            .unwrap();
        let setup = samples::setup(
            rules_file,
            &[Size::new(40, 130), Size::new(9, 70)],
            [5, 40, 300][index % 3],
            &mut dice,
        );
        assert_engines_agree(&setup, &varied_options(6), &[13, 1, 20, -7, 16]);
    }
}
