//! Compares the field at two steps, cell by cell.

use crate::error::Result;
use crate::field::{Area, CompactCells, Field, Point, Size, Topology, Wormholes};
use crate::rule::resolve::Phase;
use crate::run::{Run, StateCounts};

/// All that a field holds, copied to the host.
pub(super) struct FieldCopy {
    summary: Summary,
    anchor: Point,
    /// For each world, the areas that are not known to be empty, and their cells.
    worlds: Vec<(Vec<Area>, CompactCells)>,
}

/// If two fields agree in this and in the cells of the first one's areas, the second has no cells elsewhere.
#[derive(PartialEq)]
struct Summary {
    sizes: Vec<Size>,
    wormholes: Wormholes,
    phase: Phase,
    states: StateCounts,
    wells: u64,
}

impl FieldCopy {
    pub fn of(run: &Run) -> Result<Self> {
        let field = run.field();
        let copy_world = |world| {
            let areas = field.areas(world)?;
            copy_cells(run, world, &areas, Point::default()).map(|cells| (areas, cells))
        };
        Ok(Self {
            summary: Summary::of(run)?,
            anchor: anchor_of(field)?,
            worlds: (0..field.sizes().len() as u32).map(copy_world).collect::<Result<_>>()?,
        })
    }

    /// How far the field has moved since the copy, if it is otherwise the same.
    pub fn shift_to(&self, run: &Run) -> Result<Option<Point>> {
        if Summary::of(run)? != self.summary {
            return Ok(None);
        }
        let anchor = anchor_of(run.field())?;
        let shift = Point::new(anchor.x - self.anchor.x, anchor.y - self.anchor.y);
        for (world, (areas, cells)) in (0..).zip(&self.worlds) {
            if copy_cells(run, world, areas, shift)? != *cells {
                return Ok(None);
            }
        }
        Ok(Some(shift))
    }
}

impl Summary {
    fn of(run: &Run) -> Result<Self> {
        Ok(Self {
            sizes: run.field().sizes().into(),
            wormholes: run.field().wormholes().clone(),
            phase: run.phase(),
            states: run.state_counts()?,
            wells: run.counts()?.wells,
        })
    }
}

/// The point that cells with these bounds are compared from. It follows them along the open axes only.
pub(super) fn anchor(bounds: Option<Area>, topology: Topology) -> Point {
    let (Point { x, y }, [open_x, open_y]) =
        (bounds.map(Area::corner).unwrap_or_default(), topology.open_axes());
    Point::new(if open_x { x } else { 0 }, if open_y { y } else { 0 })
}

fn anchor_of(field: &dyn Field) -> Result<Point> {
    let bounds = if field.topology().is_open() { field.bounds(0)? } else { None };
    Ok(anchor(bounds, field.topology()))
}

/// The cells that lie `shift` away from these areas, as if they lay in them.
fn copy_cells(run: &Run, world: u32, areas: &[Area], shift: Point) -> Result<CompactCells> {
    // The copy leaves out cells in one state, so that must not be a state in which a cell can hold a link.
    let (background, linked) = (run.rule().background(), run.rule().link_states());
    let left_out = if linked.contains(background) { u8::MAX } else { background };
    let read = |at: Point, size| run.field().read_at(world, Point::new(at.x + shift.x, at.y + shift.y), size);
    CompactCells::read(left_out, areas, read)
}
