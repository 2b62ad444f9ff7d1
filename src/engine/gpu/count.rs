//! Scans the whole field on the device, to count its cells or to find its links.

use bytemuck::{Pod, Zeroable};
use wgpu::CommandEncoder;

use super::processor::{GROUP, count_slices};
use super::{GpuMachine, shaders};
use crate::engine::packed::machine::{CellCount, CellMask};
use crate::error::Result;
use crate::gpu::NamedBuffers;
use crate::gpu::shader::Shader;
use crate::rule::tally::MAX_COUNTERS;

/// `shaders/step/count.wgsl` explains the members.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CountArguments {
    pub first_stale_stamp: u32,
    pub side: u32,
}

impl GpuMachine {
    pub(super) fn count_tiles(&self) -> Result<CellCount> {
        let mut counted = self.counted.get();
        let first_stale_stamp = self.version.first_stamp_after(counted[self.front]);
        let arguments =
            self.gpu.uniform_with("count", &CountArguments { first_stale_stamp, side: self.front as u32 })?;
        let words = 2 * MAX_COUNTERS as u32 + self.layout.tiles().div_ceil(32);
        let totals = self.gpu.storage("count", words.into())?;
        let buffers = [("arguments", &arguments), ("status", &totals)];
        let groups = |tiles: u32| [tiles.div_ceil(GROUP), count_slices(&self.plan)];
        let encoder = self.scan(&shaders::count(&self.plan), &buffers, groups)?;

        let (mut counts, status) = self.download(encoder, &[(&totals, 0..words)])?;
        let (occupied, mut tally) = (counts.split_off(2 * MAX_COUNTERS), status.events());
        for (counter, _) in self.plan.program.cell_tests() {
            tally[counter] = u64::from(counts[2 * counter]) | u64::from(counts[2 * counter + 1]) << 32;
        }
        counted[self.front] = self.version;
        self.counted.set(counted);
        Ok(CellCount { tally, occupied })
    }

    pub(super) fn list_linked_cells(&self) -> Result<Vec<CellMask>> {
        // With no cell that can be deferred, the lists have no room.
        if !self.plan.program.can_defer {
            return Ok(Vec::new());
        }
        let groups =
            |tiles| [tiles, (self.plan.tiling.tile_words * self.plan.tiling.tile_rows).div_ceil(GROUP)];
        let encoder = self.scan(&shaders::linked(&self.plan), &[], groups)?;
        let heads: Vec<_> = self.buffers.parts.iter().map(|part| (&part.masks, 0..1)).collect();
        let (counts, _) = self.download(encoder, &heads)?;
        Ok(self.take_masks(self.gpu.encoder(), &counts, None)?.0)
    }

    /// Records a kernel over each part. `groups` gives the workgroups for so many tiles, and `own` has buffers that
    /// take the place of the machine's.
    fn scan(
        &self,
        shader: &Shader,
        own: &NamedBuffers,
        groups: impl Fn(u32) -> [u32; 2],
    ) -> Result<CommandEncoder> {
        let (kernel, mut encoder) = (self.gpu.kernel(shader)?, self.gpu.encoder());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        for (part, buffer) in self.buffers.parts.iter().zip(&self.layout.buffers) {
            let buffers = [own, &self.buffers.named(part, self.front)].concat();
            kernel.select(&mut compute, &kernel.bind(&self.gpu, &buffers), 0);
            let [x, y] = groups(buffer.tiles.len() as u32);
            compute.dispatch_workgroups(x, y, 1);
        }
        drop(compute);
        Ok(encoder)
    }
}
