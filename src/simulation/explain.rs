//! Why a cell does what it does next, wherever it lies.

use super::{Simulation, check};
use crate::engine::Engine;
use crate::error::Result;
use crate::field::{Area, Field, Patch, Place, Point, Rect, Seam, Size, Wormholes};
use crate::rule::resolve::{Explanation, Moment, Phase};

impl Simulation {
    /// Why a cell does what it does in the next step. On an open world it lists no cells as read, since a [`Place`]
    /// cannot name them.
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn explain(&self, world: u32, point: Point) -> Result<Explanation> {
        at(&*self.engine, world, point, self.phase(), self.chance_origin)
    }
}

fn at(
    engine: &dyn Engine,
    world: u32,
    point: Point,
    phase: Phase,
    chance_origin: Point,
) -> Result<Explanation> {
    check::area(engine, world, Area::at(point, Size::new(1, 1)))?;
    let topology = engine.topology();
    let rule = &engine.rule().on_field(engine.sizes()[0], topology);
    let moment = |corner: Point| Moment { step: engine.step(), corner: corner.minus(chance_origin) };
    if !topology.is_open() {
        let place = Place::new(world, point.x as u32, point.y as u32);
        let corner = Point::default();
        return Explanation::new(rule, engine, place, corner, moment(corner), phase);
    }
    // A rule that runs on an open world reads nothing beyond its range, so those cells can stand for the field.
    let range = rule.range();
    let corner = Point::new(point.x - i64::from(range), point.y - i64::from(range));
    let excerpt = Excerpt::read(engine, corner, 2 * range + 1)?;
    let explanation =
        Explanation::new(rule, &excerpt, Place::new(0, range, range), corner, moment(corner), phase)?;
    Ok(Explanation { read: Vec::new(), ..explanation })
}

/// A square of an open world, as a world of its own.
struct Excerpt {
    size: Size,
    cells: Patch,
    no_wormholes: Wormholes,
}

impl Excerpt {
    fn read(field: &dyn Field, corner: Point, side: u32) -> Result<Self> {
        let ([across, down], world) = (field.topology().axis_seams(), field.sizes()[0]);
        let size = Size::new(side, side);
        let mut cells = Patch::filled(size, 0);
        for (y, top, height) in pieces(corner.y, side, down, world.height) {
            for (x, left, width) in pieces(corner.x, side, across, world.width) {
                cells.paste(x, y, &field.read_at(0, Point::new(left, top), Size::new(width, height))?);
            }
        }
        Ok(Self { size, cells, no_wormholes: Wormholes::default() })
    }
}

/// Cuts `length` cells from position `first` on wherever they wrap around a side of `period` cells. Each piece has its
/// offset from `first`, its position in the world, and its length.
fn pieces(first: i64, length: u32, seam: Option<Seam>, period: u32) -> Vec<(u32, i64, u32)> {
    if seam != Some(Seam::WRAP) {
        return vec![(0, first, length)];
    }
    let (mut pieces, mut offset) = (Vec::new(), 0);
    while offset < length {
        let position = (first + i64::from(offset)).rem_euclid(period.into());
        let taken = (period - position as u32).min(length - offset);
        pieces.push((offset, position, taken));
        offset += taken;
    }
    pieces
}

impl Field for Excerpt {
    fn sizes(&self) -> &[Size] {
        std::slice::from_ref(&self.size)
    }

    fn wormholes(&self) -> &Wormholes {
        &self.no_wormholes
    }

    fn read(&self, _: u32, rect: Rect) -> Result<Patch> {
        Ok(self.cells.crop(rect))
    }
}
