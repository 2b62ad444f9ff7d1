//! An engine with its history and its log of edits: what every front end drives.

mod change;
pub(crate) mod check;
mod counts;
mod edit;
#[cfg(test)]
mod engine_tests;
mod explain;
mod history;
mod journal;
mod log;
mod measure;
mod painting;
#[cfg(test)]
mod plane_tests;
mod repeat;
#[cfg(test)]
mod rules_tests;
mod timeline;
#[cfg(test)]
mod timeline_tests;

use std::cell::RefCell;
use std::sync::Arc;

pub use counts::Counts;
pub(crate) use counts::count_names;
pub(crate) use edit::Edit;
use history::History;
use log::Log;
pub(crate) use log::Operation;
use measure::Meter;
pub(crate) use measure::{StateCounts, occurring, state_key};
pub use repeat::Repeat;
pub(crate) use repeat::RepeatSearch;
pub(crate) use timeline::now_and_then;

use crate::engine::{Backend, Engine, Options, Planes, Selected, Traffic, select};
use crate::error::Result;
use crate::field::{Field, Point};
#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::edges::B0Cells;
use crate::rule::resolve::{Explanation, Phase};
use crate::setup::{Description, RunState, Setup};

pub(crate) struct Run {
    engine: Box<dyn Engine>,
    backend: Backend,
    note: Option<String>,
    description: Arc<Description>,
    b0_cells: B0Cells,
    chance_origin: Point,
    history: History,
    log: Log,
    meter: RefCell<Meter>,
    /// The number of the log's next entry. That one and the rest lie in the future.
    edits: usize,
    began_at: u64,
    last_step: u64,
    changed_step: Option<u64>,
    /// Steps taken by the engine, replays included.
    #[cfg(test)]
    steps_taken: u64,
    #[cfg(test)]
    edit_effort_replayed: u64,
}

impl Run {
    pub fn new(setup: &Setup, options: &Options) -> Result<Self> {
        check::setup(setup, options.max_worlds)?;
        let Selected { engine, backend, note } = select(setup, options)?;
        Ok(Self {
            history: History::new(&*engine, options.history)?,
            engine,
            backend,
            note,
            description: setup.description.clone(),
            b0_cells: setup.b0_cells(),
            chance_origin: setup.chance_origin(),
            log: Log::default(),
            meter: RefCell::default(),
            edits: 0,
            began_at: setup.step,
            last_step: setup.step,
            changed_step: None,
            #[cfg(test)]
            steps_taken: 0,
            #[cfg(test)]
            edit_effort_replayed: 0,
        })
    }

    /// What computes the steps at present. It is never [`Backend::Auto`], but under that it may change.
    pub fn backend(&self) -> Backend {
        self.engine.current_backend().unwrap_or(self.backend)
    }

    #[cfg(feature = "gpu")]
    pub fn gpu(&self) -> Option<&Gpu> {
        self.engine.gpu()
    }

    /// Why `auto` chose the CPU, to tell the user.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    pub fn rule(&self) -> &Rule {
        self.engine.rule()
    }

    /// What the input said about its pattern.
    pub fn description(&self) -> &Arc<Description> {
        &self.description
    }

    pub fn step(&self) -> u64 {
        self.engine.step()
    }

    /// As far as Back goes: where the run began, unless edits have filled the history since.
    pub fn first_step(&self) -> u64 {
        self.history.first().map_or(self.began_at, |first| first.step)
    }

    /// The earliest step that [`Self::seek`] can reach. With Back off, that is the present one.
    pub fn earliest_step(&self) -> u64 {
        self.history.first().map_or(self.step(), |first| first.step)
    }

    /// The steps at which the edits that are still on the timeline were made, in order.
    pub fn edited_steps(&self) -> impl Iterator<Item = u64> {
        (self.log.first()..self.log.end()).map(|number| self.log.entry(number).step)
    }

    /// The furthest step reached since the last edit in the past: the timeline's end.
    pub fn last_step(&self) -> u64 {
        self.last_step
    }

    pub fn field(&self) -> &dyn Field {
        &*self.engine
    }

    pub fn b0_cells(&self) -> B0Cells {
        self.b0_cells
    }

    /// Two steps that differ in this may look alike, and yet have different futures.
    pub fn phase(&self) -> Phase {
        let complement = self.rule().complement().filter(|_| self.b0_cells == B0Cells::Golly);
        let complemented = complement.map_or([false; 2], |complement| complement.around(self.step()));
        Phase { complemented, next_row: self.engine.next_row() }
    }

    pub fn run_state(&self) -> Result<RunState<'_>> {
        Ok(RunState {
            rule: self.rule(),
            step: self.step(),
            tally: self.engine.tally()?,
            field: self.field(),
            description: self.description(),
            b0_cells: self.b0_cells,
            next_row: self.engine.next_row(),
            chance_origin: self.chance_origin,
        })
    }

    /// The field's own memory, if the engine stores it as bit planes.
    pub fn planes(&self) -> Option<Planes<'_>> {
        self.engine.planes()
    }

    /// Where the top left cell of [`Self::planes`] lies.
    pub fn planes_corner(&self) -> Point {
        self.engine.planes_corner()
    }

    /// The number of live cells, which on the open plane can pass what [`Counts`] holds.
    pub fn population(&self) -> Result<u128> {
        self.engine.population()
    }

    /// Waits for the device. Only the tiles that have changed since the last call are counted again.
    pub fn counts(&self) -> Result<Counts> {
        self.engine.tally().map(Counts::of)
    }

    /// The cells in each state, over all worlds. As for [`Self::counts`], unchanged tiles are not counted again.
    pub fn state_counts(&self) -> Result<StateCounts> {
        self.meter.borrow_mut().state_counts(&*self.engine)
    }

    /// Why a cell does what it does in the next step.
    pub fn explain_at(&self, world: u32, point: Point) -> Result<Explanation> {
        explain::at(&*self.engine, world, point, self.phase(), self.chance_origin)
    }

    pub fn traffic(&self) -> Traffic {
        self.engine.traffic()
    }

    /// The memory that one copy of the field takes.
    pub fn field_bytes(&self) -> u64 {
        self.engine.checkpoint_bytes()
    }

    /// How steps are computed, in words.
    pub fn kernel(&self) -> String {
        self.engine.kernel()
    }

    /// Waits until the device has finished.
    pub fn wait(&self) -> Result<()> {
        self.engine.wait()
    }
}
