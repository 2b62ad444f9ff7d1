//! Where worlds lie on the *map*: the flat surface that the camera looks at, measured in cells.

use std::sync::Arc;

use super::geometry::{Position, Rectangle};
use crate::colour::Look;
use crate::error::{Error, Result};
use crate::field::{Place, Size, Topology};

/// A world and its place on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plot {
    /// The world's number.
    pub world: u32,
    /// Along an open axis the world has no size, and this is 1.
    pub size: Size,
    /// Where its top left lies on the map.
    pub corner: Position,
}

impl Plot {
    /// The part of the map that it covers.
    pub fn area(&self) -> Rectangle {
        Rectangle::new(self.corner, self.size)
    }
}

/// One world, or several tori side by side. It is cheap to clone.
///
/// It stays the same while an open world grows, so a picture that was asked for earlier can still be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    /// At least one, in order of world.
    plots: Arc<[Plot]>,
    bounds: Rectangle,
    topology: Topology,
    /// Whether a lone torus fills the map with copies of itself.
    tiled: bool,
    hexagonal: bool,
}

impl Arrangement {
    /// The chosen world alone, which must exist, or else all of them. Each is shown once, with square cells.
    pub fn new(sizes: &[Size], topology: Topology, chosen: Option<u32>) -> Self {
        match chosen {
            None if topology == Topology::TORUS => Self::all(sizes),
            _ => {
                let world = chosen.unwrap_or(0);
                Self { topology, ..Self::one(world, topology.sides_or(sizes[world as usize], 1)) }
            }
        }
    }

    /// One torus.
    pub(crate) fn one(world: u32, size: Size) -> Self {
        let plot = Plot { world, size, corner: [0.0; 2] };
        Self {
            plots: [plot].into(),
            bounds: plot.area(),
            topology: Topology::TORUS,
            tiled: false,
            hexagonal: false,
        }
    }

    /// Tori in rows, with the first one's corner at the origin.
    pub(crate) fn all(sizes: &[Size]) -> Self {
        if let [size] = sizes {
            return Self::one(0, *size);
        }
        let mut sides: Vec<u32> = sizes.iter().map(|size| size.width.min(size.height)).collect();
        sides.sort_unstable();
        let gap = f64::from((sides[(sides.len() - 1) / 2] / 8).max(2));
        let spaced = |size: &Size| [size.width, size.height].map(|side| f64::from(side) + gap);
        let total: f64 = sizes.iter().map(|size| spaced(size).iter().product::<f64>()).sum();
        // The rows get about the shape of a screen. Their width grows in leaps, so that a new world seldom moves
        // the others.
        let leap: f64 = 1.25;
        let narrow = leap.powf((total * 2.2).sqrt().log(leap).ceil());
        let [narrow, wide] = [narrow, leap * narrow].map(|width| Self::in_rows(sizes, gap, width));
        // With few worlds, a little more width can save a whole row.
        let screen_width = |rows: &Self| rows.bounds.size[0].max(rows.bounds.size[1] * 16.0 / 9.0);
        if screen_width(&wide) < 0.85 * screen_width(&narrow) { wide } else { narrow }
    }

    fn in_rows(sizes: &[Size], gap: f64, row_width: f64) -> Self {
        let (mut next, mut extent) = ([0.0; 2], [0.0f64; 2]);
        let place = |(world, &size): (u32, &Size)| {
            if next[0] > 0.0 && next[0] + f64::from(size.width) > row_width {
                next = [0.0, extent[1] + gap];
            }
            let plot = Plot { world, size, corner: next };
            next[0] += f64::from(size.width) + gap;
            extent = [0, 1].map(|axis| extent[axis].max(plot.area().end()[axis]));
            plot
        };
        let plots = (0..).zip(sizes).map(place).collect();
        Self {
            plots,
            bounds: Rectangle { corner: [0.0; 2], size: extent }.grown(gap),
            topology: Topology::TORUS,
            tiled: false,
            hexagonal: false,
        }
    }

    /// The same worlds, with a lone torus repeated or not.
    pub fn tiled(self, tiled: bool) -> Self {
        Self { tiled, ..self }
    }

    /// The same worlds, with the cells and the copies that a look gives them under a rule.
    pub fn with_look(self, rule_is_hexagonal: bool, look: &Look) -> Self {
        Self { hexagonal: rule_is_hexagonal && !look.squares && !look.torus, ..self.tiled(look.tile) }
    }

    /// Whether its cells are drawn as hexagons.
    pub fn is_hexagonal(&self) -> bool {
        self.hexagonal
    }

    /// Whether it was made for worlds like these.
    pub fn suits(&self, sizes: &[Size], topology: Topology) -> bool {
        let size_of = |plot: &Plot| sizes.get(plot.world as usize).map(|&size| topology.sides_or(size, 1));
        self.topology == topology && self.plots.iter().all(|plot| size_of(plot) == Some(plot.size))
    }

    pub(crate) fn check_look(&self, look: &Look) -> Result<()> {
        if look.torus && !self.wraps() {
            return Err(Error::input(
                "only a field whose edges wrap as a plain torus can be shown as a 3D torus",
            ));
        }
        Ok(())
    }

    /// How the worlds' sides are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Whether the worlds are plain tori, whose opposite sides are drawn as joined.
    pub fn wraps(&self) -> bool {
        self.topology == Topology::TORUS
    }

    /// Whether the world goes on without end across, and down.
    pub(crate) fn open_axes(&self) -> [bool; 2] {
        self.topology.open_axes()
    }

    /// The torus, if just one is shown.
    pub fn lone_torus(&self) -> Option<&Plot> {
        self.plots.first().filter(|_| self.plots.len() == 1 && self.wraps())
    }

    /// The torus that fills the map with its copies, if one does.
    pub fn repeating(&self) -> Option<&Plot> {
        self.lone_torus().filter(|_| self.tiled)
    }

    /// The worlds shown, in order.
    pub(crate) fn plots(&self) -> &[Plot] {
        &self.plots
    }

    /// Where a world lies, if it is shown.
    pub fn plot(&self, world: u32) -> Option<&Plot> {
        self.plots.get(world.checked_sub(self.plots[0].world)? as usize)
    }

    /// Whether a world or its copies cover the whole map across, and down.
    pub fn endless_axes(&self) -> [bool; 2] {
        self.open_axes().map(|open| open || self.repeating().is_some())
    }

    /// An area of the map, with its extent along each endless axis replaced by that of `endless`.
    pub(crate) fn extended(&self, area: Rectangle, endless: Rectangle) -> Rectangle {
        let pick = [0, 1].map(|axis| if self.endless_axes()[axis] { endless } else { area });
        Rectangle { corner: [pick[0].corner[0], pick[1].corner[1]], size: [pick[0].size[0], pick[1].size[1]] }
    }

    /// Each world that lies in an area, with the part of the area that it fills.
    pub(crate) fn within(&self, area: Rectangle) -> impl Iterator<Item = (&Plot, Rectangle)> {
        let filled = move |plot: &Plot| match self.endless_axes() {
            [true, true] => Some(area),
            _ => self.extended(plot.area(), area).intersection(area),
        };
        self.plots.iter().filter_map(move |plot| Some((plot, filled(plot)?)))
    }

    /// What a fitted camera shows, along each axis that is not open.
    pub fn bounds(&self) -> Rectangle {
        self.bounds
    }

    /// The world at a point, unless that lies between worlds or beyond a side.
    pub(crate) fn plot_at(&self, point: Position) -> Option<&Plot> {
        let endless = self.endless_axes();
        self.plots.iter().find(|plot| {
            let (corner, end) = (plot.corner, plot.area().end());
            (0..2).all(|axis| endless[axis] || (corner[axis]..end[axis]).contains(&point[axis]))
        })
    }

    /// The middle of a cell of a torus, if its world is shown. If that repeats, the copy closest to `near` is taken.
    pub fn point_of(&self, place: Place, near: Position) -> Option<Position> {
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

    fn place_at(arrangement: &Arrangement, position: Position) -> Option<Place> {
        let plot = arrangement.plot_at(position)?;
        let [x, y] = [0, 1].map(|axis| (position[axis] - plot.corner[axis]).floor() as i64);
        let (x, y) = plot.size.wrap(x, y);
        Some(Place::new(plot.world, x, y))
    }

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
            assert_eq!(place_at(&all, all.point_of(place, [0.0; 2]).unwrap()), Some(place));
        }
        let [width, height] = all.bounds().size;
        assert!((1.0..3.0).contains(&(width / height)), "{width} by {height}");
        assert_eq!(place_at(&all, [-1.0, 0.0]), None);
    }

    #[test]
    fn one_world_repeats_only_if_it_is_tiled() {
        let one = Arrangement::one(3, Size::new(10, 6));
        assert_eq!(place_at(&one, [-0.5, 13.0]), None);
        let one = one.tiled(true);
        assert_eq!(place_at(&one, [-0.5, 13.0]), Some(Place::new(3, 9, 1)));
        assert_eq!(one.point_of(Place::new(3, 9, 1), [0.0, 12.0]), Some([-0.5, 13.5]));
        assert_eq!(one.point_of(Place::new(2, 0, 0), [0.0; 2]), None);
    }
}
