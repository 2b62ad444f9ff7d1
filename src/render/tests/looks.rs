//! What each choice of look does to the picture.

use super::*;
use crate::colour::Palette;
use crate::colour::space::from_light;
use crate::field::{Cell, Link, Patch, Place, Vector};
use crate::render::Orbit;
use crate::rule::pulse::State;

const CAPITAL_L: u8 = 26 + 11;
const CAPITAL_W: u8 = 26 + 22;

/// Links of one vector in column 2, one of two vectors at (5, 3) through a wormhole, and a primed `b` at (0, 0).
pub(super) fn linked_setup(size: Size) -> Setup {
    let rule = rules_file("!links L\n!wormhole W w\nb':b'");
    let mut cells = Patch::filled(size, rule.background());
    for y in (1..size.height).step_by(9) {
        cells.set(2, y, Cell::linked(CAPITAL_L, Link::direct(Vector::new(0, 4))));
    }
    cells.set(0, 0, Cell::new(53));
    cells.set(
        5,
        3,
        Cell::linked(CAPITAL_L, Link { first: Vector::new(3, 0), second: Some(Vector::new(-3, 0)) }),
    );
    let ends = [Place::new(0, 8, 3), Place::new(0, 8, 9)];
    ends.iter().for_each(|end| cells.set(end.x, end.y, Cell::new(CAPITAL_W)));
    let mut setup = Setup::new(rule, cells.into());
    setup.wormholes.join(ends[0], ends[1]);
    setup
}

#[test]
fn the_steady_picture_stands_still_and_the_true_one_blinks() {
    let size = Size::new(64, 64);
    let (mut run, mut renderer) =
        (run(&generated(&pulse(), size, Start::Soup(0.5), 2), Tuning::default(), 60), renderer());
    let steady = shot(&run, size, [0.0; 2], 1.0);
    let shots = [steady.clone(), Shot { look: Look { blink: true, ..steady.look }, ..steady }];
    let before = shots.each_ref().map(|shot| Picture::of(&run, shot, &mut renderer));
    run.advance(1).unwrap();
    let after = shots.each_ref().map(|shot| Picture::of(&run, shot, &mut renderer));
    assert!(before[0] == after[0] && before[0] == before[1]);
    assert!(before[1].pixels.iter().zip(&after[1].pixels).all(|(before, after)| before != after));
}

#[test]
fn each_decoration_is_drawn_where_it_belongs_and_only_when_asked() {
    let (run, mut renderer) = (run(&linked_setup(Size::new(16, 16)), Tuning::default(), 0), renderer());
    let bare = Look { grid: false, letters: false, links: false, ..Look::default() };
    let mut draw = |look| {
        Picture::of(&run, &Shot { look, ..shot(&run, Size::new(640, 640), [0.0; 2], 40.0) }, &mut renderer)
    };
    let plain = draw(bare);
    let changed = |picture: &Picture, cell: Position| {
        let pixel = cell.map(|at| at * 40.0);
        picture.at(pixel) != plain.at(pixel)
    };
    let colours_in = |picture: &Picture, cell: Position| {
        let inside = picture.each().filter(|(pixel, _)| pixel.map(|at| (at / 40.0).floor()) == cell);
        inside.map(|(_, colour)| colour).collect::<std::collections::BTreeSet<_>>()
    };
    let stripes = bare.palette.stripes(run.rule(), 53).unwrap();
    assert!(stripes.iter().all(|stripe| colours_in(&plain, [0.0; 2]).contains(stripe)));
    assert_eq!(colours_in(&plain, [2.0, 1.0]), [bare.palette.colour(run.rule(), CAPITAL_L)].into());

    let grid = draw(Look { grid: true, ..bare });
    assert!(changed(&grid, [4.99, 6.5]) && changed(&grid, [4.5, 6.99]) && !changed(&grid, [4.5, 6.5]));

    let letters = draw(Look { letters: true, ..bare });
    assert!(colours_in(&letters, [2.0, 1.0]).len() > 1 && colours_in(&letters, [3.0, 1.0]).len() == 1);

    let links = draw(Look { links: true, ..bare });
    let [shaft, first_leg, second_leg, thread] = [[2.5, 3.5], [7.0, 3.5], [7.0, 9.5], [8.5, 6.5]];
    assert!([shaft, first_leg, second_leg, thread].iter().all(|&point| changed(&links, point)));
    assert!(!changed(&links, [2.5, 7.0]) && !changed(&links, [4.5, 9.5]));
    let ring = bare.palette.pair(0);
    assert!(
        [[9.3, 3.5], [9.3, 9.5]].iter().all(|cell| difference(links.at(cell.map(|at| at * 40.0)), ring) <= 1)
    );

    let counter = draw(Look { counter: true, ..bare });
    assert!(
        counter
            .each()
            .filter(|&(pixel, colour)| plain.at(pixel) != colour)
            .all(|([x, y], _)| x < 200.0 && y > 580.0)
    );
    assert!(counter != plain);
}

#[test]
fn the_torus_shows_the_cell_that_is_picked() {
    let rule = rules_file("!colour a #ff0000\n!colour b #00ff00\n!colour c #0000ff\na:a");
    for size in [Size::new(96, 48), Size::new(48, 96)] {
        let state_at = |x: u32, y: u32| ((x / 16 + y / 16) % 3) as u8;
        let states = (0..size.cells() as u32).map(|index| state_at(index % size.width, index / size.width));
        let run = run(
            &Setup::new(rule.clone(), Patch::from_states(size, states.collect()).into()),
            Tuning::default(),
            0,
        );
        let mut shot = shot(&run, Size::new(400, 300), [7.0, 3.0], 5.0);
        shot.look = Look { torus: true, grid: false, letters: false, ..shot.look };
        shot.orbit = Orbit { turn: 1.0, tilt: 0.9, zoom: 1.0 };
        let (mut checked, mut right) = (0, 0);
        for (pixel, colour) in Picture::of(&run, &shot, &mut renderer()).each().step_by(7) {
            if let Some((_, Point { x, y })) = shot.pick(pixel.map(|at| at + 0.5)) {
                checked += 1;
                right += usize::from(
                    colour[usize::from(state_at(x as u32, y as u32))] == colour.into_iter().max().unwrap(),
                );
            }
        }
        assert!(checked > 4000 && right * 100 > checked * 97, "{right} of {checked} in {size}");
    }
}

#[test]
fn an_srgb_target_holds_the_same_picture() {
    let (gpu, size) = (Gpu::for_tests(), Size::new(64, 40));
    let (run, mut renderer) =
        (run(&generated(&pulse(), size, Start::Soup(0.2), 4), Tuning::default(), 3), renderer());
    let (shot, format) = (shot(&run, size, [0.3; 2], 0.7), wgpu::TextureFormat::Bgra8UnormSrgb);
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let view = gpu.texture("a window", size, 1, format, usage).unwrap();
    renderer.renderer.draw(&Scene::of(&run), &shot, &view, format).unwrap();

    let (buffer, mut encoder) = (gpu.storage("pixels", size.cells()).unwrap(), gpu.encoder());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
    let texture = view.texture();
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    let words = gpu.read(encoder, &[(&buffer, 0..size.cells() as u32)]).unwrap();
    let pixels =
        words.iter().map(|word| word.to_le_bytes()).map(|[blue, green, red, _]| [red, green, blue]).collect();
    assert!(Picture { size, pixels }.furthest_from(&Picture::of(&run, &shot, &mut renderer)) <= 1);
}

#[test]
fn the_default_palette_tells_all_pulse_states_apart() {
    let colours: std::collections::BTreeSet<_> =
        (0..=255).map(|state| Palette::default().colour(&pulse(), state)).collect();
    assert_eq!(colours.len(), 256);
}

#[test]
fn capitals_are_lighter_in_every_palette() {
    let rule = rules_file("!background z'\na:b");
    let brightness = |colour: Rgb| to_light(colour).iter().sum::<f32>();
    for (palette, letter) in
        Palette::ALL.into_iter().flat_map(|palette| (0..26).map(move |letter| (palette, letter)))
    {
        assert!(
            brightness(palette.colour(&rule, letter + 26)) > 1.5 * brightness(palette.colour(&rule, letter))
        );
    }
}

#[test]
fn the_first_colour_blind_colours_differ_without_red_or_green_cones() {
    // Such eyes see one mix of red and green, and blue.
    for red_share in [0.11, 0.29] {
        let seen = |colour: u8| {
            let lit = State::Pulser { lit: true, colour }.number();
            let [red, green, blue] = to_light(Palette::ColourBlind.colour(&pulse(), lit));
            let yellow = red_share * red + (1.0 - red_share) * green;
            from_light([yellow, yellow, blue])
        };
        for (one, other) in (0..6).flat_map(|one| (0..one).map(move |other| (one, other))) {
            assert!(difference(seen(one), seen(other)) > 40, "{one} and {other}");
        }
    }
}
