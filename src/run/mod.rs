//! An engine with its history and its log of edits: what every front end drives.

pub(crate) mod check;
mod counts;
mod edit;
#[cfg(test)]
mod engine_tests;
mod history;
#[cfg(test)]
mod rules_tests;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use counts::Counts;
pub(crate) use edit::Edit;
use history::{History, SPACING, Time};

use crate::engine::{Backend, Engine, Options, Planes, Progress, Selected, Traffic, select};
use crate::error::{Fault, Result, Setting, message};
use crate::field::{Field, Point};
use crate::format::MAX_STEP;
#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::setup::{RunState, Setup};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

struct Logged {
    step: u64,
    edit: Edit,
    /// Whether it is undone together with the edit before it.
    continues: bool,
}

pub(crate) struct Run {
    engine: Box<dyn Engine>,
    backend: Backend,
    note: Option<String>,
    history: History,
    log: Vec<Logged>,
    /// How many edits of the log have been made. The rest lie in the future.
    edits: usize,
    first_step: u64,
    last_step: u64,
    /// Steps taken by the engine, replays included.
    #[cfg(test)]
    steps_taken: u64,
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
            log: Vec::new(),
            edits: 0,
            first_step: setup.step,
            last_step: setup.step,
            #[cfg(test)]
            steps_taken: 0,
        })
    }

    /// Never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.backend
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

    pub fn step(&self) -> u64 {
        self.engine.step()
    }

    /// Where the run began: as far as Back goes.
    pub fn first_step(&self) -> u64 {
        self.first_step
    }

    /// The furthest step reached since the last edit in the past: the timeline's end.
    pub fn last_step(&self) -> u64 {
        self.last_step
    }

    pub fn field(&self) -> &dyn Field {
        &*self.engine
    }

    pub fn run_state(&self) -> Result<RunState<'_>> {
        Ok(RunState {
            rule: self.rule(),
            step: self.step(),
            tally: self.engine.tally()?,
            field: self.field(),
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

    /// Counts again the tiles that have changed since the last call, and waits for the device.
    pub fn counts(&self) -> Result<Counts> {
        self.engine.tally().map(Counts::of)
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

    /// May return before the device has finished. After an error the run stands at its last whole step.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.seek(self.step().saturating_add(steps), &mut |_| ControlFlow::Continue(()))
    }

    pub fn back(&mut self, steps: u64) -> Result<()> {
        let Some(goal) = self.step().checked_sub(steps) else { return Err(self.too_far_back()) };
        self.seek(goal, &mut |_| ControlFlow::Continue(()))
    }

    /// Goes forward or back to a step, replaying edits. `progress` gets the step reached now and then; if it
    /// breaks, the run stays there and the result is [`Fault::interrupted`].
    pub fn seek(&mut self, step: u64, progress: Progress) -> Result<()> {
        if step > MAX_STEP {
            return Err(Fault::input(format!("a run cannot go past the limit of step {MAX_STEP}")));
        }
        let edits = self.log.partition_point(|logged| logged.step <= step);
        let mut told = Instant::now();
        self.travel(Time { step, edits }, &mut |step| {
            if told.elapsed() < PROGRESS_INTERVAL {
                return ControlFlow::Continue(());
            }
            told = Instant::now();
            progress(step)
        })
    }

    /// Applies and logs an edit, and forgets any future. A refused edit changes nothing.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        self.log_edit(edit, false)
    }

    /// As [`Self::edit`], but undone together with the edit before it: the rest of a brush stroke.
    pub fn continue_edit(&mut self, edit: Edit) -> Result<()> {
        self.log_edit(edit, true)
    }

    /// Returns to just before the last edit made so far, and forgets it. False if there is none.
    pub fn undo(&mut self) -> Result<bool> {
        if !self.can_undo() {
            return Ok(false);
        }
        let edits = self.log[..self.edits].iter().rposition(|logged| !logged.continues).unwrap_or(0);
        self.travel(Time { step: self.log[edits].step, edits }, &mut |_| ControlFlow::Continue(()))?;
        self.forget_the_future();
        Ok(true)
    }

    pub fn can_undo(&self) -> bool {
        self.edits > 0
    }

    /// Whether Back has passed edits, which the field as it stands therefore lacks.
    pub fn has_edits_ahead(&self) -> bool {
        self.edits < self.log.len()
    }

    fn now(&self) -> Time {
        Time { step: self.step(), edits: self.edits }
    }

    fn log_edit(&mut self, edit: Edit, continues: bool) -> Result<()> {
        edit::apply(&edit, &mut *self.engine)?;
        self.forget_the_future();
        if self.history.is_on() {
            self.log.push(Logged { step: self.step(), edit, continues });
            self.edits += 1;
        }
        Ok(())
    }

    fn forget_the_future(&mut self) {
        self.log.truncate(self.edits);
        self.history.forget_after(self.now());
        self.last_step = self.step();
    }

    fn travel(&mut self, goal: Time, progress: Progress) -> Result<()> {
        let now = self.now();
        match self.history.latest(goal) {
            // Restoring wakes every tile, so it pays only to pass over many steps.
            Some(kept) if goal < now || kept.time.step.saturating_sub(now.step) > SPACING => {
                self.engine.restore(&kept.frame)?;
                self.edits = kept.time.edits;
            }
            None if goal < now => return Err(self.too_far_back()),
            _ => {}
        }
        let mut flow = Ok(());
        loop {
            // Even a run that stops early makes the edits of the step at which it stands.
            while let Some(logged) =
                self.log[self.edits..goal.edits].first().filter(|logged| logged.step == self.engine.step())
            {
                edit::apply(&logged.edit, &mut *self.engine)?;
                self.edits += 1;
            }
            let step = self.step();
            if step == goal.step || flow.is_err() {
                return flow;
            }
            let next_edit = self.log[self.edits..goal.edits].first().map_or(goal.step, |logged| logged.step);
            let from =
                if self.engine.is_settled() { step.max(next_edit.saturating_sub(4 * SPACING)) } else { step };
            let frame_step = self.history.next_stop(from, goal.step).filter(|&stop| stop <= next_edit);
            let mut stopped = false;
            flow = self.engine.advance_watched(frame_step.unwrap_or(next_edit) - step, &mut |step| {
                let flow = progress(step);
                stopped |= flow.is_break();
                flow
            });
            if stopped && self.step() < goal.step {
                flow = flow.and(Err(Fault::interrupted()));
            }
            self.last_step = self.last_step.max(self.step());
            #[cfg(test)]
            {
                self.steps_taken += self.step() - step;
            }
            if frame_step == Some(self.step()) {
                self.history.keep(&*self.engine, self.now());
            }
        }
    }

    fn too_far_back(&self) -> Fault {
        if !self.history.is_on() {
            return Fault::input(message!["Back is off, since ", Setting::named("history"), " is 0"]);
        }
        let steps = self.step() - self.first_step;
        Fault::input(format!(
            "the run began at step {}, so it can go back at most {steps} steps",
            self.first_step
        ))
    }
}
