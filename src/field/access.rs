//! How cells get out of an engine.

use super::quadtree::{Canvas, Quadtree, Tree};
use super::{Area, Cell, Patch, Place, Point, Rect, Size, Topology, Wormholes, bounds};
use crate::error::Result;

/// Worlds as they stand now, wherever they are kept.
///
/// An open field is one world, whose size is 0 along each open axis. Its cells are reached by the calls that take a
/// [`Point`] or an [`Area`].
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

    /// Golly's position for the cell at 0,0 of world 0. It is 0 along an open axis.
    fn origin(&self) -> Point {
        self.topology().origin(self.sizes()[0])
    }

    /// The cells of a rectangle that lies within the world.
    fn read(&self, world: u32, rect: Rect) -> Result<Patch>;

    /// Rectangles of a bounded world, outside of which every cell is background with no well and no link. They do not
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

    /// As [`Self::occupied`], but also for an open world.
    fn areas(&self, world: u32) -> Result<Vec<Area>> {
        Ok(self.occupied(world)?.into_iter().map(Area::from).collect())
    }

    /// The smallest rectangle that holds every cell that is not plain background, if there is such a cell.
    fn bounds(&self, world: u32) -> Result<Option<Area>> {
        if let Some((states, wells)) = self.tree().zip(self.well_tree()) {
            return Ok(states.bounds().into_iter().chain(wells.bounds()).reduce(Area::union));
        }
        bounds::find(self.areas(world)?, self.background(), |corner, size| self.read_at(world, corner, size))
    }

    /// The states, if the engine keeps them as a quadtree. They may then be far too many to read one by one.
    fn tree(&self) -> Option<Tree<'_>> {
        None
    }

    /// Given along with [`Self::tree`]. It has state 1 wherever a cell is a well.
    fn well_tree(&self) -> Option<Tree<'_>> {
        None
    }

    /// A copy of all of a world's states, at Golly's positions.
    fn quadtree(&self, world: u32) -> Result<Quadtree> {
        if let Some(tree) = self.tree() {
            return Ok(tree.to_quadtree());
        }
        let origin = self.topology().origin(self.sizes()[world as usize]);
        let mut canvas = Canvas::new(self.background());
        for (corner, size) in self.areas(world)?.into_iter().flat_map(Area::readable_pieces) {
            canvas.patch(corner.x + origin.x, corner.y + origin.y, &self.read_at(world, corner, size)?)?;
        }
        Ok(canvas.finish())
    }
}
