//! Pixels are the true averages of their cells.

use super::*;
use crate::colour::space::from_light;
use crate::field::Patch;
use crate::format::save::save;

/// Fields of 1, 2, 4 and 9 planes. The last has wells.
pub(super) fn varied_setups(size: Size) -> [Setup; 4] {
    let nova = Rule::new(Pulse { nova: Some(0), ..Pulse::default() }.with_spin(0.3).unwrap());
    [
        generated(&life(), size, Start::Soup(0.4), 1),
        generated(&rules_file("!colour b #ff8800\na:b\nb:A'\nA':a"), size, Start::Soup(0.5), 1),
        generated(&pulse(), size, Start::Sparks(size.cells() / 300), 4),
        generated(&nova, size, Start::Soup(0.97), 64),
    ]
}

#[test]
fn one_pixel_per_cell_is_the_png_made_with_no_adapter() {
    let (folder, size) = (tempfile::tempdir().unwrap(), Size::new(333, 257));
    let (drawn, plain) = (folder.path().join("drawn.png"), folder.path().join("plain.png"));
    for setup in varied_setups(size) {
        let (mut run, mut renderer) = (run(&setup, SPLIT, 8), renderer());
        for _ in 0..2 {
            run.advance(1).unwrap();
            renderer.save_png(&run, &shot(&run, size, [0.0; 2], 1.0), &drawn).unwrap();
            save(&plain, run.run_state().unwrap(), 0, None).unwrap();
            let pixels = |path| image::open(path).unwrap().into_rgb8();
            assert!(pixels(&drawn) == pixels(&plain), "{} at step {}", setup.rule.name(), run.step());
        }
    }
}

#[test]
fn zoomed_out_pixels_are_true_averages_across_buffers_and_wrapped_edges() {
    for setup in varied_setups(Size::new(1152, 640)) {
        let (run, mut renderer) =
            (run(&setup, Tuning { buffer_words: Some(1 << 14), ..SPLIT }, 11), renderer());
        assert!(run.planes().unwrap().layout.buffers.len() > 1);
        let truth = Truth::of(&run, 0);
        for cells in [2, 4, 8, 16, 64] {
            let viewport = Size::new(640 / cells, 512 / cells);
            let shot = shot(&run, viewport, [-256.0, -128.0], 1.0 / f64::from(cells));
            for (pixel, colour) in Picture::of(&run, &shot, &mut renderer).each() {
                let wanted = from_light(truth.under(shot.camera, pixel));
                assert!(
                    difference(colour, wanted) <= 1,
                    "{cells} cells at {pixel:?}: {colour:?}, not {wanted:?}"
                );
            }
        }
    }
}

#[test]
fn blocks_at_an_odd_edge_average_only_their_own_cells() {
    let size = Size::new(203, 77);
    let run = run(&Setup::new(life(), Patch::filled(size, 1).into()), Tuning::default(), 0);
    let (live, mut renderer) = (from_light(Truth::of(&run, 0).lights[0]), renderer());
    for cells in [1.7, 2.0, 5.0, 8.0, 37.0, 1000.0] {
        let picture =
            Picture::of(&run, &shot(&run, Size::new(40, 30), [180.0, 60.0], 1.0 / cells), &mut renderer);
        assert!(
            picture.pixels.iter().all(|&colour| difference(colour, live) <= 1),
            "{cells} cells per pixel"
        );
    }
}

/// Between powers of two, a block that a pixel's edge cuts counts as evenly coloured. So a pixel may stray a
/// little, but no light is lost or moved.
#[test]
fn scales_between_powers_of_two_keep_close_to_true_averages() {
    let run = run(&generated(&pulse(), Size::new(1001, 747), Start::Sparks(150), 4), Tuning::default(), 151);
    let (truth, mut renderer) = (Truth::of(&run, 0), renderer());
    for (cells, allowed) in
        [(0.37, 0.002), (0.66, 0.002), (5.3, 0.012), (7.9, 0.012), (11.5, 0.012), (23.0, 0.012)]
    {
        let mut shot = shot(&run, Size::new(64, 48), [990.3, 731.8], 1.0 / cells);
        shot.look.grid = false;
        let picture = Picture::of(&run, &shot, &mut renderer);
        let errors: Vec<f32> = picture
            .each()
            .map(|(pixel, colour)| to_light(colour)[1] - truth.under(shot.camera, pixel)[1])
            .collect();
        let mean = |part: fn(f32) -> f32| errors.iter().copied().map(part).sum::<f32>() / errors.len() as f32;
        assert!(mean(f32::abs) < allowed, "{cells} cells per pixel: off by {}", mean(f32::abs));
        assert!(
            mean(|error| error).abs() < 0.002,
            "{cells} cells per pixel: biased by {}",
            mean(|error| error)
        );
    }
}

#[test]
fn stripes_one_cell_wide_make_no_moire() {
    let size = Size::new(250, 246);
    let mut renderer = renderer();
    for [across, down] in [[1, 0], [0, 1], [1, 1]] {
        let state =
            |index: u32| 128 + 64 * ((across * (index % size.width) + down * (index / size.width)) % 2) as u8;
        let stripes = Patch::from_states(size, (0..size.cells() as u32).map(state).collect());
        let run = run(&Setup::new(pulse(), stripes.into()), Tuning::default(), 0);
        let even = from_light(Truth::of(&run, 0).mean([0.0; 2], [2.0; 2]));
        for cells in [1.001, 1.1, 1.5, 1.9, 2.0, 2.5, 3.0, 3.99, 5.0, 7.3, 9.0, 15.2, 33.0] {
            let picture =
                Picture::of(&run, &shot(&run, Size::new(90, 70), [201.4, 217.7], 1.0 / cells), &mut renderer);
            let furthest = picture.pixels.iter().map(|&colour| difference(colour, even)).max();
            assert!(furthest <= Some(1), "{cells} cells per pixel: a pixel is {furthest:?} off");
        }
    }
}

#[test]
fn a_thousand_worlds_each_show_their_own_cells() {
    let world = |index: u32| {
        let size = Size::new(24 + index * 7 % 41, 24 + index * 5 % 23);
        World::from(Patch::filled(size, (index % 25) as u8))
    };
    let setup = Setup {
        worlds: (0..1000).map(world).collect(),
        ..Setup::new(rules_file("!background z\na:a"), world(0))
    };
    let (run, mut renderer) =
        (run(&setup, Tuning { buffer_words: Some(1 << 16), ..Tuning::default() }, 1), renderer());
    for viewport in [Size::new(2400, 1500), Size::new(900, 600), Size::new(200, 150)] {
        let shot = Shot::fitted(
            viewport,
            Arrangement::all(run.field().sizes()),
            Look { exposure: 0.0, ..Look::labelled() },
        );
        let picture = Picture::of(&run, &shot, &mut renderer);
        assert_eq!(shot.worlds_in_sight().count(), 1000);
        for (world, area) in shot.worlds_in_sight() {
            let wanted = shot.look.palette.colour(run.rule(), (world % 25) as u8);
            assert!(difference(picture.at(area.centre()), wanted) <= 1, "world {world} in {viewport}");
        }
        assert_eq!(picture.at([0.0; 2]), shot.look.palette.backdrop());
    }
}

#[test]
fn the_longest_and_thinnest_worlds_are_drawn() {
    for size in [Size::new(Size::MAX_SIDE, 2), Size::new(2, 1 << 17), Size::new(1, 1)] {
        let (run, mut renderer) =
            (run(&generated(&life(), size, Start::Soup(0.5), 1), Tuning::default(), 0), renderer());
        let truth = Truth::of(&run, 0);
        for scale in [3.0, 0.5, 1.0 / 64.0] {
            let shot = shot(&run, Size::new(16, 16), [-128.0; 2], scale);
            for (pixel, colour) in Picture::of(&run, &shot, &mut renderer).each() {
                assert!(
                    difference(colour, from_light(truth.under(shot.camera, pixel))) <= 1,
                    "{size} at {scale}"
                );
            }
        }
    }
}
