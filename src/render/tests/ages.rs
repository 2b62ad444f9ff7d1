//! The looks that show time, against a plain model that remembers every cell at every step.

use std::ops::ControlFlow;

use super::*;
use crate::colour::TimeLook;
use crate::colour::ageing::Ageing;
use crate::colour::shades::shade;
use crate::colour::space::from_light;
use crate::field::{Cell, Patch, Place, Topology};
use crate::format::load::load;
use crate::render::View;
use crate::rule::pulse::State;
use crate::settings::Settings;
use crate::simulation::Edit;

const SPAN: u32 = 12;
const TIMED: [TimeLook; 2] = [TimeLook::Age, TimeLook::Trails];

/// A rectangle of one world at each step from 0, as the reference engine has it. A world that does not exist yet is empty.
struct Past {
    rule: Rule,
    corner: Point,
    size: Size,
    steps: Vec<Patch>,
}

impl Past {
    /// `prepare` may lay edits on the timeline.
    fn of(
        setup: &Setup,
        world: u32,
        (corner, size): (Point, Size),
        last: u64,
        prepare: fn(&mut Simulation),
    ) -> Self {
        let mut run = run_on(Backend::Reference, setup, Tuning::default(), 0);
        prepare(&mut run);
        let read = |step| {
            run.travel_to(step, &mut go_on).unwrap();
            let exists = (world as usize) < run.field().sizes().len();
            if exists {
                run.field().read_at(world, corner, size).unwrap()
            } else {
                Patch::filled(size, setup.rule.background())
            }
        };
        Self { rule: setup.rule.clone(), corner, size, steps: (0..=last).map(read).collect() }
    }

    /// The colour of each cell at a step, found by looking back until it was something else.
    fn colours(&self, step: usize, look: &Look) -> Vec<Rgb> {
        let (ageing, background) =
            (Ageing::new(&self.rule, step as u64, look), shade(self.rule.background(), false));
        let colour = |index: u32| {
            let cell = |step: usize| self.steps[step].get(index % self.size.width, index / self.size.width);
            let phase_aside = |step| match (self.rule.has_phases(), State::from_number(cell(step).state)) {
                (true, State::Pulser { colour, .. }) => shade(128 + colour, cell(step).well),
                _ => shade(cell(step).state, cell(step).well),
            };
            let changed = (1..=step).rev().find(|&then| phase_aside(then) != phase_aside(then - 1));
            let is_dead = phase_aside(step) == background;
            let last_alive = if is_dead { changed.map_or(step, |changed| changed - 1) } else { step };
            let Cell { mut state, well, .. } = cell(last_alive);
            if let (true, State::Pulser { lit, colour }) = (self.rule.has_phases(), State::from_number(state))
            {
                state = State::Pulser { lit: lit ^ (last_alive % 2 == 1), colour }.number();
            }
            ageing.colour(shade(state, well), is_dead, (step - changed.unwrap_or(0)) as u32).rgb()
        };
        (0..self.size.cells() as u32).map(colour).collect()
    }

    /// Takes the run to each of these steps in turn, and checks a picture of the rectangle there.
    fn check(&self, run: &mut Simulation, world: u32, time: TimeLook, steps: &[u64]) {
        // Without compute shaders, the ledger is kept on the host.
        if run.backend() != Backend::Gpu {
            self.check_with(Renderer::new(&Gpu::as_webgl2()), run, world, time, steps);
        }
        self.check_with(renderer(), run, world, time, steps);
    }

    fn check_with(
        &self,
        mut renderer: Renderer,
        run: &mut Simulation,
        world: u32,
        time: TimeLook,
        steps: &[u64],
    ) {
        // The model knows only the cells that a B0 rule's field holds.
        let blink = self.rule.complement().is_some();
        let look = Look { time, span: Some(SPAN), links: false, blink, ..Look::default() };
        for &step in steps {
            renderer.seek(run, step, &look, &mut go_on).unwrap();
            let shot = self.shot(run, world, &look, 1.0);
            assert!(renderer.catch_up(run, &shot, &mut go_on).unwrap());
            let wanted = Picture { size: self.size, pixels: self.colours(step as usize, &look) };
            let off = Picture::of(run, &shot, &mut renderer).furthest_from(&wanted);
            assert!(
                off <= 1,
                "{} with {time:?} on {:?} is {off} off at step {step}",
                self.rule.name(),
                run.backend()
            );
            assert_eq!(run.step(), step);
        }
    }

    fn shot(&self, run: &Simulation, world: u32, look: &Look, scale: f64) -> Shot {
        let arrangement =
            Arrangement::new(run.field().sizes(), run.field().topology(), Some(world)).tiled(true);
        let cells = [self.size.width, self.size.height].map(f64::from);
        let viewport = Size::new((cells[0] * scale) as u32, (cells[1] * scale) as u32);
        let camera = Camera::showing(viewport, &arrangement, View::at([self.corner.x, self.corner.y], cells));
        Shot { camera, ..Shot::fitted(viewport, arrangement, Look { exposure: 0.0, ..look.clone() }) }
    }
}

fn go_on(_: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn cells_of(run: &Simulation) -> Vec<Cell> {
    run.field().read(0, Rect::whole(run.field().sizes()[0])).unwrap().cells().collect()
}

#[test]
fn every_step_shows_on_every_back_end_whichever_way_the_run_came() {
    let (size, nova) = (Size::new(77, 50), Rule::new(Pulse { nova: Some(0), ..Pulse::default() }));
    let setups = [
        generated(&life(), size, Start::Soup(0.35), 1),
        generated(&nova, size, Start::Soup(0.55), 5),
        generated(&pulse(), size, Start::Sparks(6), 3),
        generated(&Rule::from_rulestring("R2,C5,S3-7,B4-5,NN").unwrap(), size, Start::Soup(0.6), 1),
        generated(&rules_file("!states a b\nx a :a\na :b\nb :x"), size, Start::Sparks(3), 1),
        Setup {
            topology: Topology::DEAD,
            b0_cells: crate::rule::edges::B0Cells::Golly,
            ..generated(&Rule::from_rulestring("B017/S1").unwrap(), size, Start::Soup(0.4), 1)
        },
    ];
    for setup in &setups {
        let past = Past::of(setup, 0, (Point::default(), size), 60, |_| {});
        for (backend, time) in [Backend::Reference, Backend::Cpu, Backend::Gpu]
            .into_iter()
            .flat_map(|backend| TIMED.map(|time| (backend, time)))
        {
            let mut run = run_on(backend, setup, Tuning { buffer_words: Some(1 << 11), ..SPLIT }, 0);
            // Single steps, a few at once, a leap past the span, and then backward.
            past.check(&mut run, 0, time, &[0, 1, 2, 9, 17, 60, 59, 31]);
            assert!(cells_of(&run).into_iter().eq(past.steps[31].cells()), "the look has changed the field");
        }
    }
}

#[test]
fn a_run_that_is_interrupted_on_its_way_forward_has_lost_no_ground() {
    let setup = generated(&life(), Size::new(64, 64), Start::Soup(0.35), 1);
    let (mut run, mut renderer) = (run_on(Backend::Cpu, &setup, Tuning::default(), 20_000), renderer());
    let look = Look { time: TimeLook::Age, span: Some(10_000), ..Look::labelled() };
    renderer.seek(&mut run, 20_001, &look, &mut |_| ControlFlow::Break(())).ok();
    assert!(run.step() >= 20_000, "it stands at step {}", run.step());
}

#[test]
fn a_plane_shows_time_while_its_storage_moves_and_under_hashlife() {
    let setup = Setup {
        topology: Topology::PLANE,
        ..generated(&Rule::from_rulestring("/2/3").unwrap(), Size::new(24, 24), Start::Soup(0.4), 1)
    };
    let past = Past::of(&setup, 0, (Point::new(-131, -70), Size::new(250, 120)), 150, |_| {});
    let steps: Vec<u64> = (0..=150).step_by(10).chain([97]).collect();
    for backend in [Backend::Reference, Backend::Cpu, Backend::Gpu, Backend::Hash, Backend::Auto] {
        past.check(&mut run_on(backend, &setup, Tuning::default(), 0), 0, TimeLook::Trails, &steps);
    }
}

#[test]
fn cells_keep_their_ages_when_worlds_are_made_and_planes_are_added() {
    let portal = load(&Settings { input: Some("portal".into()), ..Settings::default() }).unwrap().setup;
    // This colour needs more planes.
    let paint: fn(&mut Simulation) = |run| {
        run.advance(9).unwrap();
        run.edit(Edit::Cells(vec![(Place::new(0, 3, 3), Cell::new(255))])).unwrap();
    };
    let sparks = generated(&pulse(), Size::new(40, 40), Start::Sparks(9), 1);
    for (setup, world, size, prepare) in [
        (&portal, 0, Size::new(64, 60), (|_| {}) as fn(&mut Simulation)),
        (&portal, 1, Size::new(24, 40), |_| {}),
        (&sparks, 0, Size::new(40, 40), paint),
    ] {
        let past = Past::of(setup, world, (Point::default(), size), 22, prepare);
        for (backend, time) in
            [(Backend::Cpu, TimeLook::Age), (Backend::Gpu, TimeLook::Trails), (Backend::Gpu, TimeLook::Age)]
        {
            let mut run = run_on(backend, setup, Tuning::default(), 0);
            prepare(&mut run);
            past.check(&mut run, world, time, &[11, 14, 22]);
        }
    }
}

#[test]
fn time_shows_the_same_from_near_and_from_far() {
    let (size, look) =
        (Size::new(96, 64), Look { time: TimeLook::Trails, span: Some(SPAN), ..Look::default() });
    let setup = generated(&life(), size, Start::Soup(0.3), 1);
    let past = Past::of(&setup, 0, (Point::new(0, 0), size), 20, |_| {});
    let truth = Truth { size, lights: past.colours(20, &look).into_iter().map(to_light).collect() };
    let (mut run, mut renderer) = (run(&setup, Tuning::default(), 20), renderer());
    for scale in [9.0, 0.5, 0.25, 1.0 / 16.0] {
        let mut shot = past.shot(&run, 0, &look, scale);
        // The picture then reaches across the wrapped edges.
        shot.camera.centre = [0.0, 16.0];
        renderer.catch_up(&mut run, &shot, &mut go_on).unwrap();
        for (pixel, colour) in Picture::of(&run, &shot, &mut renderer).each() {
            assert!(
                difference(colour, from_light(truth.under(shot.camera, pixel))) <= 1,
                "{pixel:?} at scale {scale}"
            );
        }
    }
}

#[test]
fn old_cells_share_rows_of_the_table_and_are_still_close_to_their_colours() {
    let (size, look) =
        (Size::new(128, 128), Look { time: TimeLook::Age, span: Some(900), ..Look::default() });
    let setup = generated(&pulse(), size, Start::One, 1);
    let past = Past::of(&setup, 0, (Point::default(), size), 700, |_| {});
    let (mut run, mut renderer) = (run_on(Backend::Cpu, &setup, Tuning::default(), 700), renderer());
    let shot = past.shot(&run, 0, &look, 1.0);
    renderer.catch_up(&mut run, &shot, &mut go_on).unwrap();
    let picture = Picture::of(&run, &shot, &mut renderer);
    assert!(picture.furthest_from(&Picture { size, pixels: past.colours(700, &look) }) <= 12);
    assert!(
        picture.pixels.iter().collect::<std::collections::BTreeSet<_>>().len() > 100,
        "there are no rings"
    );
}

#[test]
fn the_plain_look_keeps_no_ledger_and_a_view_too_large_for_one_is_plain() {
    let setup =
        Setup { topology: Topology::PLANE, ..generated(&life(), Size::new(40, 40), Start::Soup(0.4), 1) };
    let (mut run, mut renderer) = (run(&setup, Tuning::default(), 0), renderer());
    renderer.seek(&mut run, 30, &Look::labelled(), &mut go_on).unwrap();
    assert_eq!(renderer.commands.most_passes_submitted(), 0);

    let past = Past {
        rule: life(),
        corner: Point::new(-9000, -9000),
        size: Size::new(20_000, 20_000),
        steps: Vec::new(),
    };
    let [plain, trails] = [TimeLook::Plain, TimeLook::Trails]
        .map(|time| past.shot(&run, 0, &Look { time, ..Look::labelled() }, 0.005));
    assert!(!renderer.catch_up(&mut run, &trails, &mut go_on).unwrap());
    assert!(Picture::of(&run, &trails, &mut renderer) == Picture::of(&run, &plain, &mut renderer));
}

#[test]
fn a_part_of_a_torus_that_is_too_large_to_follow_whole_shows_time() {
    let (size, corner) = (Size::new(40, 30), Point::new(8960, 4100));
    let soup =
        Past::of(&generated(&life(), size, Start::Soup(0.4), 1), 0, (Point::default(), size), 0, |_| {});
    let small = Setup { topology: Topology::PLANE, ..Setup::new(life(), soup.steps[0].clone().into()) };
    // The soup lies against the torus's right side, and the picture shows the part that does not cross that.
    let past = Past { corner, ..Past::of(&small, 0, (Point::centring(size), size), 20, |_| {}) };
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut run = run_on(
            backend,
            &generated(&life(), Size::new(9000, 8192), Start::Empty, 1),
            Tuning::default(),
            0,
        );
        let place = |index: u32| Place::new(0, 8960 + index % 40, 4100 + index / 40);
        run.edit(Edit::Cells((0..).map(place).zip(soup.steps[0].cells()).collect())).unwrap();
        past.check(&mut run, 0, TimeLook::Age, &[3, 8, 20]);
    }
}

#[test]
fn a_device_with_no_compute_shaders_draws_the_same_at_every_scale() {
    for (scene, time) in [("portal", TimeLook::Plain), ("portal", TimeLook::Age), ("life", TimeLook::Trails)]
    {
        let setup = load(&Settings { input: Some(scene.into()), ..Settings::default() }).unwrap().setup;
        let mut run = run_on(Backend::Cpu, &setup, Tuning::default(), 40);
        let mut renderers = [renderer(), Renderer::new(&Gpu::as_webgl2())];
        for scale in [0.2, 0.45, 1.0, 14.0] {
            let mut shot = shot(&run, Size::new(160, 120), [-9.0, -7.0], scale);
            shot.look = Look { time, span: Some(SPAN), glow: 0.3, ..shot.look };
            let [usual, limited] = renderers.each_mut().map(|renderer| {
                assert!(renderer.catch_up(&mut run, &shot, &mut go_on).unwrap());
                Picture::of(&run, &shot, renderer)
            });
            assert!(usual.furthest_from(&limited) <= 1, "{scene} with {time:?} at {scale}");
        }
    }
}
