//! Which part of the map a picture shows.

use super::arrangement::Arrangement;
use super::geometry::{Anchor, Position, Rectangle, View};
use crate::field::Size;

/// A view of the map from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The picture's size, in physical pixels.
    pub viewport: Size,
    /// What this camera's points of the map are counted from.
    pub anchor: Anchor,
    /// The point of the map in the middle of the picture.
    pub centre: Position,
    /// Pixels along a cell's side.
    pub scale: f64,
}

impl Camera {
    /// The closest that [`Self::zoom`] goes, unless the whole arrangement fits when closer.
    const MAX_SCALE: f64 = 512.0;
    /// The furthest that it goes on an open world, where all 2^64 cells of a row then take 64 pixels.
    const MIN_SCALE: f64 = 1.0 / (1u64 << 58) as f64;
    /// How many times smaller than the picture it lets worlds with sides get.
    const MAX_SHRINK: f64 = 8.0;
    /// The share of the picture that a fitted world takes at most, if it has sides to show or room to grow.
    const FILL: f64 = 0.92;
    /// A small pattern is fitted as if it were this many cells wide and high.
    const SMALLEST_FIT: f64 = 40.0;

    /// Shows all of a view, in the middle, as large as it goes.
    pub fn showing(viewport: Size, View { anchor, area }: View) -> Self {
        let [across, down] = scales(viewport, area);
        Self { viewport, anchor, centre: area.centre(), scale: across.min(down) }
    }

    /// Shows all of an arrangement, and along an open axis all of the `live` cells. Unless a world fills the
    /// picture exactly, the camera gives up a little size for a whole number of pixels per cell, which is crisp.
    pub fn fitted(viewport: Size, arrangement: &Arrangement, live: Option<View>) -> Self {
        let view = Self::subject(arrangement, live);
        let (exact, [across, down]) = (Self::showing(viewport, view), scales(viewport, view.area));
        if across == down && !arrangement.topology().is_open() {
            return exact;
        }
        let scale = if arrangement.wraps() { exact.scale } else { Self::FILL * exact.scale };
        let scale = if scale.floor() > 0.7 * scale { scale.floor() } else { scale };
        Self { scale, ..exact }.anchored(arrangement)
    }

    /// Moves and zooms out as little as it takes to keep the `live` cells of an open world in the picture.
    pub fn following(self, arrangement: &Arrangement, live: Option<View>) -> Self {
        if live.is_none() || !arrangement.topology().is_open() {
            return self;
        }
        let needed = Self::subject(arrangement, live).area_from(self.anchor);
        let [across, down] = scales(self.viewport, needed);
        let scale = self.scale.min(Self::FILL * across.min(down));
        let centre = [0, 1].map(|axis| {
            let room = Self::FILL * self.picture().size[axis] / scale - needed.size[axis];
            let (middle, slack) = (needed.centre()[axis], room.max(0.0) / 2.0);
            self.centre[axis].clamp(middle - slack, middle + slack)
        });
        Self { centre, scale, ..self }.anchored(arrangement)
    }

    /// What a fitted camera must show.
    fn subject(arrangement: &Arrangement, live: Option<View>) -> View {
        if !arrangement.topology().is_open() {
            return arrangement.bounds().into();
        }
        let View { anchor, area } = live.unwrap_or(View::at([0; 2], [0.0; 2]));
        let size = area.size.map(|side| side.max(Self::SMALLEST_FIT));
        let corner = [0, 1].map(|axis| area.centre()[axis] - size[axis] / 2.0);
        View { anchor, area: arrangement.extended(arrangement.bounds(), Rectangle { corner, size }) }
    }

    /// Moves the map with the pointer, by this many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = [0, 1].map(|axis| self.centre[axis] - pixels[axis] / self.scale);
    }

    /// Magnifies by `factor`, as far as is useful for the arrangement. What lies under `pixel` stays there.
    pub fn zoom(&mut self, factor: f64, pixel: Position, arrangement: &Arrangement) {
        let (least, most) = if arrangement.topology().is_open() {
            (Self::MIN_SCALE, Self::MAX_SCALE)
        } else {
            let fitted = Self::showing(self.viewport, arrangement.bounds().into()).scale;
            ((fitted / Self::MAX_SHRINK).min(1.0), Self::MAX_SCALE.max(fitted))
        };
        let wanted = (self.scale * factor).clamp(least, most);
        // Zooming out and in again must come back to a crisp scale, whatever the rounding.
        let scale = if (wanted / wanted.round() - 1.0).abs() < 1e-9 { wanted.round() } else { wanted };
        let middle = self.picture().centre();
        let centre = [0, 1]
            .map(|axis| self.centre[axis] + (pixel[axis] - middle[axis]) * (1.0 / self.scale - 1.0 / scale));
        *self = Self { centre, scale, ..*self }.anchored(arrangement);
    }

    /// The same view, with the anchor moved near to the centre along each open axis. It becomes a multiple of a
    /// large power of two, so that the blocks of cells which are averaged still line up with the pixels.
    pub fn anchored(mut self, arrangement: &Arrangement) -> Self {
        const FURTHEST: i128 = 7 << 60;
        let spacing = i128::from(View::NEAR) << (-self.scale.log2()).clamp(0.0, 36.0) as u32;
        for axis in (0..2).filter(|&axis| arrangement.open_axes()[axis]) {
            let old = i128::from(self.anchor.0[axis]);
            let centre = self.centre[axis].clamp((-FURTHEST - old) as f64, (FURTHEST - old) as f64);
            let new = (old + centre as i128 + spacing / 2).div_euclid(spacing) * spacing;
            (self.anchor.0[axis], self.centre[axis]) = (new as i64, centre - (new - old) as f64);
        }
        self
    }

    /// What the whole picture shows.
    pub fn view(&self) -> View {
        View { anchor: self.anchor, area: self.under(self.picture()) }
    }

    /// Whether cells line up with pixels: each is a whole number of pixels, or each pixel is a power of two of them.
    pub fn is_aligned(&self) -> bool {
        self.scale.fract() == 0.0 || self.scale.log2().fract() == 0.0
    }

    pub fn to_map(self, pixel: Position) -> Position {
        let origin = self.origin();
        [0, 1].map(|axis| (pixel[axis] - origin[axis]) / self.scale)
    }

    pub fn to_pixel(self, point: Position) -> Position {
        let origin = self.origin();
        [0, 1].map(|axis| origin[axis] + point[axis] * self.scale)
    }

    /// Where an area of the map is in the picture.
    pub fn to_picture(self, area: Rectangle) -> Rectangle {
        Rectangle { corner: self.to_pixel(area.corner), size: area.size.map(|side| side * self.scale) }
    }

    /// The area of the map that some pixels show.
    pub fn under(self, pixels: Rectangle) -> Rectangle {
        Rectangle { corner: self.to_map(pixels.corner), size: pixels.size.map(|side| side / self.scale) }
    }

    /// The whole picture, in pixels.
    pub fn picture(&self) -> Rectangle {
        Rectangle::new([0.0; 2], self.viewport)
    }

    /// The pixel at the map's origin.
    fn origin(&self) -> Position {
        let middle = self.picture().centre();
        let origin = [0, 1].map(|axis| middle[axis] - self.centre[axis] * self.scale);
        if self.is_aligned() { origin.map(f64::round) } else { origin }
    }
}

/// The scales at which an area is as wide as the picture, and as high.
fn scales(viewport: Size, area: Rectangle) -> [f64; 2] {
    [f64::from(viewport.width.max(1)) / area.size[0], f64::from(viewport.height.max(1)) / area.size[1]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::Topology;

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let world = Arrangement::one(0, Size::new(1 << 20, 1 << 20));
        let mut camera = Camera::fitted(Size::new(801, 600), &world, None);
        let (pointer, before) = ([700.0, 31.0], camera.to_map([700.0, 31.0]));
        (0..40).for_each(|_| camera.zoom(1.3, pointer, &world));
        let after = camera.to_pixel(before);
        assert!((after[0] - pointer[0]).hypot(after[1] - pointer[1]) < 1e-3, "{after:?}");
        camera.zoom(1e9, pointer, &world);
        assert_eq!(camera.scale, Camera::MAX_SCALE);
    }

    #[test]
    fn a_fit_is_crisp_where_that_costs_little() {
        let scale = |viewport, side| {
            Camera::fitted(viewport, &Arrangement::one(0, Size::new(side, side)), None).scale
        };
        assert_eq!(scale(Size::new(1920, 1080), 1024), 1.0);
        assert_eq!(scale(Size::new(1920, 1080), 600), 1.8);
        assert_eq!(scale(Size::new(1080, 1080), 1000), 1.08);
    }

    #[test]
    fn a_dive_from_the_whole_plane_ends_on_the_very_cell() {
        let plane = Arrangement::new(&[Size::new(8, 8)], Topology::PLANE, None);
        let everything = View::at([-(1 << 61); 2], [2f64.powi(62); 2]);
        let mut camera = Camera::fitted(Size::new(800, 600), &plane, Some(everything));
        let cell = [(1 << 60) + 12_345, -(1 << 59) - 7];
        let pixel_of = |camera: &Camera| camera.to_pixel(camera.anchor.position_of(cell).map(|at| at + 0.5));
        while camera.scale < 16.0 {
            camera.zoom(2.0, pixel_of(&camera), &plane);
        }
        assert!(camera.picture().contains(pixel_of(&camera)), "{camera:?}");
        assert_eq!(camera.anchor.cell_at(camera.to_map(pixel_of(&camera))), cell);
    }
}
