//! What each choice of look does to the picture.

use super::*;
use crate::field::{Cell, Link, Patch, Place, Vector};
use crate::render::Orbit;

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
    let shots = [steady.clone(), Shot { look: Look { blink: true, ..steady.look.clone() }, ..steady }];
    let before = shots.each_ref().map(|shot| Picture::of(&run, shot, &mut renderer));
    run.advance(1).unwrap();
    let after = shots.each_ref().map(|shot| Picture::of(&run, shot, &mut renderer));
    assert!(before[0] == after[0] && before[0] == before[1]);
    assert!(before[1].pixels.iter().zip(&after[1].pixels).all(|(before, after)| before != after));
}

#[test]
fn each_decoration_is_drawn_where_it_belongs_and_only_when_asked() {
    let (run, mut renderer) = (run(&linked_setup(Size::new(16, 16)), Tuning::default(), 0), renderer());
    let bare = Look { grid: false, letters: false, links: false, ..Look::labelled() };
    let mut draw = |look| {
        Picture::of(&run, &Shot { look, ..shot(&run, Size::new(640, 640), [0.0; 2], 40.0) }, &mut renderer)
    };
    let plain = draw(bare.clone());
    let changed = |picture: &Picture, cell: Position| {
        let pixel = cell.map(|at| at * 40.0);
        picture.at(pixel) != plain.at(pixel)
    };
    let colours_in = |picture: &Picture, cell: Position| {
        let inside = picture.each().filter(|(pixel, _)| pixel.map(|at| (at / 40.0).floor()) == cell);
        inside.map(|(_, colour)| colour).collect::<std::collections::BTreeSet<_>>()
    };
    let stripes = bare.palette.swatches(run.rule())[53].stripes.unwrap();
    assert!(stripes.iter().all(|stripe| colours_in(&plain, [0.0; 2]).contains(stripe)));
    assert_eq!(colours_in(&plain, [2.0, 1.0]), [bare.palette.colour(run.rule(), CAPITAL_L)].into());

    let grid = draw(Look { grid: true, ..bare.clone() });
    assert!(changed(&grid, [4.99, 6.5]) && changed(&grid, [4.5, 6.99]) && !changed(&grid, [4.5, 6.5]));

    let letters = draw(Look { letters: true, ..bare.clone() });
    assert!(colours_in(&letters, [2.0, 1.0]).len() > 1 && colours_in(&letters, [3.0, 1.0]).len() == 1);

    let links = draw(Look { links: true, ..bare.clone() });
    let [shaft, first_leg, second_leg, thread] = [[2.5, 3.5], [7.0, 3.5], [7.0, 9.5], [8.5, 6.5]];
    assert!([shaft, first_leg, second_leg, thread].iter().all(|&point| changed(&links, point)));
    assert!(!changed(&links, [2.5, 7.0]) && !changed(&links, [4.5, 9.5]));
    let ring = bare.palette.pair(0);
    assert!(
        [[9.3, 3.5], [9.3, 9.5]].iter().all(|cell| difference(links.at(cell.map(|at| at * 40.0)), ring) <= 1)
    );

    let counter = draw(Look { counter: true, ..bare.clone() });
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
    renderer.draw(&run, &shot, &view, format).unwrap();

    let pixels = gpu
        .pixels_of(&view)
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&[blue, green, red, _]| [red, green, blue])
        .collect();
    assert!(Picture { size, pixels }.furthest_from(&Picture::of(&run, &shot, &mut renderer)) <= 1);
}

#[test]
fn a_crowd_of_links_leaves_the_field_to_be_seen() {
    let (rule, size) = (rules_file("!links L\n!colour L #402000\nL:L"), Size::new(60, 40));
    let mut cells = Patch::filled(size, rule.background());
    for (x, y) in (0..60).flat_map(|x| (0..40).map(move |y| (x, y))) {
        cells.set(x, y, Cell::linked(CAPITAL_L, Link::direct(size.reduce(30 - i64::from(x), -i64::from(y)))));
    }
    let setup = Setup::new(rule, cells.into());
    let [device, host] = [Backend::Gpu, Backend::Cpu].map(|backend| {
        let run = run_on(backend, &setup, Tuning::default(), 0);
        let shot = Shot { look: Look::default(), ..shot(&run, Size::new(720, 480), [0.0; 2], 12.0) };
        Picture::in_strips(&run, &shot, &mut renderer(), if backend == Backend::Gpu { 100 } else { 480 })
    });
    let bright =
        device.pixels.iter().filter(|colour| colour[2] > 100).count() as f64 / device.pixels.len() as f64;
    assert!((0.02..0.2).contains(&bright), "{bright}");
    assert!(device.furthest_from(&host) <= 4);
    // This cell is far from its target, and still shows the way there.
    assert!(device.at([30.5 * 12.0, 17.4 * 12.0])[2] > 60);
}

#[test]
fn icons_show_on_close_cells_in_the_states_colours() {
    let rows = "\"A......\"\n".repeat(7) + &"\"......A\"\n".repeat(7);
    let text = format!(
        "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n@COLORS\n0 255 255 255\n1 0 0 0\n2 200 0 0\n\
         @ICONS\nXPM\n\"7 14 2 1\"\n\". c #000000\"\n\"A c #FFFFFF\"\n{rows}"
    );
    let rule = Rule::from(GollyRule::parse(None, "t.rule", 1, &text).unwrap());
    let run = run(
        &Setup::new(rule, Patch::from_states(Size::new(3, 1), vec![1, 2, 0]).into()),
        Tuning::default(),
        0,
    );
    let sides = |scale: f64, icons| {
        let shot = shot(&run, Size::new(3 * scale as u32, scale as u32), [0.0; 2], scale);
        let picture =
            Picture::of(&run, &Shot { look: Look { icons, ..Look::default() }, ..shot }, &mut renderer());
        [0.05, 0.95, 1.05, 1.95, 2.05].map(|x| picture.at([x * scale, scale / 2.0]))
    };
    let [black, red, white] = [[0; 3], [200, 0, 0], [255; 3]];
    assert_eq!(sides(28.0, true), [black, white, white, red, white]);
    assert_eq!([sides(28.0, false), sides(4.0, true)], [[black, black, red, red, white]; 2]);
}

#[test]
fn exposure_shows_a_lone_cell_from_afar_and_glow_lights_only_its_surroundings() {
    let run = run(&generated(&life(), Size::new(1024, 1024), Start::One, 1), Tuning::default(), 0);
    let ground = Look::labelled().palette.colour(&life(), 0);
    let draw = |corner, scale, look| {
        Picture::of(&run, &Shot { look, ..shot(&run, Size::new(64, 64), corner, scale) }, &mut renderer())
    };
    let contrast = |exposure| {
        let picture = draw([0.0; 2], 1.0 / 16.0, Look { exposure, ..Look::default() });
        assert_eq!(picture.pixels.iter().filter(|&&colour| colour != ground).count(), 1);
        difference(picture.at([32.0; 2]), ground)
    };
    assert!(contrast(0.0) < 10 && contrast(3.0) > 80 && contrast(8.0) > contrast(3.0));

    let glowing = draw([504.0; 2], 4.0, Look { glow: 1.0, ..Look::default() });
    let [near, far] = [[37.0, 33.0], [3.0, 3.0]].map(|pixel| difference(glowing.at(pixel), ground));
    assert!(near > 20 && far == 0, "{near} and {far}");
}
