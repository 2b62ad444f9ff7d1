//! STUB (lead): an engine with its history and edits: what every front end drives.
use std::ops::ControlFlow;

use crate::engine::{Backend, Counts, Edit, FieldView, Options, Traffic};
use crate::error::Result;
use crate::field::Field;
use crate::gpu::Gpu;
use crate::rule::{Moment, Rule, Setup};

/// It is `Send`.
pub(crate) struct Run;

impl Run {
    pub fn new(setup: &Setup, options: &Options) -> Result<Self> {
        todo!()
    }
    /// Never `Auto`.
    pub fn backend(&self) -> Backend {
        todo!()
    }
    pub fn gpu(&self) -> Option<&Gpu> {
        todo!()
    }
    /// Why `Auto` chose the CPU, to tell the user.
    pub fn note(&self) -> Option<&str> {
        todo!()
    }
    pub fn rule(&self) -> &Rule {
        todo!()
    }
    pub fn step(&self) -> u64 {
        todo!()
    }
    /// Where the run began: as far as Back goes.
    pub fn first_step(&self) -> u64 {
        todo!()
    }
    /// The furthest step reached since the last edit in the past: the timeline's end.
    pub fn last_step(&self) -> u64 {
        todo!()
    }
    pub fn field(&self) -> &dyn Field {
        todo!()
    }
    pub fn moment(&self) -> Result<Moment<'_>> {
        todo!()
    }
    /// `None` unless the back end is the GPU.
    pub fn view(&self) -> Option<FieldView> {
        todo!()
    }
    /// May return before the device has finished. After an error the run stands at its last whole step.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        todo!()
    }
    pub fn back(&mut self, steps: u64) -> Result<()> {
        todo!()
    }
    /// Goes forward or back to a step, replaying edits. `progress` gets the step reached about ten times a
    /// second; if it breaks, the run stays there and the result is `Error::Interrupted`.
    pub fn seek(&mut self, step: u64, progress: &mut dyn FnMut(u64) -> ControlFlow<()>) -> Result<()> {
        todo!()
    }
    /// Waits until the device has finished.
    pub fn wait(&self) -> Result<()> {
        todo!()
    }
    /// Applies and logs an edit, and forgets any future. A refused edit changes nothing.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        todo!()
    }
    /// As `edit`, but undone together with the edit before it: the rest of a brush stroke.
    pub fn continue_edit(&mut self, edit: Edit) -> Result<()> {
        todo!()
    }
    /// Returns to just before the last edit at or before this step, and forgets it. False if there is none.
    pub fn undo(&mut self) -> Result<bool> {
        todo!()
    }
    pub fn can_undo(&self) -> bool {
        todo!()
    }
    /// Costs about a step over the whole field, and a round trip.
    pub fn counts(&self) -> Result<Counts> {
        todo!()
    }
    pub fn traffic(&self) -> Traffic {
        todo!()
    }
}
