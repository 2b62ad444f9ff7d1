//! Pictures of B0 rules do not strobe.

use std::ops::ControlFlow;

use super::*;
use crate::colour::TimeLook;
use crate::field::{Cell, Patch, Topology};
use crate::render::Steadier;

const SIZE: Size = Size::new(77, 50);

fn rule(text: &str) -> Rule {
    Rule::from_rulestring(text).unwrap()
}

/// A picture of each of these steps.
fn frames(
    renderer: &mut Renderer,
    mut run: Simulation,
    look: &Look,
    scale: f64,
    steps: std::ops::Range<u64>,
) -> Vec<Picture> {
    let go_on = &mut |_| ControlFlow::Continue(());
    renderer.forget_ages();
    let frame = |step| {
        renderer.seek(&mut run, step, look, go_on).unwrap();
        let viewport = Size::new((77.0 * scale) as u32, (50.0 * scale) as u32);
        let arrangement = Arrangement::new(&[SIZE], run.field().topology(), Some(0));
        let shot = Shot { arrangement, look: look.clone(), ..shot(&run, viewport, [0.0; 2], scale) };
        renderer.catch_up(&mut run, &shot, go_on).unwrap();
        Picture::of(&run, &shot, renderer)
    };
    steps.map(frame).collect()
}

/// The largest change of the mean light from one frame to the next.
fn flash(frames: &[Picture]) -> f32 {
    let mean = |frame: &Picture| {
        frame.pixels.iter().flat_map(|&pixel| to_light(pixel)).sum::<f32>() / (3 * frame.pixels.len()) as f32
    };
    frames.windows(2).map(|pair| (mean(&pair[0]) - mean(&pair[1])).abs()).fold(0.0, f32::max)
}

#[test]
fn no_family_strobes_under_any_look_unless_it_is_to_blink() {
    let mut renderer = renderer();
    let map = format!("MAPg{}", "A".repeat(85));
    let rulestrings = ["B03/S23", "B02a/S", &map, "B0/SHistory", "R2,C2,S,B0-1,NM", "/0/3", "R2,C5,S,B0,NN"];
    for rule in rulestrings.map(rule).into_iter().chain([rules_file("x:a\na:x")]) {
        let setup = generated(&rule, SIZE, Start::One, 1);
        for time in TimeLook::ALL.iter().copied() {
            let mut flash_with = |blink| {
                let look = Look { time, blink, span: Some(2), ..Look::default() };
                flash(&frames(
                    &mut renderer,
                    run_on(Backend::Cpu, &setup, Tuning::default(), 0),
                    &look,
                    1.0,
                    3..10,
                ))
            };
            let [steady, blinking] = [false, true].map(&mut flash_with);
            assert!(steady < 0.03 && blinking > 0.1, "{} with {time:?}: {steady}, {blinking}", rule.name());
        }
    }
}

#[test]
fn the_picture_is_that_of_the_complement_on_every_back_end_and_at_every_scale() {
    let mut renderer = renderer();
    // Under these rules a field only goes round with empty space, so its picture must stand still.
    for rule in ["B012345678/S", "/012345678/3"].map(rule) {
        let setup = generated(&rule, SIZE, Start::Sparks(9), 1);
        for backend in [Backend::Reference, Backend::Cpu, Backend::Gpu] {
            for (time, scale) in [(TimeLook::Plain, 6.0), (TimeLook::Plain, 0.25), (TimeLook::Trails, 0.25)] {
                let look = Look { time, ..Look::default() };
                let frames = frames(&mut renderer, run_on(backend, &setup, SPLIT, 0), &look, scale, 0..9);
                let off = frames.iter().map(|frame| frame.furthest_from(&frames[0])).max().unwrap();
                assert!(off <= 1, "{} on {backend:?}, {time:?} at {scale}, is {off} off", rule.name());
                assert!(frames[0].pixels.iter().any(|&pixel| pixel != frames[0].pixels[0]));
            }
        }
    }
}

#[test]
fn a_field_that_is_steady_by_itself_stays_so_whichever_cells_it_holds() {
    let mut renderer = renderer();
    for topology in [Topology::TORUS, Topology::DEAD] {
        let setup = Setup { topology, ..generated(&rule("B0/S01234567"), SIZE, Start::Soup(0.3), 1) };
        let run = run_on(Backend::Cpu, &setup, Tuning::default(), 0);
        assert!(flash(&frames(&mut renderer, run, &Look::default(), 1.0, 2..7)) < 0.01, "{topology:?}");
    }
}

#[test]
fn domains_of_equal_size_do_not_flash_in_turn() {
    let mut cells = Patch::filled(SIZE, 0);
    (0..SIZE.width).for_each(|x| (0..SIZE.height / 2).for_each(|y| cells.set(x, y, Cell::new(1))));
    let run = run_on(Backend::Cpu, &Setup::new(rule("B01234/S0123"), cells.into()), Tuning::default(), 0);
    let frames = frames(&mut renderer(), run, &Look::default(), 1.0, 0..4);
    assert!(frames.iter().all(|frame| *frame == frames[0]));
}

#[test]
fn one_row_under_an_odd_wolfram_rule_is_steady() {
    let setup = generated(&rule("W1"), Size::new(32, 1), Start::One, 1);
    let (mut run, mut steadier) = (run_on(Backend::Cpu, &setup, Tuning::default(), 0), Steadier::default());
    for step in 0..4 {
        run.travel_to(step, &mut |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(steadier.field(&run).unwrap().is_some(), step % 2 == 1);
    }
}
