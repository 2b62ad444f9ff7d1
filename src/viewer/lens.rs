//! The part of the window that shows the field, and the way from its points to cells and back.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::shapes::{Region, Spot};
use crate::colour::Look;
use crate::field::{Place, Size};
use crate::render::{Area, Arrangement, Point, Shot};

pub(super) struct Lens {
    pub shot: Shot,
    /// Where the picture is in the window, in points.
    rect: Rect,
    pixels_per_point: f64,
    /// The one world to show, once it exists.
    chosen: Option<u32>,
    sizes: Vec<Size>,
    /// Whether everything is kept in sight as the window is resized and worlds appear.
    fitted: bool,
}

impl Lens {
    pub fn new(sizes: &[Size], chosen: Option<u32>, look: Look) -> Self {
        let shot = Shot::fitted(Size::new(1, 1), Arrangement::all(sizes), look);
        let mut lens =
            Self { shot, rect: Rect::ZERO, pixels_per_point: 1.0, chosen, sizes: sizes.into(), fitted: true };
        lens.arrange();
        lens
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn is_framed(&self, rect: Rect, pixels_per_point: f32) -> bool {
        (self.rect, self.pixels_per_point) == (rect, pixels_per_point.into())
    }

    pub fn frame(&mut self, rect: Rect, pixels_per_point: f32) {
        let [width, height] = [rect.width(), rect.height()].map(|side| (side * pixels_per_point).round());
        self.shot.camera.viewport = Size::new((width as u32).max(1), (height as u32).max(1));
        (self.rect, self.pixels_per_point) = (rect, pixels_per_point.into());
        self.arrange();
    }

    pub fn set_worlds(&mut self, sizes: &[Size]) {
        if self.sizes != sizes {
            self.sizes = sizes.into();
            self.arrange();
        }
    }

    /// The world that is shown alone, unless all are shown.
    pub fn world(&self) -> Option<u32> {
        self.chosen.filter(|&world| (world as usize) < self.sizes.len())
    }

    pub fn show_world(&mut self, world: Option<u32>) {
        (self.chosen, self.fitted) = (world, true);
        self.arrange();
    }

    pub fn fit(&mut self) {
        self.fitted = true;
        self.shot.fit();
    }

    pub fn pan(&mut self, points: Vec2) {
        self.fitted &= self.shot.look.torus;
        self.shot.drag([points.x, points.y].map(|part| f64::from(part) * self.pixels_per_point));
    }

    pub fn zoom(&mut self, factor: f32, at: Pos2) {
        self.fitted &= self.shot.look.torus;
        self.shot.zoom(factor.into(), self.pixel(at));
    }

    pub fn visit(&mut self, place: Place) {
        if self.world().is_some_and(|world| world != place.world) {
            self.chosen = Some(place.world);
        }
        self.fitted = false;
        self.arrange();
        let camera = &mut self.shot.camera;
        camera.centre = self.shot.arrangement.point_of(place, camera.centre).unwrap_or(camera.centre);
    }

    fn arrange(&mut self) {
        self.shot.arrangement = match self.world() {
            Some(world) => Arrangement::one(world, self.sizes[world as usize]),
            None => Arrangement::all(&self.sizes),
        };
        if self.fitted {
            let orbit = self.shot.orbit;
            self.shot.fit();
            self.shot.orbit = orbit;
        }
    }

    /// Points along a cell's side, when the field is shown flat.
    pub fn cell_side(&self) -> f32 {
        (self.shot.camera.scale / self.pixels_per_point) as f32
    }

    pub fn place(&self, at: Pos2) -> Option<Place> {
        self.shot.pick(self.pixel(at))
    }

    /// The cell at a position, in the copy of its world that is shown there.
    pub fn spot(&self, at: Pos2) -> Option<Spot> {
        self.spot_in(self.place(at)?.world, at)
    }

    /// The cell of this world that is closest to a position.
    pub fn spot_in(&self, world: u32, at: Pos2) -> Option<Spot> {
        if self.shot.look.torus {
            return self.place(at).map(Spot::from);
        }
        let area = self.shot.arrangement.plot(world)?.area();
        let point = self.shot.camera.to_plane(self.pixel(at));
        let [x, y] = [0, 1].map(|axis| {
            let at = (point[axis] - area.corner[axis]).floor();
            (if self.repeats() { at } else { at.clamp(0.0, area.size[axis] - 1.0) }) as i64
        });
        Some(Spot { world, x, y })
    }

    /// Where a region lies, in the copy of its world that its corner names.
    pub fn outline(&self, region: Region) -> Option<Rect> {
        let origin =
            self.shot.arrangement.plot(region.corner.world).filter(|_| !self.shot.look.torus)?.corner;
        let corner = [origin[0] + region.corner.x as f64, origin[1] + region.corner.y as f64];
        Some(self.to_points(self.shot.camera.to_picture(Area::new(corner, region.size))))
    }

    /// Each copy of a region that is in sight.
    pub fn outlines(&self, region: Region) -> Vec<Rect> {
        /// Copies to either side of the middle one: more are too small to tell apart.
        const REACH: i64 = 4;
        let Some(plot) = self.shot.arrangement.repeating() else {
            return self.outline(region).into_iter().collect();
        };
        let copies = |axis: usize, start: i64, side: u32| {
            let middle = ((self.shot.camera.centre[axis] - start as f64) / f64::from(side)).floor() as i64;
            (middle - REACH..=middle + REACH).map(move |copy| copy * i64::from(side))
        };
        copies(1, region.corner.y, plot.size.height)
            .flat_map(|dy| copies(0, region.corner.x, plot.size.width).map(move |dx| (dx, dy)))
            .filter_map(|(dx, dy)| self.outline(Region { corner: region.corner.moved(dx, dy), ..region }))
            .filter(|outline| outline.intersects(self.rect))
            .collect()
    }

    /// Each world in sight, and where it is.
    pub fn worlds(&self) -> impl Iterator<Item = (u32, Rect)> {
        self.shot.worlds_in_sight().map(|(world, area)| (world, self.to_points(area)))
    }

    /// Where a picture that was drawn for an earlier shot belongs now. So the field follows the pointer even
    /// while the worker is too busy to draw it again.
    pub fn rect_of(&self, earlier: &Shot) -> Rect {
        let (then, now) = (earlier.camera, self.shot.camera);
        if then == now || self.shot.look.torus || earlier.arrangement != self.shot.arrangement {
            return self.rect;
        }
        let size = then.picture().size.map(|side| side / then.scale);
        self.to_points(now.to_picture(Area { corner: then.to_plane([0.0; 2]), size }))
    }

    fn repeats(&self) -> bool {
        self.shot.arrangement.repeating().is_some()
    }

    fn pixel(&self, at: Pos2) -> Point {
        [0, 1].map(|axis| f64::from(at[axis] - self.rect.min[axis]) * self.pixels_per_point)
    }

    fn to_points(&self, pixels: Area) -> Rect {
        let [[x, y], [width, height]] =
            [pixels.corner, pixels.size].map(|pair| pair.map(|part| (part / self.pixels_per_point) as f32));
        Rect::from_min_size(pos2(x, y) + self.rect.min.to_vec2(), vec2(width, height))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_found_where_it_is_outlined_at_any_density() {
        for pixels_per_point in [1.0, 1.5, 2.0] {
            for chosen in [None, Some(1)] {
                let mut lens = Lens::new(&[Size::new(20, 10), Size::new(9, 16)], chosen, Look::default());
                lens.frame(Rect::from_min_size(pos2(10.0, 30.0), vec2(600.0, 400.0)), pixels_per_point);
                let place = Place::new(1, 8, 3);
                let outlines = lens.outlines(Region::around(place.into(), Size::new(1, 1)));
                assert_eq!(outlines.len() > 1, chosen.is_some(), "a lone world repeats");
                assert!(outlines.iter().all(|outline| lens.place(outline.center()) == Some(place)));
                assert_eq!(lens.shot.camera.viewport.width as f32, 600.0 * pixels_per_point);
            }
        }
    }
}
