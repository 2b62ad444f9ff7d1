//! How the map lies in a flat picture.

use super::arrangement::Arrangement;
use super::camera::Camera;
use super::geometry::{Anchor, Axes, Position, Rectangle};

#[derive(Clone, Copy)]
pub(super) struct Projection<'a> {
    pub arrangement: &'a Arrangement,
    pub anchor: Anchor,
    /// The whole picture, in pixels.
    pub picture: Rectangle,
    /// The point of the map at the picture's top left.
    pub corner: Position,
    /// The pixels from a cell to the next one across, and to the next one down.
    pub axes: Axes,
    /// The pixels from one column of cells to the next, and from one row to the next.
    pub pitch: [f64; 2],
    /// Whether the edges of cells fall between pixels, and the picture will be seen pixel for pixel.
    pub crisp: bool,
}

impl<'a> Projection<'a> {
    pub fn of(arrangement: &'a Arrangement, camera: Camera) -> Self {
        Self {
            arrangement,
            anchor: camera.anchor,
            picture: camera.picture(),
            corner: camera.to_map([0.0; 2]),
            axes: camera.axes(),
            pitch: camera.pitch(),
            crisp: camera.scale.fract() == 0.0 && camera.is_aligned(),
        }
    }

    /// All of a bounded arrangement, stretched over a picture that will be resampled.
    pub fn stretched(arrangement: &'a Arrangement, picture: Rectangle) -> Self {
        let bounds = arrangement.bounds();
        let pitch = [0, 1].map(|axis| picture.size[axis] / bounds.size[axis]);
        Self {
            arrangement,
            anchor: Anchor::default(),
            picture,
            corner: bounds.corner,
            axes: Axes { across: [pitch[0], 0.0], down: [0.0, pitch[1]] },
            pitch,
            crisp: pitch.iter().all(|&pixels| pixels >= 2.0 && pixels.fract() == 0.0),
        }
    }

    pub fn to_map(self, pixel: Position) -> Position {
        let offset = self.axes.undo(pixel);
        [0, 1].map(|axis| self.corner[axis] + offset[axis])
    }

    /// The smallest area of the map that holds all that some pixels show.
    pub fn under(self, pixels: Rectangle) -> Rectangle {
        self.axes.inverse().around(self.to_map(pixels.corner), pixels.size)
    }

    /// Where an area lies in a `part` of the picture: a corner, and the two sides that begin there. An upright area
    /// gets whole pixels, and at least one.
    pub fn outline(self, area: Rectangle, part: Rectangle) -> Option<(Position, Axes)> {
        let to_pixel = |point: Position| self.axes.apply([0, 1].map(|axis| point[axis] - self.corner[axis]));
        if self.axes.is_upright() {
            let [corner, end] = [area.corner, area.end()].map(|point| to_pixel(point).map(f64::round));
            let size = [0, 1].map(|axis| (end[axis] - corner[axis]).max(1.0));
            let Rectangle { corner, size } = Rectangle { corner, size }.intersection(part)?;
            return Some((corner, Axes { across: [size[0], 0.0], down: [0.0, size[1]] }));
        }
        // The whole may be too large for a shader's floats.
        let Rectangle { corner, size } = area.intersection(self.under(part.grown(1.0)))?;
        let sides = Axes { across: self.axes.apply([size[0], 0.0]), down: self.axes.apply([0.0, size[1]]) };
        Some((to_pixel(corner), sides))
    }

    /// The smaller of the two pitches.
    pub fn least_scale(self) -> f64 {
        self.pitch[0].min(self.pitch[1])
    }
}
