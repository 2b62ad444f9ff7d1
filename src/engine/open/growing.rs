//! An open world on a bounded engine, which is replaced by another before any cell can reach its sides.
//!
//! Nothing travels further in a step than the rule's range. So with `n` ranges of empty cells between the pattern and
//! every side, the next `n` steps on a torus are those of the plane. After them the margin is looked at again. When it
//! has worn thin, the cells move to a new engine that is fitted around them, so the stored rectangle grows, shrinks or
//! follows a ship.

use std::sync::Arc;

use super::margin::{self, Margins};
use super::shape::Shape;
use crate::engine::bounded::{Bounded, Selected};
use crate::engine::forward::forward;
use crate::engine::{Backend, Checkpoint, Engine, Planes, Progress};
use crate::error::{Error, Result, message};
use crate::field::{
    Area, Blank, Cell, CellRun, CompactCells, Field, Patch, Place, Point, Rect, Size, Topology, World,
    Wormholes,
};
use crate::memory::ensure_room;
use crate::rule::Rule;
use crate::setup::Setup;

/// Up to this many cells within its bounds, a pattern runs on the CPU under `auto`, and no GPU is opened for it.
pub(super) const SMALL_PLANE_CELLS: u128 = 1 << 22;

pub(super) struct Growing {
    bounded: Arc<Bounded>,
    shape: Shape,
    inner: Box<dyn Engine>,
    placement: Placement,
    /// No step up to this one can be changed by the sides.
    safe_until: u64,
    moves: u32,
}

/// Where and how the inner engine holds its cells.
#[derive(Clone, Copy)]
struct Placement {
    area: Area,
    backend: Backend,
    margins: Margins,
}

impl Growing {
    /// An engine that holds `cells`. All else comes from `setup`. Also gives the note on why `auto` took the CPU.
    pub fn new(
        bounded: Arc<Bounded>,
        setup: &Setup,
        cells: &Arc<CompactCells>,
    ) -> Result<(Self, Option<String>)> {
        let shape = Shape::of(setup);
        let (Selected { engine, note, .. }, placement) = build(&bounded, shape, setup, cells, None, 0)?;
        Ok((Self { bounded, shape, inner: engine, placement, safe_until: 0, moves: 0 }, note))
    }

    /// The rectangle that the inner engine holds.
    pub fn stored(&self) -> Area {
        self.placement.area
    }

    /// Moves the cells to a new inner engine, which also holds `more`. A failure changes nothing.
    fn move_cells(&mut self, more: Option<Area>) -> Result<()> {
        let read = |corner, size| self.read_at(0, corner, size);
        let cells = Arc::new(CompactCells::read(self.background(), &self.areas(0)?, read)?);
        let blank = Setup::new(self.rule().clone(), World::new(Size::new(1, 1), Blank));
        let setup = Setup { step: self.step(), tally: self.tally()?, ..blank };
        let (selected, placement) = build(&self.bounded, self.shape, &setup, &cells, more, self.moves + 1)?;
        if let Some(note) = selected.note.as_ref().filter(|_| self.current_backend() == Some(Backend::Gpu)) {
            self.bounded.options.listener.tell(note);
        }
        (self.inner, self.placement, self.moves) = (selected.engine, placement, self.moves + 1);
        self.safe_until = self.safe_for(cells.bounds());
        Ok(())
    }

    /// The last step that is safe if all cells lie within `bounds`.
    fn safe_for(&self, bounds: Option<Area>) -> u64 {
        let clearance = |bounds| margin::clearance(bounds, self.placement.area, self.topology());
        self.step().saturating_add(bounds.map_or(u64::MAX, clearance) / self.range())
    }

    fn range(&self) -> u64 {
        self.rule().range().into()
    }

    /// How many steps are sure to keep every cell at a position that a file can name. It is at least one.
    fn steps_within_limit(&self) -> Result<u64> {
        let Shape { size, topology, .. } = self.shape;
        let limit = topology.extent(size);
        let clearance = |area| margin::clearance(area, limit, topology) / self.range();
        if clearance(self.placement.area) > 0 {
            return Ok(u64::MAX);
        }
        match self.bounds(0)?.map_or(u64::MAX, clearance) {
            0 => Err(Error::run(format!(
                "the field cannot grow beyond step {}: the pattern has reached the limit of positions, 2^62",
                self.step()
            ))),
            steps => Ok(steps),
        }
    }

    /// Makes at least one more step safe.
    fn make_room(&mut self) -> Result<()> {
        // The margins may have been chosen under a rule of shorter range.
        let alarm = self.placement.margins.alarm(self.placement.area, self.topology()).max(self.range());
        let (areas, steps_to_a_side) = (self.areas(0)?, alarm / self.range());
        self.safe_until = self.safe_for(areas.iter().copied().reduce(Area::union));
        if self.safe_until - self.step() >= steps_to_a_side {
            return Ok(());
        }
        // Occupied tiles reach into the rim, but their cells may not.
        let rim = margin::rim(self.placement.area, alarm, self.topology());
        let reached =
            |strip: &Area| areas.iter().filter_map(|area| area.intersection(*strip)).reduce(Area::union);
        for (corner, size) in rim.iter().filter_map(reached).flat_map(Area::readable_pieces) {
            if self.read_at(0, corner, size)?.bounds(self.background()).is_some() {
                return self.move_cells(None).map_err(|cause| {
                    Error::run(message![
                        format!("the field cannot grow beyond step {}: ", self.step()),
                        cause
                    ])
                });
            }
        }
        self.safe_until = self.step() + steps_to_a_side;
        Ok(())
    }
}

/// Fails if cells with these bounds could not be stored. It costs nothing, however large they are.
pub(super) fn check_fit(bounded: &Bounded, shape: Shape, bounds: Area) -> Result<()> {
    let margins = Margins::new(&bounded.options, Backend::Cpu, 1, 0).thinnest();
    let (_, size) = margins.around(bounds, shape.size, shape.topology)?;
    ensure_room(size.cells() / 8, format_args!("a field of {size}"))
}

/// An inner engine that holds `cells` and has room for `more`. All else comes from `setup`.
fn build(
    bounded: &Arc<Bounded>,
    shape: Shape,
    setup: &Setup,
    cells: &Arc<CompactCells>,
    more: Option<Area>,
    moves: u32,
) -> Result<(Selected, Placement)> {
    let Shape { size, topology, chance_origin } = shape;
    let centre = Area::from(Size::new(1, 1));
    // Kernels draw for a whole word at once, so words must begin where the blocks of draws do.
    let phase = Point::new(chance_origin.x.rem_euclid(32), 0);
    let bounds = cells.bounds().into_iter().chain(more).reduce(Area::union).unwrap_or(centre);
    let backend = match bounded.wanted() {
        Backend::Auto if bounds.cells() <= SMALL_PLANE_CELLS => Backend::Cpu,
        backend => backend,
    };
    let with = |margins: Margins| {
        let (corner, size) = margins.around(bounds.moved(Point::new(-phase.x, 0)), size, topology)?;
        let corner = corner.plus(phase);
        let inner = Setup {
            step: setup.step,
            tally: setup.tally,
            topology: topology.closed(),
            corner: Point::new(
                corner.x.wrapping_sub(chance_origin.x),
                corner.y.wrapping_sub(chance_origin.y),
            ),
            ..Setup::new(setup.rule.clone(), cells.world(corner, size))
        };
        let selected = bounded.select(&inner, backend)?;
        let placement = Placement { area: Area::at(corner, size), backend: selected.backend, margins };
        Ok((selected, placement))
    };
    let margins = Margins::new(&bounded.options, backend, setup.rule.range(), moves);
    with(margins).or_else(|cause: Error| {
        log::warn!("trying thinner margins: {cause}");
        with(margins.thinnest())
    })
}

impl Field for Growing {
    forward!(inner: wormholes, background);

    fn sizes(&self) -> &[Size] {
        std::slice::from_ref(&self.shape.size)
    }

    fn topology(&self) -> Topology {
        self.shape.topology
    }

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        self.read_at(world, Area::from(rect).corner(), rect.size)
    }

    fn read_at(&self, world: u32, corner: Point, size: Size) -> Result<Patch> {
        let Area { x, y, .. } = self.placement.area;
        self.inner.read_at(world, Point::new(corner.x.saturating_sub(x), corner.y.saturating_sub(y)), size)
    }

    fn areas(&self, world: u32) -> Result<Vec<Area>> {
        Ok(self
            .inner
            .areas(world)?
            .into_iter()
            .map(|area| area.moved(self.placement.area.corner()))
            .collect())
    }
}

#[deny(clippy::missing_trait_methods)]
impl Engine for Growing {
    forward!(inner: rule, step, tally, checkpoint_bytes, checkpoint_room, is_settled, wait, traffic, kernel);
    forward!(inner: gpu, next_row, population, spacing);

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        let (end, mut stopped) = (self.step() + steps, false);
        while self.step() < end {
            if stopped {
                return Err(Error::Interrupted);
            }
            if !self.is_settled() && self.step() >= self.safe_until {
                self.make_room()?;
            }
            let stop = if self.is_settled() {
                end
            } else {
                end.min(self.safe_until).min(self.step().saturating_add(self.steps_within_limit()?))
            };
            self.inner.advance_watched(stop - self.step(), &mut |step| {
                let flow = progress(step);
                stopped |= flow.is_break();
                flow
            })?;
        }
        Ok(())
    }

    fn write(&mut self, cells: &[(Place, Cell)], _: Wormholes) -> Result<()> {
        self.paint(0, &CellRun::of_places(cells))
    }

    fn paint(&mut self, world: u32, runs: &[CellRun]) -> Result<()> {
        let empty = Cell::new(self.background());
        let painted = runs.iter().filter(|run| run.cell != empty).map(|run| run.area()).reduce(Area::union);
        if let Some(painted) = painted.filter(|&painted| !self.placement.area.contains(painted)) {
            self.move_cells(Some(painted))?;
        }
        self.safe_until = self.safe_until.min(self.safe_for(painted));
        let stored = self.placement.area;
        let within = runs.iter().filter(|run| (stored.y..stored.bottom()).contains(&run.y));
        let within = within.filter_map(|run| run.clipped(stored.x, stored.right()));
        let moved: Vec<_> =
            within.map(|run| CellRun { x: run.x - stored.x, y: run.y - stored.y, ..run }).collect();
        self.inner.paint(world, &moved)
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.safe_until = 0;
        self.inner.set_rule(rule)
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Box::new((self.placement, self.inner.checkpoint()?)))
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (placement, inner): &(Placement, Checkpoint) =
            checkpoint.downcast_ref().expect("a checkpoint returns to the kind of engine that took it");
        self.inner.restore(inner)?;
        (self.placement, self.safe_until) = (*placement, 0);
        Ok(())
    }

    fn current_backend(&self) -> Option<Backend> {
        self.inner.current_backend().or(Some(self.placement.backend))
    }

    /// Pictures need words that begin at multiples of 32. Where the draws of chance forbid that, cells are read instead.
    fn planes(&self) -> Option<Planes<'_>> {
        self.inner.planes().filter(|_| self.placement.area.x % 32 == 0)
    }

    fn planes_corner(&self) -> Point {
        self.placement.area.corner()
    }
}
