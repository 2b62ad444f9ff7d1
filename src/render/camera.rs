//! Which part of the plane a picture shows.

use super::{Area, Arrangement, Point};
use crate::field::Size;

/// A view of the plane from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The picture's size, in physical pixels.
    pub viewport: Size,
    /// The point of the plane in the middle of the picture.
    pub centre: Point,
    /// Pixels along a cell's side.
    pub scale: f64,
}

impl Camera {
    /// The closest that [`Self::zoom`] goes, unless the whole arrangement fits when closer.
    const MAX_SCALE: f64 = 512.0;
    /// How many times smaller than the picture [`Self::zoom`] lets the arrangement get.
    const MAX_SHRINK: f64 = 8.0;

    /// Shows all of an area, in the middle, as large as it goes.
    pub fn showing(viewport: Size, area: Area) -> Self {
        let [across, down] = scales(viewport, area);
        Self { viewport, centre: area.centre(), scale: across.min(down) }
    }

    /// Shows all of an arrangement. Unless that fills the picture exactly, it gives up a little size for a
    /// whole number of pixels a cell, at which cells are crisp.
    pub fn fitted(viewport: Size, arrangement: &Arrangement) -> Self {
        let [across, down] = scales(viewport, arrangement.bounds());
        let exact = Self::showing(viewport, arrangement.bounds());
        let crisp = across != down && exact.scale.floor() > 0.7 * exact.scale;
        Self { scale: if crisp { exact.scale.floor() } else { exact.scale }, ..exact }
    }

    /// Moves the plane with the pointer, by this many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = [0, 1].map(|axis| self.centre[axis] - pixels[axis] / self.scale);
    }

    /// Magnifies by `factor`, as far as is useful for the arrangement. What lies under `pixel` stays there.
    pub fn zoom(&mut self, factor: f64, pixel: Point, arrangement: &Arrangement) {
        let fitted = Self::showing(self.viewport, arrangement.bounds()).scale;
        let wanted =
            (self.scale * factor).clamp((fitted / Self::MAX_SHRINK).min(1.0), Self::MAX_SCALE.max(fitted));
        // Zooming out and in again must come back to a crisp scale, whatever the rounding.
        let scale = if (wanted / wanted.round() - 1.0).abs() < 1e-9 { wanted.round() } else { wanted };
        let middle = self.picture().centre();
        self.centre = [0, 1]
            .map(|axis| self.centre[axis] + (pixel[axis] - middle[axis]) * (1.0 / self.scale - 1.0 / scale));
        self.scale = scale;
    }

    /// Whether cells line up with pixels: each is a whole number of pixels, or each pixel is 2, 4, 8... cells.
    pub fn is_aligned(&self) -> bool {
        self.scale.fract() == 0.0 || self.scale.log2().fract() == 0.0
    }

    pub fn to_plane(self, pixel: Point) -> Point {
        let origin = self.origin();
        [0, 1].map(|axis| (pixel[axis] - origin[axis]) / self.scale)
    }

    pub fn to_pixel(self, point: Point) -> Point {
        let origin = self.origin();
        [0, 1].map(|axis| origin[axis] + point[axis] * self.scale)
    }

    /// Where an area of the plane is in the picture.
    pub fn to_picture(self, area: Area) -> Area {
        Area { corner: self.to_pixel(area.corner), size: area.size.map(|side| side * self.scale) }
    }

    /// The area of the plane that some pixels show.
    pub fn under(self, pixels: Area) -> Area {
        Area { corner: self.to_plane(pixels.corner), size: pixels.size.map(|side| side / self.scale) }
    }

    /// The whole picture, in pixels.
    pub fn picture(&self) -> Area {
        Area::new([0.0; 2], self.viewport)
    }

    /// The pixel at the plane's origin.
    fn origin(&self) -> Point {
        let middle = self.picture().centre();
        let origin = [0, 1].map(|axis| middle[axis] - self.centre[axis] * self.scale);
        if self.is_aligned() { origin.map(f64::round) } else { origin }
    }
}

/// The scales at which an area is as wide as the picture, and as high.
fn scales(viewport: Size, area: Area) -> [f64; 2] {
    [f64::from(viewport.width.max(1)) / area.size[0], f64::from(viewport.height.max(1)) / area.size[1]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let world = Arrangement::one(0, Size::new(1 << 20, 1 << 20));
        let mut camera = Camera::fitted(Size::new(801, 600), &world);
        let (pointer, before) = ([700.0, 31.0], camera.to_plane([700.0, 31.0]));
        (0..40).for_each(|_| camera.zoom(1.3, pointer, &world));
        let after = camera.to_pixel(before);
        assert!((after[0] - pointer[0]).hypot(after[1] - pointer[1]) < 1e-3, "{after:?}");
        camera.zoom(1e9, pointer, &world);
        assert_eq!(camera.scale, Camera::MAX_SCALE);
    }

    #[test]
    fn a_fit_is_crisp_where_that_costs_little() {
        let scale =
            |viewport, side| Camera::fitted(viewport, &Arrangement::one(0, Size::new(side, side))).scale;
        assert_eq!(scale(Size::new(1920, 1080), 1024), 1.0);
        assert_eq!(scale(Size::new(1920, 1080), 600), 1.8);
        assert_eq!(scale(Size::new(1080, 1080), 1000), 1.08);
    }
}
