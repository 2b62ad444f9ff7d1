//! What steps a field: one trait, three back ends, and the one place that picks among them.

mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod options;
mod packed;
mod planes;
mod reference;
mod select;

pub(crate) use cpu::simd_name;
pub use options::Backend;
pub(crate) use options::{Options, Tuning};
pub(crate) use planes::{PlaneMemory, Planes};
pub(crate) use select::{Selected, select};

use std::any::Any;
use std::ops::ControlFlow;

use crate::error::{Fault, Result};
use crate::field::{Cell, Field, Place, Wormholes};
use crate::rule::{Rule, Tally};

/// Worlds, and the means to step them. Callers check what they pass in.
pub(crate) trait Engine: Field + Send {
    fn rule(&self) -> &Rule;

    fn step(&self) -> u64;

    /// May return before a device has finished. A step that fails changes nothing, and those before it stand.
    fn advance(&mut self, steps: u64) -> Result<()>;

    /// As [`Self::advance`], telling `progress` now and then. If that breaks off the rest, the result is
    /// [`Fault::interrupted`].
    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        for left in (0..steps).rev() {
            self.advance(1)?;
            if progress(self.step()).is_break() && left > 0 {
                return Err(Fault::interrupted());
            }
        }
        Ok(())
    }

    /// Replaces these cells, the later of two in one place winning, and all the wormholes.
    fn write(&mut self, cells: &[(Place, Cell)], wormholes: Wormholes) -> Result<()>;

    /// Goes on under another rule of the same family. Cells in no link state of that rule lose their links.
    fn set_rule(&mut self, rule: Rule) -> Result<()>;

    /// The value of each of the rule's counters.
    fn tally(&self) -> Result<Tally>;

    /// A copy of the rule, step, tally, worlds and wormholes, kept wherever the engine keeps its field.
    fn checkpoint(&self) -> Result<Checkpoint>;

    /// The memory that [`Self::checkpoint`] would take now.
    fn checkpoint_bytes(&self) -> u64;

    /// Returns to a frame that this engine captured.
    fn restore(&mut self, frame: &Checkpoint) -> Result<()>;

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

    /// The device that computes the steps, if one does.
    #[cfg(feature = "gpu")]
    fn gpu(&self) -> Option<&crate::gpu::Gpu> {
        None
    }

    /// The field's own memory, if the engine stores it as bit planes.
    fn planes(&self) -> Option<Planes<'_>> {
        None
    }
}

/// Is told the step that a run has reached, and may stop it there.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// A past state, in a form that only the engine that captured it knows.
pub(crate) type Checkpoint = Box<dyn Any + Send>;

/// What stepping has cost, over all steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traffic {
    /// Cells that the table handed to the matcher.
    pub fallback_cells: u64,
    /// Bytes moved between the device and the host.
    pub transfer_bytes: u64,
}
