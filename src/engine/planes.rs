//! Direct access to a field that is stored as bit planes, so that it can be drawn without being unpacked.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::field::Encoding;
use crate::field::layout::Layout;
use crate::field::pages::Pages;

/// A packed field as it stands. Its ghost cells may be out of date.
pub(crate) struct Planes<'a> {
    pub layout: Arc<Layout>,
    pub encoding: Arc<Encoding>,
    pub version: Version,
    /// Which of the two ping-pong sides this is. Within an epoch it changes with the step's parity.
    pub side: usize,
    pub memory: PlaneMemory<'a>,
    /// Where the layout's worlds lie, if they are the pages of an open plane. Those are always on the host.
    pub pages: Option<&'a Pages>,
}

/// Where the planes lie. There is one buffer for each of the layout's, and it is at least as long.
pub(crate) enum PlaneMemory<'a> {
    Host {
        buffers: &'a [Vec<u32>],
        stamps: &'a [u32],
    },
    /// Commands that read these must be submitted before the engine is stepped or edited again.
    #[cfg(feature = "gpu")]
    Device {
        buffers: Vec<wgpu::Buffer>,
        /// The layout's slabs, as `array<Slab>`.
        slabs: wgpu::Buffer,
        /// For each tile, the index of its slab.
        tile_slabs: wgpu::Buffer,
        stamps: wgpu::Buffer,
    },
}

/// Changes whenever a cell does. Each tile has a *stamp*: what the clock was when the tile was last written, on either side.
/// So a reader that remembers a version need read again only the tiles with a later stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    pub clock: u32,
    /// Stamps can be compared only within one epoch. No two engines share one.
    pub epoch: u64,
}

impl Version {
    pub fn new() -> Self {
        Self { clock: 0, epoch: new_epoch() }
    }

    /// Moves the clock on for a change. True if it ran out and began again, so that the stamps must be cleared.
    #[must_use]
    pub fn tick(&mut self) -> bool {
        let ran_out = self.clock == u32::MAX;
        if ran_out {
            *self = Self::new();
        }
        self.clock += 1;
        ran_out
    }

    /// Tiles with this stamp or a later one may have changed since an earlier version. It is 0 if all may have.
    pub fn first_stamp_after(self, earlier: Self) -> u32 {
        if earlier.epoch == self.epoch { earlier.clock.wrapping_add(1) } else { 0 }
    }

    /// Tells readers that any tile may have changed.
    pub fn begin_epoch(&mut self) {
        self.epoch = new_epoch();
    }
}

fn new_epoch() -> u64 {
    static EPOCHS: AtomicU64 = AtomicU64::new(0);
    EPOCHS.fetch_add(1, Ordering::Relaxed)
}
