//! Recording passes: schedule the tiles, step them, refresh the repeated cells.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, CommandEncoder};

use super::buffers::WORK_HEAD_WORDS;
use super::tuning::{GROUP, WORK_IN_SUBMISSION};
use super::{GpuMachine, shaders};
use crate::engine::packed::machine::Pass;
use crate::error::Result;
use crate::gpu::Kernel;

pub(super) const MAX_PASSES_IN_BATCH: usize = 64;

/// `Pass` in `shaders/step/work.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PassUniform {
    clock: u32,
    finds_stable: u32,
    seeds_wells: u32,
    unused: u32,
}

/// A kernel with its bindings for each part, for each side that may be the front.
pub(super) struct Bound {
    kernel: Kernel,
    groups: Vec<[BindGroup; 2]>,
}

/// The kernels of a pass, bound to the present buffers when first needed.
#[derive(Default)]
pub(super) struct Bindings {
    schedule: Option<Bound>,
    wrap: Option<Bound>,
    /// By the steps in a pass.
    steps: Vec<(u32, Bound)>,
}

impl GpuMachine {
    /// The work in a pass of this many steps over one part, if no tile sleeps.
    pub(super) fn work(&self, tiles: u32, steps: u32) -> u64 {
        let tiling = self.plan.tiling;
        let cells = u64::from(tiles) * u64::from(tiling.tile_words * 32 * tiling.tile_rows);
        cells.saturating_mul(u64::from(steps) * self.cell_work)
    }

    pub(super) fn run_batch(&mut self, passes: &[Pass]) -> Result<()> {
        passes.iter().try_for_each(|pass| self.bind_step(pass.steps))?;
        self.bind_wrap()?;
        self.tick();
        let uniform = |pass: &Pass| PassUniform {
            clock: self.version.clock,
            finds_stable: pass.finds_stable.into(),
            seeds_wells: pass.stage,
            unused: 0,
        };
        self.upload(&self.batch, 0, &passes.iter().map(uniform).collect::<Vec<_>>());

        // Waiting for the batch before keeps the device busy, and the queue short.
        let earlier = self.last_batch.take();
        let (mut encoder, mut work) = (self.gpu.encoder(), 0);
        for (index, pass) in passes.iter().enumerate() {
            self.record_schedule(&mut encoder, index);
            for (part, buffer) in self.layout.buffers.iter().enumerate() {
                let more = self.work(buffer.tiles.len() as u32, pass.steps);
                if work > 0 && work + more > WORK_IN_SUBMISSION {
                    self.gpu.submit(std::mem::replace(&mut encoder, self.gpu.encoder()));
                    work = 0;
                }
                work += more;
                self.record_step(&mut encoder, part, pass.steps);
            }
            self.front ^= 1;
            self.record_refresh(&mut encoder);
        }
        self.last_batch = Some(self.gpu.submit(encoder));
        earlier.map_or_else(|| self.gpu.check(), |earlier| self.gpu.wait_for(Some(earlier)))
    }

    fn record_schedule(&self, encoder: &mut CommandEncoder, index: usize) {
        let size = size_of::<PassUniform>() as u64;
        encoder.copy_buffer_to_buffer(&self.batch, index as u64 * size, &self.this_pass, 0, size);
        encoder.clear_buffer(&self.counters, u64::from(shaders::BORN) * 4, None);
        for part in &self.buffers.parts {
            encoder.clear_buffer(&part.work, 0, Some(u64::from(WORK_HEAD_WORDS) * 4));
            if self.plan.program.can_defer {
                encoder.clear_buffer(&part.marks, 0, Some(4));
            }
        }
        let Some(Bound { kernel, groups }) = &self.bindings.schedule else { return };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (groups, buffer) in groups.iter().zip(&self.layout.buffers) {
            kernel.select(&mut pass, &groups[self.front], 0);
            pass.dispatch_workgroups((buffer.tiles.len() as u32).div_ceil(GROUP), 1, 1);
        }
    }

    fn record_step(&self, encoder: &mut CommandEncoder, part: usize, steps: u32) {
        let Some((_, Bound { kernel, groups })) =
            self.bindings.steps.iter().find(|(bound, _)| *bound == steps)
        else {
            return;
        };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        kernel.select(&mut pass, &groups[part][self.front], 0);
        pass.dispatch_workgroups_indirect(&self.buffers.parts[part].work, 0);
    }

    /// Refreshes the front's repeated cells: the sides first, since the rows copied include them.
    pub(super) fn record_refresh(&self, encoder: &mut CommandEncoder) {
        let Some(Bound { kernel, groups }) = &self.bindings.wrap else { return };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (groups, part) in groups.iter().zip(&self.buffers.parts) {
            kernel.select(&mut pass, &groups[self.front], 0);
            pass.dispatch_workgroups(part.band_count, 1, 1);
        }
        drop(pass);
        for (from, to) in self.layout.ghost_row_copies() {
            let bytes = |words: u32| u64::from(words) * 4;
            let (source, destination) = (self.front_of(from.buffer), self.front_of(to.buffer));
            encoder.copy_buffer_to_buffer(
                source,
                bytes(from.offset),
                destination,
                bytes(to.offset),
                bytes(from.words),
            );
        }
    }

    pub(super) fn bind_wrap(&mut self) -> Result<()> {
        if self.bindings.wrap.is_none() {
            self.bindings.wrap = Some(self.bound(self.gpu.kernel(&shaders::wrap(&self.plan))?));
        }
        Ok(())
    }

    fn bind_step(&mut self, steps: u32) -> Result<()> {
        if self.bindings.schedule.is_none() {
            self.bindings.schedule = Some(self.bound(self.gpu.kernel(&shaders::schedule(&self.plan))?));
        }
        if self.bindings.steps.iter().all(|(bound, _)| *bound != steps) {
            let bound = self.bound(self.gpu.kernel(&shaders::step(&self.plan, steps))?);
            self.bindings.steps.push((steps, bound));
        }
        Ok(())
    }

    fn bound(&self, kernel: Kernel) -> Bound {
        let super::buffers::Buffers { slabs, tile_slabs, flags, stamps, parts } = &self.buffers;
        let bind = |part: &super::buffers::Part, front: usize| {
            let buffers = [
                ("this_pass", &self.this_pass),
                ("slabs", slabs),
                ("tile_slabs", tile_slabs),
                ("old_flags", &flags[front]),
                ("flags", &flags[front ^ 1]),
                ("stamps", stamps),
                ("work", &part.work),
                ("counters", &self.counters),
                ("bands", &part.bands),
                ("field", &part.sides[front]),
                ("front", &part.sides[front]),
                ("back", &part.sides[front ^ 1]),
                ("marks", &part.marks),
                ("table", &self.table),
            ];
            kernel.bind(&self.gpu, &buffers)
        };
        Bound { groups: parts.iter().map(|part| [0, 1].map(|front| bind(part, front))).collect(), kernel }
    }
}
