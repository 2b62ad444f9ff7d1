//! What a renderer needs to draw a field from where it lies.

use std::sync::Arc;

use crate::engine::{PlaneMemory, Planes};
use crate::field::Encoding;
use crate::field::layout::Layout;
use crate::run::Run;

/// The GPU engine's buffers as they stand. Commands that read them must be submitted before the engine is
/// stepped or edited again.
#[derive(Clone, Debug)]
pub(crate) struct FieldView {
    pub layout: Arc<Layout>,
    pub encoding: Arc<Encoding>,
    /// The cells: one buffer for each of `layout.buffers`, and at least as long.
    pub buffers: Vec<wgpu::Buffer>,
    /// `layout.slabs`, as `array<Slab>`.
    pub slabs: wgpu::Buffer,
    /// For each tile, the index of its slab.
    pub tile_slabs: wgpu::Buffer,
    /// For each tile, what `clock` was when either side's copy of it was last written.
    pub stamps: wgpu::Buffer,
    /// Rises with every change. A tile whose stamp is at most an earlier view's clock is, on each side, as it
    /// was then, provided that the two views have the same `epoch`.
    pub clock: u32,
    /// Which of the two ping-pong sides `buffers` is. Within an epoch it changes with the step's parity.
    pub side: usize,
    /// Differs between two views, also of two engines, if anything but stamped tiles may differ.
    pub epoch: u64,
    pub step: u64,
}

impl FieldView {
    /// `None` unless the run keeps its field on a device.
    pub fn of(run: &Run) -> Option<Self> {
        let Planes { layout, encoding, clock, side, epoch, memory } = run.planes()?;
        let PlaneMemory::Device { buffers, slabs, tile_slabs, stamps } = memory else { return None };
        Some(Self {
            layout,
            encoding,
            buffers,
            slabs,
            tile_slabs,
            stamps,
            clock,
            side,
            epoch,
            step: run.step(),
        })
    }
}
