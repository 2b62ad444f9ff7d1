//! All that decides a picture but the field, and the way from its pixels to cells and back.

use super::arrangement::Plot;
use super::orbit::Torus;
use super::{Area, Arrangement, Camera, Orbit, Point};
use crate::colour::Look;
use crate::field::{Place, Size};

/// What a picture shows, and how. Two equal shots of one field are the same picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    /// It must be made anew when the field's worlds change.
    pub arrangement: Arrangement,
    pub camera: Camera,
    /// Counts only if the look is the torus.
    pub orbit: Orbit,
    pub look: Look,
}

impl Shot {
    /// All of an arrangement.
    pub fn fitted(viewport: Size, arrangement: Arrangement, look: Look) -> Self {
        Self { camera: Camera::fitted(viewport, &arrangement), arrangement, orbit: Orbit::default(), look }
    }

    pub fn fit(&mut self) {
        *self = Self::fitted(self.camera.viewport, self.arrangement.clone(), self.look);
    }

    /// Follows the pointer for this many pixels: pans the plane, or turns the torus.
    pub fn drag(&mut self, pixels: [f64; 2]) {
        if self.look.torus {
            self.orbit.drag(pixels, self.camera.viewport);
        } else {
            self.camera.pan(pixels);
        }
    }

    /// Magnifies the plane at a pixel, or the torus.
    pub fn zoom(&mut self, factor: f64, pixel: Point) {
        if self.look.torus {
            self.orbit.magnify(factor);
        } else {
            self.camera.zoom(factor, pixel, &self.arrangement);
        }
    }

    /// The cell under a pixel, on the torus too.
    pub fn pick(&self, pixel: Point) -> Option<Place> {
        if !self.look.torus {
            return self.arrangement.place_at(self.camera.to_plane(pixel));
        }
        let Plot { world, size, .. } = self.arrangement.plots()[0];
        Arrangement::one(world, size).place_at(self.torus().trace(pixel)?)
    }

    /// Each world that is shown flat and in sight, with its rectangle in pixels. Of a repeating world's copies
    /// it gives the one in the middle of the picture.
    pub fn worlds_in_sight(&self) -> impl Iterator<Item = (u32, Area)> {
        self.arrangement.plots().iter().filter(|_| !self.look.torus).filter_map(|plot| {
            let mut area = plot.area();
            if self.arrangement.repeating().is_some() {
                area.corner =
                    [0, 1].map(|axis| (self.camera.centre[axis] / area.size[axis]).floor() * area.size[axis]);
            }
            let pixels = self.camera.to_picture(area);
            pixels.intersection(self.camera.picture()).map(|_| (plot.world, pixels))
        })
    }

    pub(super) fn torus(&self) -> Torus {
        Torus::new(self.orbit, &self.camera, self.arrangement.plots()[0].size)
    }
}
