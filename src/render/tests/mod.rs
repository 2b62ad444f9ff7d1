//! Pictures drawn on a real adapter, checked against cells read back from it. Every shader that they build is
//! also checked for portability, by the toolkit.

mod ages;
mod averages;
mod edges;
mod engines;
mod looks;
mod reuse;
mod slants;
mod steady;

use std::sync::LazyLock;

use super::scene::Cells;
use super::scene::Scene;
use super::{Arrangement, Camera, Caption, Position, Renderer, Shot};
use crate::colour::shades::Shades;
use crate::colour::space::{LinearRgb, to_light};
use crate::colour::{Look, Rgb};
use crate::engine::{Backend, Options, PlaneMemory, Planes, Tuning};
use crate::field::layout::Tiling;
use crate::field::start::{Generated, Start};
use crate::field::{Encoding, Point, Rect, Size, World};
use crate::gpu::Gpu;
use crate::gpu::shader::{Shader, wgsl};
use crate::rule::Rule;
use crate::rule::golly::GollyRule;
use crate::rule::language::RulesFile;
use crate::rule::pulse::Pulse;
use crate::setup::Setup;
use crate::simulation::Simulation;

/// Cuts even a small world into many tiles and several buffers.
const SPLIT: Tuning = Tuning {
    is_cautious: false,
    tile_rows: Some(16),
    buffer_words: Some(1 << 13),
    page_size: None,
    fused_steps: None,
    geometry: None,
    as_hardware: false,
    no_circuits: false,
    simd: None,
};

/// A field's storage, for shaders whose structs are checked and that are never run.
pub(super) static ENCODING: LazyLock<Encoding> = LazyLock::new(|| Encoding::new(vec![0, 1], false, 2));
pub(super) const TILING: Tiling =
    Tiling { tile_words: 16, tile_rows: 128, ghost_width: 16, buffer_words: 1 << 25, buffer_tiles: 65_535 };

/// The start of a shader that draws, with some common parts added.
pub(super) fn drawing_shader(with_parts: fn(Shader) -> Shader) -> Shader {
    with_parts(Shader::new("test").constant("ENCODE", true).include(wgsl!("render/target.wgsl")))
}

fn life() -> Rule {
    Rule::from(GollyRule::from_rulestring("B3/S23").unwrap())
}

fn pulse() -> Rule {
    Rule::new(Pulse::default())
}

fn rules_file(text: &str) -> Rule {
    Rule::new(RulesFile::parse("test", "test.rules", text).unwrap())
}

fn generated(rule: &Rule, size: Size, start: Start, colours: u8) -> Setup {
    let cells = Generated::new(start, size, 7, rule.family().seeds(colours).unwrap()).unwrap();
    Setup::new(rule.clone(), World::new(size, cells))
}

fn run(setup: &Setup, tuning: Tuning, steps: u64) -> Simulation {
    run_on(Backend::Gpu, setup, tuning, steps)
}

fn run_on(backend: Backend, setup: &Setup, tuning: Tuning, steps: u64) -> Simulation {
    let options = Options { backend, gpu: Gpu::for_tests().into(), tuning, ..Options::default() };
    let mut run = Simulation::new(setup, &options).unwrap();
    run.advance(steps).unwrap();
    run
}

fn renderer() -> Renderer {
    Renderer::new(&Gpu::for_tests())
}

/// The first world, tiled and at its true brightness, with this point at the picture's top left.
fn shot(run: &Simulation, viewport: Size, corner: Position, scale: f64) -> Shot {
    let centre = [
        corner[0] + f64::from(viewport.width) / 2.0 / scale,
        corner[1] + f64::from(viewport.height) / 2.0 / scale,
    ];
    let arrangement = Arrangement::one(0, run.field().sizes()[0]).tiled(true);
    let fitted = Shot::fitted(viewport, arrangement, Look { exposure: 0.0, ..Look::labelled() });
    Shot { camera: Camera { centre, scale, ..fitted.camera }, ..fitted }
}

#[derive(PartialEq)]
struct Picture {
    size: Size,
    pixels: Vec<Rgb>,
}

impl Picture {
    fn of(run: &Simulation, shot: &Shot, renderer: &mut Renderer) -> Self {
        Self::in_strips(run, shot, renderer, shot.camera.viewport.height)
    }

    fn in_strips(run: &Simulation, shot: &Shot, renderer: &mut Renderer, rows: u32) -> Self {
        Self::of_scene(&Scene::of(run), shot, renderer, rows)
    }

    fn of_scene(scene: &Scene, shot: &Shot, renderer: &mut Renderer, rows: u32) -> Self {
        let (size, mut pixels, mut strip) = (shot.camera.viewport, Vec::new(), Vec::new());
        for top in (0..size.height).step_by(rows as usize) {
            renderer
                .capture_scene(scene, shot, top..size.height.min(top + rows))
                .unwrap()
                .read(&mut strip)
                .unwrap();
            pixels.extend(strip.iter().map(|&[red, green, blue, _]| [red, green, blue]));
        }
        Self { size, pixels }
    }

    fn at(&self, [x, y]: Position) -> Rgb {
        self.pixels[y as usize * self.size.width as usize + x as usize]
    }

    /// Each pixel's top left corner, and its colour.
    fn each(&self) -> impl Iterator<Item = (Position, Rgb)> {
        (0..).zip(&self.pixels).map(|(index, &colour)| {
            ([index % self.size.width, index / self.size.width].map(f64::from), colour)
        })
    }

    fn furthest_from(&self, other: &Self) -> u8 {
        self.pixels.iter().zip(&other.pixels).map(|(&one, &other)| difference(one, other)).max().unwrap()
    }
}

fn difference(one: Rgb, other: Rgb) -> u8 {
    (0..3).map(|part| one[part].abs_diff(other[part])).max().unwrap()
}

/// The light of every cell of a world, worked out on the host.
struct Truth {
    size: Size,
    lights: Vec<LinearRgb>,
}

impl Truth {
    fn of(run: &Simulation, world: u32) -> Self {
        let size = run.field().sizes()[world as usize];
        let shades = Shades::new(run.rule(), run.step(), &Look::labelled());
        let cells = run.field().read(world, Rect::whole(size)).unwrap();
        Self {
            size,
            lights: cells.cells().map(|cell| to_light(shades.colour(cell.state, cell.well))).collect(),
        }
    }

    /// The mean over a rectangle of the torus, with each cell counted for its area there.
    fn mean(&self, corner: Position, end: Position) -> LinearRgb {
        let spans = |axis: usize| {
            (corner[axis].floor() as i64..end[axis].ceil() as i64).map(move |cell| {
                (
                    cell,
                    (end[axis].min(cell as f64 + 1.0) - corner[axis].max(cell as f64))
                        / (end[axis] - corner[axis]),
                )
            })
        };
        let mut sum = [0.0; 3];
        for ((x, across), (y, down)) in spans(1).flat_map(|row| spans(0).map(move |column| (column, row))) {
            let (x, y) = self.size.wrap(x, y);
            let light = self.lights[(y * self.size.width + x) as usize];
            (0..3).for_each(|part| sum[part] += f64::from(light[part]) * across * down);
        }
        sum.map(|part| part as f32)
    }

    fn under(&self, camera: Camera, pixel: Position) -> LinearRgb {
        self.mean(camera.to_map(pixel), camera.to_map(pixel.map(|at| at + 1.0)))
    }
}
