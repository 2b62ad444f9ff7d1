//! Pictures that are turned, and hexagonal cells.

use super::*;
use crate::field::Topology;

/// Checks that each pixel which is well within one cell has the colour of the cell that is picked there.
fn check_picking(run: &Simulation, shot: &Shot) {
    let (picture, mut checked) = (Picture::of(run, shot, &mut renderer()), 0);
    let colours = shot.look.palette.swatches(run.rule());
    for (pixel, colour) in picture.each() {
        let pick = |[x, y]: [f64; 2]| shot.pick([pixel[0] + 0.5 + x, pixel[1] + 0.5 + y]);
        let is_within = [[-1.2, -1.2], [1.2, -1.2], [-1.2, 1.2], [1.2, 1.2]].map(pick) == [pick([0.0; 2]); 4];
        if let Some((_, point)) = pick([0.0; 2]).filter(|_| is_within) {
            let state = run.field().read_at(0, point, Size::new(1, 1)).unwrap().states()[0];
            assert!(
                difference(colour, colours[usize::from(state)].colour) <= 1,
                "{pixel:?} in {:?}",
                shot.camera
            );
            checked += 1;
        }
    }
    assert!(checked > picture.pixels.len() / 6, "{checked}");
}

#[test]
fn a_pixel_shows_the_cell_that_is_picked_at_any_angle_and_on_either_grid() {
    for (rule, rotation) in [("/2/5", 0.6), ("/2/5", std::f64::consts::PI), ("2/2/5H", 0.0), ("2/2/5H", -2.0)]
    {
        let rule = Rule::from_rulestring(rule).unwrap();
        for (topology, tile) in [(Topology::TORUS, true), (Topology::TORUS, false), (Topology::PLANE, false)]
        {
            let setup = Setup { topology, ..generated(&rule, Size::new(11, 9), Start::Soup(0.8), 1) };
            let (run, look) =
                (run_on(Backend::Cpu, &setup, Tuning::default(), 0), Look { tile, ..Look::default() });
            let arrangement =
                Arrangement::new(run.field().sizes(), topology, None).with_look(rule.is_hexagonal(), &look);
            let shot = Shot::fitted(Size::new(200, 150), arrangement, look);
            check_picking(
                &run,
                &Shot { camera: Camera { rotation, scale: 13.3, centre: [5.1, 4.4], ..shot.camera }, ..shot },
            );
        }
    }
}

#[test]
fn a_hexagonal_rules_six_neighbours_are_equally_far() {
    let table = |kind| {
        GollyRule::parse(None, "t", 1, &format!("@TABLE\nn_states:2\nneighborhood:{kind}\nsymmetries:none"))
            .unwrap()
            .into()
    };
    let named = |name| Rule::from_rulestring(name).unwrap();
    assert!(
        [named("B2/S34H"), named("R3,C2,S2-4,B3,NH"), named("R2,C2,S2,B3,N3"), table("hexagonal")]
            .iter()
            .all(|rule: &Rule| rule.is_hexagonal())
    );
    assert!(
        [life(), named("B2/S3V"), named("R3,C2,S2-4,B3,NM"), table("Moore"), pulse()]
            .iter()
            .all(|rule| !rule.is_hexagonal())
    );

    let arrangement = Arrangement::one(0, Size::new(9, 9)).with_look(true, &Look::labelled());
    let camera = Camera::fitted(Size::new(300, 300), &arrangement, None);
    for neighbour in [[0.0, -1.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 0.0], [-1.0, -1.0]] {
        let [x, y] = camera.axes().apply(neighbour);
        assert!((x.hypot(y) / camera.scale - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_quarter_turn_moves_the_pixels_of_cells_and_arrows_and_changes_none() {
    for backend in [Backend::Gpu, Backend::Cpu] {
        let run = run_on(backend, &looks::linked_setup(Size::new(16, 16)), Tuning::default(), 0);
        let mut upright = shot(&run, Size::new(320, 320), [0.0; 2], 20.0);
        upright.look.grid = false;
        let turned = Shot {
            camera: Camera { rotation: std::f64::consts::FRAC_PI_2, ..upright.camera },
            ..upright.clone()
        };
        let [upright, turned] = [upright, turned].map(|shot| Picture::of(&run, &shot, &mut renderer()));
        assert!(upright.each().all(|([x, y], colour)| difference(colour, turned.at([319.0 - y, x])) <= 4));
    }
}
