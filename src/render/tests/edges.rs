//! Worlds that are not tori: open planes, tubes, and those with sides.

use super::*;
use crate::field::{Cell, CellRun, Patch, Seam, Topology};
use crate::render::View;
use crate::simulation::Edit;

const DENSE: [Backend; 3] = [Backend::Reference, Backend::Cpu, Backend::Gpu];
const ALL: [Backend; 4] = [Backend::Reference, Backend::Cpu, Backend::Gpu, Backend::Hash];

fn looking_at(run: &Simulation, viewport: Size, corner: [i64; 2], scale: f64) -> Shot {
    let arrangement = Arrangement::new(run.field().sizes(), run.field().topology(), None);
    let view = View::at(corner, [viewport.width, viewport.height].map(|side| f64::from(side) / scale));
    let camera = Camera::showing(viewport, &arrangement, view).anchored(&arrangement);
    Shot { camera, ..Shot::fitted(viewport, arrangement, Look { grid: false, ..Look::labelled() }) }
}

fn block(x: i64, y: i64) -> Edit {
    Edit::Paint { world: 0, runs: [y, y + 1].map(|y| CellRun { x, y, length: 2, cell: Cell::new(1) }).into() }
}

#[test]
fn pages_are_drawn_as_their_cells_are_at_every_scale() {
    let setup =
        Setup { topology: Topology::PLANE, ..generated(&life(), Size::new(700, 600), Start::Soup(0.4), 1) };
    let tuning = Tuning { page_size: Some(Size::new(96, 64)), ..Tuning::default() };
    let [mut paged, mut rectangle] =
        [Backend::Cpu, Backend::Gpu].map(|backend| run_on(backend, &setup, tuning, 0));
    let mut renderers = [renderer(), renderer()];
    for (scale, corner) in
        [(5.0, [330, 280]), (1.0, [-400, -90]), (0.25, [-400, -400]), (1.0 / 64.0, [-3000, -2000])]
    {
        let shot = looking_at(&paged, Size::new(200, 150), corner, scale);
        for _ in 0..3 {
            paged.advance(7).and(rectangle.advance(7)).unwrap();
            let wanted = Picture::of(&rectangle, &shot, &mut renderers[0]);
            let off = Picture::of(&paged, &shot, &mut renderers[1]).furthest_from(&wanted);
            assert!(off <= 2, "at scale {scale} it is {off} off");
        }
    }
    assert!(paged.planes().is_some_and(|planes| planes.pages.is_some()));
}

#[test]
fn a_growing_plane_shows_its_cells_where_they_are_on_every_back_end() {
    let setup =
        Setup { topology: Topology::PLANE, ..generated(&life(), Size::new(48, 48), Start::Soup(0.4), 1) };
    let (viewport, corner) = (Size::new(320, 200), [-256, -128]);
    let colours = [0, 1].map(|state| Look::labelled().palette.colour(&life(), state));
    let mut from_afar = Vec::new();
    for backend in ALL {
        let (mut run, mut renderer) = (run_on(backend, &setup, Tuning::default(), 0), renderer());
        let shot = looking_at(&run, viewport, corner, 1.0);
        for round in 0..3 {
            run.advance(20).unwrap();
            run.edit(block(-120 * round, -50 * round)).unwrap();
            let cells = run.field().read_at(0, Point::new(corner[0], corner[1]), viewport).unwrap();
            let wanted: Vec<_> = cells.states().iter().map(|&state| colours[usize::from(state)]).collect();
            assert!(Picture::of(&run, &shot, &mut renderer).pixels == wanted, "{backend:?} in round {round}");
        }
        from_afar.push(Picture::of(&run, &looking_at(&run, viewport, corner, 1.0 / 16.0), &mut renderer));
    }
    // HashLife's blocks follow its tree and not the planes, so it puts the same light in slightly other pixels.
    let tree = from_afar.pop().unwrap();
    assert!(from_afar.iter().all(|picture| picture.furthest_from(&from_afar[0]) <= 2));
    let lit = |picture: &Picture| -> Vec<Position> {
        picture.each().filter(|&(_, colour)| colour != colours[0]).map(|(pixel, _)| pixel).collect()
    };
    let is_near = |pixel: &Position, others: &[Position]| {
        others.iter().any(|other| (0..2).all(|axis| (pixel[axis] - other[axis]).abs() <= 2.0))
    };
    let (dense, tree) = (lit(&from_afar[0]), lit(&tree));
    assert!(
        dense.len() > 4
            && dense.iter().all(|pixel| is_near(pixel, &tree))
            && tree.iter().all(|pixel| is_near(pixel, &dense))
    );
}

#[test]
fn a_few_cells_on_the_plane_show_at_any_zoom() {
    let setup =
        Setup { topology: Topology::PLANE, ..Setup::new(life(), Patch::filled(Size::new(2, 2), 1).into()) };
    let (ground, mut renderer) = (Look::labelled().palette.colour(&life(), 0), renderer());
    for backend in ALL {
        let run = run_on(backend, &setup, Tuning::default(), 0);
        for level in [3, 9, 20, 41, 56] {
            let shot = looking_at(&run, Size::new(32, 32), [-16 << level; 2], 0.5f64.powi(level));
            let picture = Picture::of(&run, &shot, &mut renderer);
            let lit: Vec<_> = picture.each().filter(|&(_, colour)| difference(colour, ground) > 20).collect();
            let is_near = |&([x, y], _): &(Position, Rgb)| (x - 16.0).abs().max((y - 16.0).abs()) <= 1.0;
            assert!(!lit.is_empty() && lit.iter().all(is_near), "{backend:?} at level {level}: {lit:?}");
        }
    }
}

#[test]
fn cells_far_out_on_the_plane_are_drawn_and_picked_exactly() {
    let setup =
        Setup { topology: Topology::PLANE, ..Setup::new(life(), Patch::filled(Size::new(2, 2), 1).into()) };
    let (mut run, [x, y]) =
        (run_on(Backend::Hash, &setup, Tuning::default(), 0), [(1 << 60) + 3, -(1 << 59) - 5]);
    run.edit(block(x, y)).unwrap();
    let (live, mut renderer) = (Look::labelled().palette.colour(&life(), 1), renderer());
    for scale in [1.0, 8.0] {
        let shot = looking_at(&run, Size::new(64, 48), [x - 3, y - 2], scale);
        for (pixel, colour) in Picture::of(&run, &shot, &mut renderer).each() {
            let (_, cell) = shot.pick(pixel.map(|at| at + 0.5)).unwrap();
            assert_eq!([cell.x - x + 3, cell.y - y + 2], pixel.map(|at| (at / scale) as i64));
            assert_eq!(
                colour == live,
                (x..x + 2).contains(&cell.x) && (y..y + 2).contains(&cell.y),
                "{pixel:?}"
            );
        }
    }
}

#[test]
fn a_world_is_shown_once_with_its_sides_unless_it_is_a_tiled_torus() {
    let (size, palette) = (Size::new(40, 40), Look::labelled().palette);
    let tube = Topology::Opposite { top_bottom: Seam::WRAP, left_right: Seam::Open };
    let (live, ground, backdrop) =
        (palette.colour(&life(), 1), palette.colour(&life(), 0), palette.backdrop());
    let klein =
        Topology::Opposite { top_bottom: Seam::Joined { twisted: true, shift: 0 }, left_right: Seam::WRAP };
    let bounded = [Topology::DEAD, klein, Topology::Sphere].map(|topology| (topology, backdrop, backdrop));
    let others =
        [(Topology::TORUS, live, live), (Topology::TORUS, backdrop, backdrop), (tube, ground, backdrop)];
    for (index, (topology, left, above)) in others.into_iter().chain(bounded).enumerate() {
        let setup = Setup { topology, ..Setup::new(life(), Patch::filled(size, 1).into()) };
        for backend in DENSE {
            let run = run_on(backend, &setup, Tuning::default(), 0);
            let mut shot =
                looking_at(&run, Size::new(160, 160), [if topology == tube { -40 } else { -20 }, -20], 2.0);
            shot.arrangement = shot.arrangement.tiled(index != 1);
            let picture = Picture::of(&run, &shot, &mut renderer());
            let seen =
                [[40.0, 40.0], [119.0, 119.0], [10.0, 80.0], [80.0, 10.0]].map(|pixel| picture.at(pixel));
            assert_eq!(seen, [live, live, left, above], "{topology:?} on {backend:?}");
            assert_eq!(shot.pick([80.0, 10.0]).is_some(), index == 0);
            let has_a_side = (28..40).any(|y| difference(picture.at([50.0, y.into()]), above) > 40);
            assert_eq!(has_a_side, index > 0);
        }
    }
}
