//! How cells get out of an engine.

use super::overview::{Overview, StateValues};
use super::{Area, Cell, Patch, Place, Point, Rect, Size, Topology, Wormholes, bounds};
use crate::error::Result;

/// Worlds as they stand now, wherever they are kept.
///
/// The open plane is one world, whose size is that of its *first field*. The calls that take a [`Rect`] or a
/// [`Place`] see only that part of it. Those that take a [`Point`] or an [`Area`] count from the same corner, and
/// see all of it.
pub(crate) trait Field {
    fn sizes(&self) -> &[Size];

    fn wormholes(&self) -> &Wormholes;

    /// It is the same for all worlds. Only tori can have more than one world, or links.
    fn topology(&self) -> Topology {
        Topology::TORUS
    }

    /// The state of an empty cell.
    fn background(&self) -> u8 {
        0
    }

    /// Golly's position for the cell at 0,0 of world 0. Files count from there.
    fn origin(&self) -> Point {
        Point::centring(self.sizes()[0])
    }

    /// The cells of a rectangle that lies within the world.
    fn read(&self, world: u32, rect: Rect) -> Result<Patch>;

    /// Rectangles of a world, outside of which every cell is background with no well and no link. They do not
    /// overlap, and are sorted by their top row. Callers use them to pass over empty space.
    fn occupied(&self, world: u32) -> Result<Vec<Rect>> {
        Ok(vec![Rect::whole(self.sizes()[world as usize])])
    }

    fn cell(&self, place: Place) -> Result<Cell> {
        Ok(self.read(place.world, Rect::new(place.x, place.y, Size::new(1, 1)))?.get(0, 0))
    }

    /// The cells of a rectangle anywhere. It does not wrap: outside a bounded world it finds background.
    fn read_at(&self, world: u32, corner: Point, size: Size) -> Result<Patch> {
        let (wanted, whole) = (Area::at(corner, size), Area::from(self.sizes()[world as usize]));
        if whole.contains(wanted) {
            return self.read(world, wanted.within(whole));
        }
        let mut patch = Patch::filled(size, self.background());
        if let Some(shared) = whole.intersection(wanted) {
            let Rect { x, y, .. } = shared.within(wanted);
            patch.paste(x, y, &self.read(world, shared.within(whole))?);
        }
        Ok(patch)
    }

    /// As [`Self::occupied`], but for all of an open world.
    fn areas(&self, world: u32) -> Result<Vec<Area>> {
        Ok(self.occupied(world)?.into_iter().map(Area::from).collect())
    }

    /// The smallest rectangle that holds every cell that is not plain background, if there is such a cell.
    fn bounds(&self, world: u32) -> Result<Option<Area>> {
        bounds::find(self.areas(world)?, self.background(), |corner, size| self.read_at(world, corner, size))
    }

    /// Whether the cells are kept as a quadtree, so that they may be far too many to read one by one.
    fn is_quadtree(&self) -> bool {
        false
    }

    /// The mean of `values` in squares of `2^level` cells a side that cover `area`. The field chooses their grid.
    fn overview(&self, world: u32, area: Area, level: u32, values: &StateValues) -> Result<Overview> {
        let background = self.background();
        let mut overview = Overview::filled(area, level, Point::default(), values[usize::from(background)])?;
        let covered = overview.area();
        let parts = self.areas(world)?.into_iter().filter_map(|part| part.intersection(covered));
        for (corner, size) in parts.flat_map(Area::readable_pieces) {
            overview.add(corner, &self.read_at(world, corner, size)?, background, values);
        }
        Ok(overview)
    }
}
