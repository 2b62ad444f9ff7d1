//! A world as the skin of a ring in space, and the eye that looks at it. `shaders/render/torus.wgsl` traces
//! the same rays.

use std::f64::consts::TAU;

use super::camera::Camera;
use super::geometry::Position;
use crate::field::Size;

type Vector = [f64; 3];

/// How far the eye is from the middle of the ring, whose outer radius is 1.
const EYE_DISTANCE: f64 = 3.6;

/// How the torus is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// About the ring's own axis, in radians.
    pub turn: f64,
    /// In radians: 0 is edge on, and a quarter turn looks through the hole.
    pub tilt: f64,
    /// 1 fits the picture.
    pub zoom: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { turn: 0.0, tilt: 0.75, zoom: 1.0 }
    }
}

impl Orbit {
    /// Turns the torus with the pointer, by this many pixels.
    pub(crate) fn drag(&mut self, pixels: [f64; 2], viewport: Size) {
        let radians = 3.0 / (shorter_side(viewport) * self.zoom);
        self.turn = (self.turn + pixels[0] * radians).rem_euclid(TAU);
        self.tilt = (self.tilt + pixels[1] * radians).rem_euclid(TAU);
    }

    /// Brings the eye closer by this factor, within its limits.
    pub fn magnify(&mut self, factor: f64) {
        self.zoom = (self.zoom * factor).clamp(0.25, 16.0);
    }
}

/// The ring that a world is wrapped on, as seen in one picture. Its axis is `z`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Torus {
    /// The radius of the tube. With that of its centre line, it adds up to 1.
    pub tube: f64,
    /// Whether the world's columns, not its rows, run the long way round.
    pub upright: bool,
    pub eye: Vector,
    /// The eye's right, down and forward.
    pub axes: [Vector; 3],
    /// How many pixels from the middle a ray lands that is 45 degrees from straight ahead.
    pub focal_length: f64,
    pub middle: Position,
    /// How far round the ring and round the tube, in turns, the world's origin is moved.
    pub slide: [f64; 2],
    world: Size,
}

impl Torus {
    /// The camera's centre faces the eye, until the orbit turns it away.
    pub fn new(orbit: Orbit, camera: &Camera, world: Size) -> Self {
        let (width, height) = (f64::from(world.width), f64::from(world.height));
        let slenderness = (width.min(height) / width.max(height)).clamp(0.2, 0.55);
        let upright = height > width;
        let [across, down] = [camera.centre[0] / width, camera.centre[1] / height];
        let [long, short] = if upright { [down, -across] } else { [across, down] };
        let (sin, cos) = orbit.tilt.sin_cos();
        let forward = [-cos, 0.0, -sin];
        let focal_length = 0.47 * EYE_DISTANCE * orbit.zoom * shorter_side(camera.viewport);
        // The near side looms larger, which would leave the ring low in the picture.
        let [x, y] = camera.picture().centre();
        let middle = [x, y - 0.03 * focal_length * (2.0 * orbit.tilt).sin()];
        Self {
            tube: slenderness / (1.0 + slenderness),
            upright,
            eye: forward.map(|part| -part * EYE_DISTANCE),
            axes: [[0.0, 1.0, 0.0], [sin, 0.0, -cos], forward],
            focal_length,
            middle,
            slide: [long - orbit.turn / TAU, short + Orbit::default().tilt / TAU]
                .map(|at| at.rem_euclid(1.0)),
            world,
        }
    }

    /// The point of the world that a pixel shows.
    pub fn trace(&self, pixel: Position) -> Option<Position> {
        let [right, down, forward] = self.axes;
        let [x, y] = [0, 1].map(|axis| (pixel[axis] - self.middle[axis]) / self.focal_length);
        let ray = [0, 1, 2].map(|i| (forward[i] + x * right[i] + y * down[i]) / x.hypot(y).hypot(1.0));
        let mut travelled = 0.0;
        while travelled < EYE_DISTANCE + 1.0 {
            let [x, y, z] = [0, 1, 2].map(|i| self.eye[i] + travelled * ray[i]);
            let outward = x.hypot(y) - (1.0 - self.tube);
            let clearance = outward.hypot(z) - self.tube;
            if clearance < 1e-7 {
                let [long, short] =
                    [y.atan2(x) / TAU + self.slide[0], self.slide[1] - z.atan2(outward) / TAU];
                let [across, down] = if self.upright { [-short, long] } else { [long, short] };
                return Some([across * f64::from(self.world.width), down * f64::from(self.world.height)]);
            }
            travelled += clearance;
        }
        None
    }
}

fn shorter_side(viewport: Size) -> f64 {
    viewport.width.min(viewport.height).max(1).into()
}
