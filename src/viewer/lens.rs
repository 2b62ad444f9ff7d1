//! The part of the window that shows the field, and the way from its points to cells and back.

use egui::{Pos2, Rect, Vec2, pos2};

use super::shapes::{Region, Spot};
use super::worlds::Worlds;
use crate::colour::Look;
use crate::field::{Area, Place, Point, Size};
use crate::render::{Position, Rectangle, Shot, View};

pub(super) struct Lens {
    pub shot: Shot,
    /// Where the picture is in the window, in points.
    rect: Rect,
    pixels_per_point: f64,
    /// The one world to show, once it exists.
    chosen: Option<u32>,
    worlds: Worlds,
    /// Where the live cells of an open world were when it was last fitted.
    live: Option<View>,
    /// Whether everything is kept in sight as the window is resized and worlds appear.
    fitted: bool,
}

impl Lens {
    pub fn new(worlds: &Worlds, live: Option<Area>, chosen: Option<u32>, look: Look) -> Self {
        let mut lens = Self {
            shot: Shot::fitted(Size::new(1, 1), worlds.arranged(None), look),
            rect: Rect::ZERO,
            pixels_per_point: 1.0,
            chosen,
            worlds: worlds.clone(),
            live: live.map(View::from),
            fitted: true,
        };
        lens.arrange();
        lens
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn has_viewport(&self, rect: Rect, pixels_per_point: f32) -> bool {
        (self.rect, self.pixels_per_point) == (rect, pixels_per_point.into())
    }

    pub fn set_viewport(&mut self, rect: Rect, pixels_per_point: f32) {
        let [width, height] = [rect.width(), rect.height()].map(|side| (side * pixels_per_point).round());
        self.shot.camera.viewport = Size::new((width as u32).max(1), (height as u32).max(1));
        (self.rect, self.pixels_per_point) = (rect, pixels_per_point.into());
        self.arrange();
    }

    pub fn set_worlds(&mut self, worlds: &Worlds) {
        if self.worlds != *worlds {
            // The camera of one topology may be far outside a world of another.
            self.fitted |= self.worlds.topology != worlds.topology;
            self.worlds = worlds.clone();
            self.arrange();
        }
    }

    /// The world that is shown alone, unless all are shown.
    pub fn world(&self) -> Option<u32> {
        self.chosen.filter(|&world| (world as usize) < self.worlds.sizes.len())
    }

    pub fn show_world(&mut self, world: Option<u32>) {
        (self.chosen, self.fitted) = (world, true);
        self.arrange();
    }

    /// Shows everything. In an open world, that means the `live` cells.
    pub fn fit(&mut self, live: Option<Area>) {
        (self.live, self.fitted, self.shot.orbit) = (live.map(View::from), true, Default::default());
        self.arrange();
    }

    /// Moves no more than it takes to keep the `live` cells of an open world in sight.
    pub fn follow(&mut self, live: Option<Area>) {
        self.live = live.map(View::from);
        self.shot.camera = self.shot.camera.following(&self.shot.arrangement, self.live);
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
        self.shot.arrangement = self.worlds.arranged(self.world());
        self.shot.look.torus &= self.shot.arrangement.wraps();
        if self.fitted {
            self.shot.fit(self.live);
        }
    }

    /// Points along a cell's side, when the field is shown flat.
    pub fn cell_side(&self) -> f32 {
        (self.shot.camera.scale / self.pixels_per_point) as f32
    }

    /// The cell at a position. On a torus it is the same for every copy of the world.
    pub fn cell(&self, at: Pos2) -> Option<Spot> {
        self.shot.pick(self.pixel(at)).map(|(world, Point { x, y })| Spot { world, x, y })
    }

    /// The cell at a position, in the copy of its world that is shown there.
    pub fn spot(&self, at: Pos2) -> Option<Spot> {
        self.spot_in(self.cell(at)?.world, at)
    }

    /// The cell of this world that is closest to a position.
    pub fn spot_in(&self, world: u32, at: Pos2) -> Option<Spot> {
        let Shot { arrangement, camera, look, .. } = &self.shot;
        if look.torus {
            return self.cell(at);
        }
        let (area, position) = (arrangement.plot(world)?.area(), camera.to_map(self.pixel(at)));
        let closest = [0, 1].map(|axis| {
            let at = position[axis] - area.corner[axis];
            if arrangement.endless_axes()[axis] { at } else { at.clamp(0.0, area.size[axis] - 1.0) }
        });
        let [x, y] = camera.anchor.cell_at(closest).map(|at| at.clamp(-Point::LIMIT, Point::LIMIT));
        Some(Spot { world, x, y })
    }

    /// Where a region lies, in the copy of its world that its corner names.
    pub fn outline(&self, Region { corner, size }: Region) -> Option<Rect> {
        let Shot { arrangement, camera, look, .. } = &self.shot;
        let plot = arrangement.plot(corner.world).filter(|_| !look.torus)?;
        let [x, y] = camera.anchor.position_of([corner.x, corner.y]);
        Some(
            self.to_points(camera.to_picture(Rectangle::new([plot.corner[0] + x, plot.corner[1] + y], size))),
        )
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
        self.to_points(now.to_picture(then.view().area_from(now.anchor)))
    }

    fn pixel(&self, at: Pos2) -> Position {
        [0, 1].map(|axis| f64::from(at[axis] - self.rect.min[axis]) * self.pixels_per_point)
    }

    fn to_points(&self, pixels: Rectangle) -> Rect {
        /// What lies further outside the window is moved to here, or it would upset egui's single precision.
        const FAR: f64 = 1e7;
        let point = |pixel: Position| {
            let [x, y] = pixel.map(|at| (at / self.pixels_per_point).clamp(-FAR, FAR) as f32);
            pos2(x, y) + self.rect.min.to_vec2()
        };
        Rect::from_min_max(point(pixels.corner), point(pixels.end()))
    }
}

#[cfg(test)]
mod tests {
    use egui::vec2;

    use super::*;
    use crate::field::Topology;

    #[test]
    fn a_cell_is_found_where_it_is_outlined_at_any_density() {
        for pixels_per_point in [1.0, 1.5, 2.0] {
            for chosen in [None, Some(1)] {
                let worlds =
                    Worlds { sizes: vec![Size::new(20, 10), Size::new(9, 16)], topology: Topology::TORUS };
                let mut lens = Lens::new(&worlds, None, chosen, Look::default());
                lens.set_viewport(
                    Rect::from_min_size(pos2(10.0, 30.0), vec2(600.0, 400.0)),
                    pixels_per_point,
                );
                let place = Place::new(1, 8, 3);
                let outlines = lens.outlines(Region::around(place.into(), Size::new(1, 1)));
                assert_eq!(outlines.len() > 1, chosen.is_some(), "a lone world repeats");
                assert!(outlines.iter().all(|outline| lens.cell(outline.center()) == Some(place.into())));
                assert_eq!(lens.shot.camera.viewport.width as f32, 600.0 * pixels_per_point);
            }
        }
    }
}
