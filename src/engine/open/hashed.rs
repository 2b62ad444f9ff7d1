//! The open plane on HashLife.

use std::cell::OnceCell;

use crate::engine::hash::{HashLife, Universe};
use crate::engine::stand_in::{marks_at, stand_in};
use crate::engine::{Backend, Checkpoint, Engine, Progress, Spacing};
use crate::error::Result;
use crate::field::quadtree::{Quadtree, Tree};
use crate::field::{Area, Cell, CellRun, Field, Patch, Place, Point, Rect, Size, Topology, Wormholes};
use crate::rule::golly::Marks;
use crate::rule::tally::POPULATION;
use crate::rule::{Rule, Tally};
use crate::setup::{PlaneCells, Setup};

pub(super) struct Hashed {
    /// The user's rule. For one with B0, HashLife runs its stand-in.
    rule: Rule,
    life: HashLife,
    /// The cells as the user sees them, at a step where the stand-in has other states.
    shown: OnceCell<Quadtree>,
    no_wormholes: Wormholes,
}

impl Hashed {
    pub fn new(setup: &Setup) -> Result<Self> {
        Ok(Self {
            rule: setup.rule.clone(),
            life: HashLife::new(&universe_of(setup)?, None)?,
            shown: OnceCell::new(),
            no_wormholes: Wormholes::default(),
        })
    }

    /// Goes on from another start, and keeps what HashLife has learnt.
    pub fn resume(&mut self, setup: &Setup) -> Result<()> {
        self.load(&setup.rule, &universe_of(setup)?)
    }

    fn load(&mut self, rule: &Rule, universe: &Universe) -> Result<()> {
        self.life.restore(universe)?;
        (self.rule, self.shown) = (rule.clone(), OnceCell::new());
        Ok(())
    }

    fn marks(&self) -> Option<Marks> {
        marks_at(&self.rule, self.step())
    }

    fn states(&self) -> Tree<'_> {
        let unmarked = |marks: Marks| {
            self.shown.get_or_init(|| self.life.universe().cells.mapped(|state| marks.remove(state))).tree()
        };
        self.marks().map_or_else(|| self.life.cells(), unmarked)
    }
}

fn universe_of(setup: &Setup) -> Result<Universe> {
    let [cells, wells] = match &setup.plane {
        Some(PlaneCells::Tree(cells)) => [cells.clone(), Quadtree::empty(0)],
        _ => setup.compact_cells()?.to_quadtrees(setup.origin())?,
    };
    Ok(for_stand_in(Universe {
        rule: setup.rule.clone(),
        step: setup.step,
        tally: setup.tally,
        cells,
        wells,
    }))
}

/// Turns the user's rule and cells into those that HashLife runs.
fn for_stand_in(mut universe: Universe) -> Universe {
    if let Some(marks) = marks_at(&universe.rule, universe.step) {
        universe.cells = universe.cells.mapped(|state| marks.add(state));
    }
    Universe { rule: stand_in(&universe.rule, universe.step), ..universe }
}

impl Field for Hashed {
    fn sizes(&self) -> &[Size] {
        const { &[Size::new(0, 0)] }
    }

    fn wormholes(&self) -> &Wormholes {
        &self.no_wormholes
    }

    fn topology(&self) -> Topology {
        Topology::PLANE
    }

    fn background(&self) -> u8 {
        self.rule.background()
    }

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        self.read_at(world, Area::from(rect).corner(), rect.size)
    }

    fn read_at(&self, _: u32, corner: Point, size: Size) -> Result<Patch> {
        let mut patch = self.life.read(corner.x, corner.y, size);
        if let Some(marks) = self.marks() {
            patch.states_mut().iter_mut().for_each(|state| *state = marks.remove(*state));
        }
        Ok(patch)
    }

    fn areas(&self, _: u32) -> Result<Vec<Area>> {
        let (mut areas, wells) = (self.life.cells().areas(), self.life.wells().areas());
        for &wells in &wells {
            areas = areas.into_iter().flat_map(|area| area.without(wells)).collect();
        }
        areas.extend(wells);
        areas.sort_by_key(|area| area.y);
        Ok(areas)
    }

    fn tree(&self) -> Option<Tree<'_>> {
        Some(self.states())
    }

    fn well_tree(&self) -> Option<Tree<'_>> {
        Some(self.life.wells())
    }
}

impl Engine for Hashed {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn step(&self) -> u64 {
        self.life.step()
    }

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        self.shown.take();
        self.life.advance(steps, progress)
    }

    fn write(&mut self, cells: &[(Place, Cell)], _: Wormholes) -> Result<()> {
        self.paint(0, &CellRun::of_places(cells))
    }

    fn paint(&mut self, _: u32, runs: &[CellRun]) -> Result<()> {
        let marks = self.marks();
        self.shown.take();
        let write = |cells: &[(Point, Cell)]| {
            let placed = |&(Point { x, y }, cell): &(Point, Cell)| {
                ((x, y), Cell { state: marks.map_or(cell.state, |marks| marks.add(cell.state)), ..cell })
            };
            self.life.write(&cells.iter().map(placed).collect::<Vec<_>>())
        };
        CellRun::in_batches(runs, write)
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let cells = self.states().to_quadtree();
        let universe = for_stand_in(Universe { rule: rule.clone(), cells, ..self.life.universe() });
        self.load(&rule, &universe)
    }

    fn tally(&self) -> Result<Tally> {
        Ok(Tally(self.life.counts().map(|count| count.try_into().unwrap_or(u64::MAX))))
    }

    fn population(&self) -> Result<u128> {
        Ok(self.life.counts()[POPULATION])
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Box::new((self.rule.clone(), self.life.universe())))
    }

    fn checkpoint_bytes(&self) -> u64 {
        self.life.universe().bytes()
    }

    fn spacing(&self) -> Spacing {
        Spacing::PowersOfTwo
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (rule, universe): &(Rule, Universe) =
            checkpoint.downcast_ref().expect("a checkpoint returns to the kind of engine that took it");
        self.load(rule, universe)
    }

    fn current_backend(&self) -> Option<Backend> {
        Some(Backend::Hash)
    }

    fn kernel(&self) -> String {
        self.life.kernel()
    }
}
