//! What the device reports of its passes, and checking that it ran them all.
//!
//! Metal can abort a command buffer that runs too long, and wgpu then reports it as done. So the kernels count the
//! passes that they begin and the tiles that they finish, and every readback brings those counts along.

use std::cell::Cell;
use std::mem::offset_of;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::engine::packed::machine::Pass;
use crate::error::{Error, Result};
use crate::gpu::Readback;
use crate::platform::Submission;
use crate::rule::Tally;
use crate::rule::tally::MAX_COUNTERS;

/// `shaders/step/work.wgsl` explains the members. The list of watched tiles follows them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Status {
    pub passes: u32,
    pub tiles_scheduled: u32,
    pub tiles_finished: u32,
    pub halted: [u32; 2],
    pub awake: [u32; 2],
    pub watched_count: u32,
    pub counters: [u64; MAX_COUNTERS],
}

pub(super) const STATUS_WORDS: u32 = size_of::<Status>() as u32 / 4;
/// The words that are cleared after a halt, and those of the counters.
pub(super) const HALT_REPORT: Range<u32> = offset_of!(Status, halted) as u32 / 4..COUNTERS.start;
pub(super) const COUNTERS: Range<u32> = offset_of!(Status, counters) as u32 / 4..STATUS_WORDS;

impl Status {
    pub fn from_words(words: &[u32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(words))
    }

    pub fn events(&self) -> Tally {
        Tally(self.counters)
    }

    /// Fails unless the device has begun this many passes, and finished every tile of them.
    pub fn confirm(&self, passes: u32) -> Result<()> {
        if self.passes == passes && self.tiles_finished == self.tiles_scheduled {
            return Ok(());
        }
        Err(Error::device(
            "the graphics driver dropped some of its work, so the field can no longer be trusted; it may have taken \
             the work for a hang",
        ))
    }
}

/// A status that is being read while the next batch runs.
pub(super) struct PendingStatus {
    pub readback: Readback,
    /// The number of passes that it should report, and the last one with its `turn`.
    pub passes: u32,
    pub last: Pass,
    pub turn: u32,
}

/// What the host expects the device to report.
#[derive(Default)]
pub(super) struct StatusTracker {
    /// The passes submitted so far. It wraps, as the device's count does.
    pub passes: u32,
    /// The number of passes at the last readback.
    confirmed: Cell<u32>,
    /// The tiles that had been computed by then. Its low 32 bits are the device's count.
    pub tiles_computed: Cell<u64>,
    pub pending: Option<PendingStatus>,
    pub last_batch: Option<Submission>,
}

impl StatusTracker {
    /// Checks a status that was read after the last batch.
    pub fn confirm(&self, status: &Status) -> Result<()> {
        status.confirm(self.passes)?;
        self.confirmed.set(self.passes);
        self.tiles_computed
            .update(|tiles| tiles + u64::from(status.tiles_finished.wrapping_sub(tiles as u32)));
        Ok(())
    }

    pub fn has_unconfirmed_passes(&self) -> bool {
        self.confirmed.get() != self.passes
    }

    /// Drops the status that is still being read back. It may say that the field has settled, which is no longer
    /// true once the field has been edited or restored.
    pub fn discard_pending(&mut self) {
        self.pending = None;
    }
}
