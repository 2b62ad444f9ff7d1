//! How the map lies in a flat picture.

use super::arrangement::Arrangement;
use super::geometry::{Anchor, Position, Rectangle};

#[derive(Clone, Copy)]
pub(super) struct Projection<'a> {
    pub arrangement: &'a Arrangement,
    pub anchor: Anchor,
    /// What the whole picture shows.
    pub seen: Rectangle,
    /// Pixels per cell, across and down.
    pub scale: [f64; 2],
    /// Whether the edges of cells fall between pixels, and the picture will be seen pixel for pixel.
    pub crisp: bool,
}

impl Projection<'_> {
    pub fn to_map(self, pixel: Position) -> Position {
        [0, 1].map(|axis| self.seen.corner[axis] + pixel[axis] / self.scale[axis])
    }

    /// The area of the map that some pixels show.
    pub fn under(self, pixels: Rectangle) -> Rectangle {
        Rectangle {
            corner: self.to_map(pixels.corner),
            size: [0, 1].map(|axis| pixels.size[axis] / self.scale[axis]),
        }
    }

    /// The whole pixels that show an area. There is at least one.
    pub fn pixels_of(self, area: Rectangle) -> Rectangle {
        let [corner, end] = [area.corner, area.end()].map(|point| {
            [0, 1].map(|axis| ((point[axis] - self.seen.corner[axis]) * self.scale[axis]).round())
        });
        Rectangle { corner, size: [0, 1].map(|axis| (end[axis] - corner[axis]).max(1.0)) }
    }

    /// The smaller of the two scales.
    pub fn least_scale(self) -> f64 {
        self.scale[0].min(self.scale[1])
    }
}
