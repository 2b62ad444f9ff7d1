//! Where worlds lie on the plane that the camera looks at. The plane is measured in cells.

use std::sync::Arc;

use crate::field::{Place, Size};

/// A position on the plane, in cells, or in a picture, in pixels. Both have `y` downward, and whole numbers
/// at the corners.
pub(crate) type Point = [f64; 2];

/// A rectangle of the plane or of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    /// The top left.
    pub corner: Point,
    pub size: [f64; 2],
}

impl Area {
    pub fn new(corner: Point, size: Size) -> Self {
        Self { corner, size: [size.width.into(), size.height.into()] }
    }

    /// The bottom right.
    pub fn end(self) -> Point {
        [0, 1].map(|axis| self.corner[axis] + self.size[axis])
    }

    pub fn centre(self) -> Point {
        [0, 1].map(|axis| self.corner[axis] + self.size[axis] / 2.0)
    }

    pub fn contains(self, point: Point) -> bool {
        (0..2).all(|axis| (self.corner[axis]..self.end()[axis]).contains(&point[axis]))
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { corner: self.corner.map(|at| at - margin), size: self.size.map(|side| side + 2.0 * margin) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let corner = [0, 1].map(|axis| self.corner[axis].max(other.corner[axis]));
        let size = [0, 1].map(|axis| self.end()[axis].min(other.end()[axis]) - corner[axis]);
        size.iter().all(|&side| side > 0.0).then_some(Self { corner, size })
    }
}

/// A world and its place on the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plot {
    pub world: u32,
    pub size: Size,
    pub corner: Point,
}

impl Plot {
    pub fn area(&self) -> Area {
        Area::new(self.corner, self.size)
    }
}

/// One world that repeats across its wrapped edges, or all worlds side by side. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arrangement {
    /// At least one, in order of world.
    plots: Arc<[Plot]>,
    bounds: Area,
}

impl Arrangement {
    /// One world, which fills the plane with copies of itself.
    pub fn one(world: u32, size: Size) -> Self {
        let plot = Plot { world, size, corner: [0.0; 2] };
        Self { plots: [plot].into(), bounds: plot.area() }
    }

    /// All worlds in rows, with the first one's corner at the origin. A lone world repeats.
    pub fn all(sizes: &[Size]) -> Self {
        if let [size] = sizes {
            return Self::one(0, *size);
        }
        let mut sides: Vec<u32> = sizes.iter().map(|size| size.width.min(size.height)).collect();
        sides.sort_unstable();
        let gap = f64::from((sides[sides.len() / 2] / 8).max(2));
        let spaced = |size: &Size| [size.width, size.height].map(|side| f64::from(side) + gap);
        let total: f64 = sizes.iter().map(|size| spaced(size).iter().product::<f64>()).sum();
        // About as wide as a screen. It grows in leaps, so that a new world seldom moves the others.
        let leap: f64 = 1.25;
        let row_width = leap.powf((total * 2.2).sqrt().log(leap).ceil());

        let (mut next, mut extent) = ([0.0; 2], [0.0f64; 2]);
        let place = |(world, &size): (u32, &Size)| {
            if next[0] > 0.0 && next[0] + f64::from(size.width) > row_width {
                next = [0.0, extent[1] + gap];
            }
            let plot = Plot { world, size, corner: next };
            next[0] += spaced(&size)[0];
            extent = [0, 1].map(|axis| extent[axis].max(plot.area().end()[axis]));
            plot
        };
        let plots = (0..).zip(sizes).map(place).collect();
        Self { plots, bounds: Area { corner: [0.0; 2], size: extent }.grown(gap) }
    }

    /// The world that fills the plane, if only one is shown.
    pub fn repeating(&self) -> Option<&Plot> {
        self.plots.first().filter(|_| self.plots.len() == 1)
    }

    /// The worlds shown, in order.
    pub fn plots(&self) -> &[Plot] {
        &self.plots
    }

    pub fn plot(&self, world: u32) -> Option<&Plot> {
        self.plots.get(world.checked_sub(self.plots[0].world)? as usize)
    }

    /// Each world that lies in an area, with the part of the area that it fills.
    pub fn within(&self, area: Area) -> impl Iterator<Item = (&Plot, Area)> {
        let filled =
            move |plot: &Plot| self.repeating().map_or(plot.area().intersection(area), |_| Some(area));
        self.plots.iter().filter_map(move |plot| Some((plot, filled(plot)?)))
    }

    /// What a fitted camera shows.
    pub fn bounds(&self) -> Area {
        self.bounds
    }

    /// The cell at a point, unless that lies between worlds.
    pub fn place_at(&self, point: Point) -> Option<Place> {
        let plot = self.repeating().or_else(|| self.plots.iter().find(|plot| plot.area().contains(point)))?;
        let [x, y] = [0, 1].map(|axis| (point[axis] - plot.corner[axis]).floor() as i64);
        let (x, y) = plot.size.wrap(x, y);
        Some(Place::new(plot.world, x, y))
    }

    /// The middle of a cell, if its world is shown. Of a repeating world's copies, the one closest to `near`.
    pub fn point_of(&self, place: Place, near: Point) -> Option<Point> {
        let area = self.plot(place.world)?.area();
        Some([0, 1].map(|axis| {
            let at = area.corner[axis] + f64::from([place.x, place.y][axis]) + 0.5;
            let copies = self.repeating().map_or(0.0, |_| ((near[axis] - at) / area.size[axis]).round());
            at + copies * area.size[axis]
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_worlds_lie_apart_in_about_the_shape_of_a_screen() {
        let sizes: Vec<_> = (0..1000).map(|i| Size::new(8 + i * 7 % 40, 8 + i * 11 % 30)).collect();
        let all = Arrangement::all(&sizes);
        for (index, plot) in all.plots().iter().enumerate() {
            assert_eq!(all.bounds().intersection(plot.area()), Some(plot.area()));
            assert!(
                all.plots()[..index].iter().all(|other| other.area().intersection(plot.area()).is_none())
            );
            let place = Place::new(plot.world, 7, 3);
            assert_eq!(all.place_at(all.point_of(place, [0.0; 2]).unwrap()), Some(place));
        }
        let [width, height] = all.bounds().size;
        assert!((1.0..3.0).contains(&(width / height)), "{width} by {height}");
        assert_eq!(all.place_at([-1.0, 0.0]), None);
    }

    #[test]
    fn one_world_repeats() {
        let one = Arrangement::one(3, Size::new(10, 6));
        assert_eq!(one.place_at([-0.5, 13.0]), Some(Place::new(3, 9, 1)));
        assert_eq!(one.point_of(Place::new(3, 9, 1), [0.0, 12.0]), Some([-0.5, 13.5]));
        assert_eq!(one.point_of(Place::new(2, 0, 0), [0.0; 2]), None);
    }
}
