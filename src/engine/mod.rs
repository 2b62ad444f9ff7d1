//! What steps a field: one trait, three back ends, and the one place that picks among them.

mod cpu;
mod gpu;
mod options;
mod packed;
mod reference;
mod select;
mod view;

pub(crate) use cpu::simd_name;
pub use options::Backend;
pub(crate) use options::{Options, Tuning};
pub(crate) use select::{Selected, select};
pub(crate) use view::FieldView;

use std::any::Any;
use std::ops::ControlFlow;

use crate::error::{Error, Result};
use crate::field::{Cell, Field, Place, Wormholes};
use crate::rule::{Rule, Tally};

/// Worlds, and the means to step them. Callers check what they pass in.
pub(crate) trait Engine: Field + Send {
    fn rule(&self) -> &Rule;

    fn step(&self) -> u64;

    /// May return before a device has finished. A step that fails changes nothing, and those before it stand.
    fn advance(&mut self, steps: u64) -> Result<()>;

    /// As [`Self::advance`], telling `progress` now and then. If that breaks off the rest, the result is
    /// [`Error::Interrupted`].
    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        for left in (0..steps).rev() {
            self.advance(1)?;
            if progress(self.step()).is_break() && left > 0 {
                return Err(Error::Interrupted);
            }
        }
        Ok(())
    }

    /// Replaces these cells, the later of two in one place winning, and all the wormholes.
    fn write(&mut self, cells: &[(Place, Cell)], wormholes: Wormholes) -> Result<()>;

    /// Goes on under another rule of the same family. Cells in no link state of that rule lose their links.
    fn set_rule(&mut self, rule: Rule) -> Result<()>;

    /// All zero for every rule but the pulse rule. Edits leave it as it is.
    fn tally(&self) -> Result<Tally>;

    fn census(&self) -> Result<Census>;

    /// A copy of the rule, step, tally, worlds and wormholes, kept wherever the engine keeps its field.
    fn capture(&self) -> Result<Frame>;

    /// The memory that [`Self::capture`] would take now.
    fn frame_bytes(&self) -> u64;

    /// Returns to a frame that this engine captured.
    fn restore(&mut self, frame: &Frame) -> Result<()>;

    /// Whether the field is known to repeat every two steps for ever, so that any later step costs nothing.
    fn is_settled(&self) -> bool {
        false
    }

    /// Waits until a device has finished.
    fn wait(&self) -> Result<()> {
        Ok(())
    }

    fn traffic(&self) -> Traffic {
        Traffic::default()
    }

    /// How steps are computed, in words.
    fn kernel(&self) -> String {
        "plain code".into()
    }

    fn view(&self) -> Option<FieldView> {
        None
    }
}

/// Is told the step that a run has reached, and may stop it there.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// A past state, in a form that only the engine that captured it knows.
pub(crate) type Frame = Box<dyn Any + Send>;

/// The counts that can be read off a field, as in [`Counts`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub population: u64,
    pub lit: u64,
    pub wells: u64,
}

/// A change that the user makes between steps.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Replaces cells. Changing the state of a wormhole's end dissolves the wormhole.
    Cells(Vec<(Place, Cell)>),
    /// Makes two cells the ends of an open wormhole.
    Wormhole([Place; 2]),
    /// Goes on under another rule of the same family, with the same field.
    Rule(Rule),
}

/// What can be counted in a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Cells that are not background; under the pulse rule, pulsers.
    pub population: u64,
    /// Lit pulsers. This and the counts below are 0 under every rule but the pulse rule.
    pub lit: u64,
    /// Births in the last step.
    pub born: u64,
    /// Folds in the last step.
    pub folded: u64,
    /// Flips and births in the last step.
    pub flips: u64,
    /// Folds in all steps.
    pub void: u64,
    /// Cells marked as wells.
    pub wells: u64,
}

/// What stepping has cost, over all steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traffic {
    /// Cells that the table handed to the matcher.
    pub fallback_cells: u64,
    /// Bytes moved between the device and the host.
    pub transfer_bytes: u64,
}
