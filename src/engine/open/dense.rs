//! An open world whose cells are stored one by one: as pages where those can hold it, and otherwise as one rectangle.
//!
//! Pages are for the plane on the CPU. The rectangle is for a GPU, for the reference engine, for tubes, for the rules
//! that pages cannot run, and for runs that are to skip nothing.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::growing::{self, Growing, SMALL_PLANE_CELLS};
use super::paged::Paged;
use super::shape::Shape;
use crate::engine::bounded::Bounded;
use crate::engine::forward::forward;
use crate::engine::{Backend, Checkpoint, Engine, Progress};
use crate::error::{Error, Result};
use crate::field::quadtree::Tree;
use crate::field::{Area, Cell, CellRun, CompactCells, Field, Place, Topology, Wormholes};
use crate::memory::ensure_room;
use crate::rule::{Rule, Tally};
use crate::setup::{PlaneCells, Setup};

/// Under `auto`, a large pattern goes to a GPU if its bounds have at most so many times the cells of its occupied
/// areas, and returns to pages once they have four times more than that.
const MOST_SPARSE_FOR_GPU: u128 = 8;
/// Under `auto`, that choice is made again after so many steps, and then after twice as many each time.
const FIRST_REVIEW_STEPS: u64 = 64 * 15;

pub(super) struct Dense {
    bounded: Arc<Bounded>,
    shape: Shape,
    store: Store,
    /// The steps that are left until the next review, and those that lead up to it in all.
    until_review: u64,
    review_steps: u64,
}

enum Store {
    Pages(Box<dyn Engine>),
    Rectangle(Growing),
}

impl Deref for Store {
    type Target = dyn Engine;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Pages(engine) => &**engine,
            Self::Rectangle(engine) => engine,
        }
    }
}

impl DerefMut for Store {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Pages(engine) => &mut **engine,
            Self::Rectangle(engine) => engine,
        }
    }
}

impl Dense {
    /// Also gives the note on why `auto` took the CPU.
    pub fn new(bounded: Arc<Bounded>, setup: &Setup) -> Result<(Self, Option<String>)> {
        let shape = Shape::of(setup);
        if let Some(PlaneCells::Tree(cells)) = &setup.plane {
            check_fit(&bounded, shape, &setup.rule, cells.tree())?;
        }
        let cells = setup.compact_cells()?;
        let (is_paged, note) = choose(&bounded, shape, &setup.rule, &cells.areas(), MOST_SPARSE_FOR_GPU);
        let (store, later_note) = build(&bounded, setup, &cells, is_paged)?;
        let (until_review, review_steps) = (FIRST_REVIEW_STEPS, FIRST_REVIEW_STEPS);
        Ok((Self { bounded, shape, store, until_review, review_steps }, note.or(later_note)))
    }

    /// The rectangle that is stored, unless pages are.
    pub fn rectangle(&self) -> Option<Area> {
        if let Store::Rectangle(growing) = &self.store { Some(growing.stored()) } else { None }
    }

    fn is_paged(&self) -> bool {
        matches!(self.store, Store::Pages(_))
    }

    /// Moves the cells to the other kind of store. A failure changes nothing.
    fn change_store(&mut self) -> Result<()> {
        let read = |corner, size| self.read_at(0, corner, size);
        let cells = Arc::new(CompactCells::read(self.background(), &self.areas(0)?, read)?);
        let setup =
            self.shape.setup(self.rule(), self.step(), self.tally()?, PlaneCells::Compact(cells.clone()));
        self.store = build(&self.bounded, &setup, &cells, !self.is_paged())?.0;
        Ok(())
    }

    /// Moves a pattern to a GPU once it is large and compact, and back once it has scattered.
    fn review(&mut self) -> Result<()> {
        self.review_steps = self.review_steps.saturating_mul(2);
        self.until_review = self.review_steps;
        let most_sparse = MOST_SPARSE_FOR_GPU * if self.is_paged() { 1 } else { 4 };
        let (is_paged, _) = choose(&self.bounded, self.shape, self.rule(), &self.areas(0)?, most_sparse);
        if is_paged != self.is_paged()
            && let Err(cause) = self.change_store()
        {
            log::info!("the plane stays where it is: {cause}");
        }
        Ok(())
    }
}

/// Whether pages could hold such a world.
fn may_be_paged(bounded: &Bounded, shape: Shape, rule: &Rule, bounds: Option<Area>) -> bool {
    matches!(bounded.wanted(), Backend::Cpu | Backend::Auto)
        && bounded.options.skip
        && shape.topology == Topology::PLANE
        && Paged::can_run(rule)
        && bounds.is_none_or(Paged::can_hold)
}

/// Whether pages are the better store for cells in these areas, with a note if that is only for want of a GPU.
fn choose(
    bounded: &Bounded,
    shape: Shape,
    rule: &Rule,
    areas: &[Area],
    most_sparse: u128,
) -> (bool, Option<String>) {
    let (bounds, occupied) =
        (areas.iter().copied().reduce(Area::union), areas.iter().map(|area| area.cells()).sum());
    let suits_gpu = SMALL_PLANE_CELLS < occupied && bounds.map_or(0, Area::cells) / most_sparse <= occupied;
    match may_be_paged(bounded, shape, rule, bounds) {
        true if suits_gpu && bounded.wanted() == Backend::Auto => {
            let note = bounded.note_on_missing_gpu();
            (note.is_some(), note)
        }
        is_paged => (is_paged, None),
    }
}

fn build(
    bounded: &Arc<Bounded>,
    setup: &Setup,
    cells: &Arc<CompactCells>,
    is_paged: bool,
) -> Result<(Store, Option<String>)> {
    if is_paged {
        return Ok((Store::Pages(Paged::build(bounded, setup, cells)?), None));
    }
    Growing::new(bounded.clone(), setup, cells).map(|(engine, note)| (Store::Rectangle(engine), note))
}

/// Fails if a quadtree's cells could not be stored. It costs little, however many they are.
pub(super) fn check_fit(bounded: &Bounded, shape: Shape, rule: &Rule, tree: Tree) -> Result<()> {
    let Some(bounds) = tree.bounds() else { return Ok(()) };
    if !may_be_paged(bounded, shape, rule, Some(bounds)) {
        return growing::check_fit(bounded, shape, bounds);
    }
    let cells: u128 = tree.areas().into_iter().map(Area::cells).sum();
    let purpose = format_args!("storing cells that span {}x{}", bounds.width, bounds.height);
    ensure_room((cells / 4).try_into().unwrap_or(u64::MAX), purpose)
}

impl Field for Dense {
    forward!(store: sizes, wormholes, topology, background, read, read_at, areas);
}

#[deny(clippy::missing_trait_methods)]
impl Engine for Dense {
    forward!(store: rule, step, tally, population, checkpoint_bytes, checkpoint_room, spacing, is_settled, wait);
    forward!(store: traffic, kernel, current_backend, gpu, planes, planes_corner, next_row);

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        let (end, mut stopped) = (self.step() + steps, false);
        while self.step() < end {
            if stopped {
                return Err(Error::Interrupted);
            }
            let is_reviewed = self.bounded.wanted() == Backend::Auto && !self.is_settled();
            if is_reviewed && self.until_review == 0 {
                self.review()?;
            }
            let (first, left) = (self.step(), end - self.step());
            let stepped = self.store.advance_watched(
                if is_reviewed { left.min(self.until_review) } else { left },
                &mut |step| {
                    let flow = progress(step);
                    stopped |= flow.is_break();
                    flow
                },
            );
            self.until_review = self.until_review.saturating_sub(self.step() - first);
            match stepped {
                // The rectangle can run every rule. If it cannot hold the cells either, the first cause stands.
                Err(cause) if !cause.is_interruption() && self.is_paged() => {
                    self.change_store().map_err(|_| cause)?
                }
                stepped => stepped?,
            }
        }
        Ok(())
    }

    fn write(&mut self, cells: &[(Place, Cell)], _: Wormholes) -> Result<()> {
        self.paint(0, &CellRun::of_places(cells))
    }

    fn paint(&mut self, world: u32, runs: &[CellRun]) -> Result<()> {
        let empty = Cell::new(self.background());
        if self.is_paged() && !runs.iter().all(|run| run.cell == empty || Paged::can_hold(run.area())) {
            self.change_store()?;
        }
        self.store.paint(world, runs)
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if self.is_paged() && !Paged::can_run(&rule) {
            self.change_store()?;
        }
        self.store.set_rule(rule)
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Box::new((self.is_paged(), self.rule().clone(), self.store.checkpoint()?)))
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (is_paged, rule, inner): &(bool, Rule, Checkpoint) =
            checkpoint.downcast_ref().expect("a checkpoint returns to the kind of engine that took it");
        if *is_paged == self.is_paged() {
            return self.store.restore(inner);
        }
        let setup = self.shape.setup(rule, 0, Tally::default(), PlaneCells::Pieces(Vec::new()));
        let (mut store, _) = build(&self.bounded, &setup, &setup.compact_cells()?, *is_paged)?;
        store.restore(inner)?;
        self.store = store;
        Ok(())
    }
}
