//! The shape of a field, as the window knows it.

use super::shapes::{Region, Spot};
use crate::error::Result;
use crate::field::{Area, Cell, Field, Place, Point, Seam, Size, Topology};
use crate::render::Arrangement;

/// The sizes of a field's worlds, and how their sides are joined.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Worlds {
    /// A side along an open axis is 0.
    pub sizes: Vec<Size>,
    pub topology: Topology,
}

impl Worlds {
    pub fn of(field: &dyn Field) -> Self {
        Self { sizes: field.sizes().into(), topology: field.topology() }
    }

    pub fn arranged(&self, chosen: Option<u32>) -> Arrangement {
        Arrangement::new(&self.sizes, self.topology, chosen)
    }

    /// The size of world 0, with a length along each open axis that leaves room around the `live` cells.
    pub fn closed_size(&self, live: Option<Area>) -> Size {
        let longest = live.map_or(0, |live| live.width.max(live.height));
        self.topology.sides_or(self.sizes[0], (2 * longest.clamp(256, 4096) as u32).next_multiple_of(64))
    }

    /// The largest rectangle that fits in a world, if there is such a world.
    pub fn room_in(&self, world: u32) -> Option<Size> {
        self.sizes.get(world as usize).map(|&size| self.topology.sides_or(size, u32::MAX))
    }

    /// Whether all of a region's cells are different cells of its world. On a torus it may lie across the edges.
    pub fn fit(&self, Region { corner, size }: Region) -> bool {
        let last = corner.moved(i64::from(size.width) - 1, i64::from(size.height) - 1);
        self.room_in(corner.world).is_some_and(|room| size.width <= room.width && size.height <= room.height)
            && (self.topology == Topology::TORUS || (self.holds(corner) && self.holds(last)))
    }

    fn holds(&self, spot: Spot) -> bool {
        let (Some(size), open) = (self.sizes.get(spot.world as usize), self.topology.open_axes()) else {
            return false;
        };
        let within = |at: i64, side: u32, open: bool| open || (0..side.into()).contains(&at);
        Point::from(spot).is_within_limit()
            && within(spot.x, size.width, open[0])
            && within(spot.y, size.height, open[1])
    }

    /// The cell of a torus that a spot falls on.
    pub fn place(&self, spot: Spot) -> Option<Place> {
        self.sizes
            .get(spot.world as usize)
            .map(|&size| spot.place(self.topology.sides_or(size, Size::MAX_SIDE)))
    }
}

/// A cell's contents, if it exists. The window may name a cell of a world that has gone since, by Back or by
/// opening another field.
pub(super) fn cell_at(field: &dyn Field, spot: Spot) -> Result<Option<Cell>> {
    let read = || Ok(field.read_at(spot.world, spot.into(), Size::new(1, 1))?.get(0, 0));
    Worlds::of(field).holds(spot).then(read).transpose()
}

/// The topologies that the window offers, by name.
pub(super) const TOPOLOGIES: [(&str, Topology); 8] = {
    const TWIST: Seam = Seam::Joined { twisted: true, shift: 0 };
    [
        ("Torus", Topology::TORUS),
        ("Dead edges", Topology::DEAD),
        ("Open plane", Topology::PLANE),
        ("Klein bottle", Topology::Opposite { top_bottom: TWIST, left_right: Seam::WRAP }),
        ("Cross-surface", Topology::Opposite { top_bottom: TWIST, left_right: TWIST }),
        ("Sphere", Topology::Sphere),
        ("Horizontal tube", Topology::Opposite { top_bottom: Seam::WRAP, left_right: Seam::Open }),
        ("Vertical tube", Topology::Opposite { top_bottom: Seam::Open, left_right: Seam::WRAP }),
    ]
};

/// A name for any topology, also one that only a file can give.
pub(super) fn name_of(topology: Topology) -> &'static str {
    let Topology::Opposite { top_bottom, left_right } = topology else { return "Sphere" };
    match (TOPOLOGIES.iter().find(|(_, offered)| *offered == topology), [top_bottom, left_right]) {
        (Some((name, _)), _) => name,
        (_, [Seam::Joined { twisted: true, .. }, _] | [_, Seam::Joined { twisted: true, .. }]) => {
            "Klein bottle (as in the file)"
        }
        _ if topology.is_open() => "Strip",
        _ => "Shifted torus",
    }
}
