//! The machine that steps with compute shaders.

mod buffers;
mod passes;
mod shaders;
#[cfg(test)]
mod tests;
mod transfer;
mod tuning;

use std::cell::Cell;
use std::sync::Arc;

use buffers::Buffers;
use passes::{Bindings, MAX_PASSES_IN_BATCH, PassUniform};
use shaders::{AWAKE, BORN, COUNTER_WORDS, FOLDED, VOID};
use tuning::GROUP;
use wgpu::Buffer;

use super::packed::machine::{Block, Machine, Marked, MaskedWrite, Pass, Plan};
use super::packed::program::Program;
use super::planes::Version;
use super::{PlaneMemory, Planes, Tuning};
use crate::error::Result;
use crate::field::Size;
use crate::field::layout::{Layout, Span, Tiling};
use crate::gpu::Gpu;
use crate::rule::{Tally, pulse};

pub(super) struct GpuMachine {
    gpu: Gpu,
    plan: Arc<Plan>,
    layout: Arc<Layout>,
    buffers: Buffers,
    bindings: Bindings,
    cell_work: u64,
    table: Buffer,
    counters: Buffer,
    /// The uniforms of a batch's passes, and that of the one in hand.
    batch: Buffer,
    this_pass: Buffer,
    last_batch: Option<wgpu::SubmissionIndex>,
    front: usize,
    version: Version,
    transferred: Cell<u64>,
}

pub(super) struct Saved {
    cells: Vec<Buffer>,
    counters: Buffer,
}

fn wide(words: &[u32], low: u32) -> u64 {
    u64::from(words[low as usize]) | u64::from(words[low as usize + 1]) << 32
}

impl GpuMachine {
    fn front_of(&self, buffer: u32) -> &Buffer {
        &self.buffers.parts[buffer as usize].sides[self.front]
    }

    /// Moves the clock on for a change.
    fn tick(&mut self) {
        if self.version.tick() {
            self.gpu.clear(&[&self.buffers.stamps]);
        }
    }

    /// Runs a kernel that surveys one side of each part, with `output` of that part as its last binding.
    fn survey<'a>(
        &'a self,
        shader: &crate::gpu::shader::Shader,
        side: usize,
        output: impl Fn(&'a buffers::Part) -> &'a Buffer,
        groups: impl Fn(u32) -> [u32; 2],
    ) -> Result<wgpu::CommandEncoder> {
        let (kernel, mut encoder) = (self.gpu.kernel(shader)?, self.gpu.encoder());
        let Buffers { parts, slabs, tile_slabs, .. } = &self.buffers;
        for (part, buffer) in parts.iter().zip(&self.layout.buffers) {
            let bindings = [
                ("slabs", slabs),
                ("tile_slabs", tile_slabs),
                ("work", &part.work),
                ("field", &part.sides[side]),
                ("marks", output(part)),
                ("counters", output(part)),
            ];
            kernel.run(&self.gpu, &mut encoder, &bindings, groups(buffer.tiles.len() as u32));
        }
        Ok(encoder)
    }
}

impl Machine for GpuMachine {
    type Host = Gpu;
    type Saved = Saved;

    fn tune(gpu: &Gpu, program: &Program, largest: Size, tuning: Tuning) -> (Tiling, u32) {
        tuning::tune(gpu, program, largest, tuning)
    }

    fn shares_memory(gpu: &Gpu) -> bool {
        gpu.adapter.get_info().device_type != wgpu::DeviceType::DiscreteGpu
    }

    fn new(gpu: &Gpu, plan: Arc<Plan>, layout: Arc<Layout>, flags: u32) -> Result<Self> {
        let machine = Self {
            buffers: Buffers::new(gpu, &plan, &layout, None)?,
            bindings: Bindings::default(),
            cell_work: tuning::cell_work(&plan.program),
            table: gpu.storage_with("table", &shaders::table_words(&plan))?,
            counters: gpu.storage("counters", COUNTER_WORDS.into())?,
            batch: gpu.storage_with("passes", &[PassUniform::default(); MAX_PASSES_IN_BATCH])?,
            this_pass: gpu.uniform_with("pass", &PassUniform::default())?,
            gpu: gpu.clone(),
            plan,
            layout,
            last_batch: None,
            front: 0,
            version: Version::new(),
            transferred: Cell::new(0),
        };
        machine.upload(&machine.buffers.flags[0], 0, &vec![flags; machine.layout.tiles() as usize]);
        Ok(machine)
    }

    fn grow(&mut self, layout: Arc<Layout>) -> Result<()> {
        self.buffers = Buffers::new(&self.gpu, &self.plan, &layout, Some(&self.buffers))?;
        self.transferred.update(|bytes| bytes + self.buffers.slabs.size() + self.buffers.tile_slabs.size());
        (self.layout, self.bindings) = (layout, Bindings::default());
        self.version.begin_epoch();
        Ok(())
    }

    fn write(&mut self, span: Span, words: &[u32]) -> Result<()> {
        /// wgpu holds a copy of what is written until it is submitted and done.
        const FLUSH_BYTES: u64 = 16 << 20;
        let before = self.transferred.get();
        self.upload(self.front_of(span.buffer), span.offset, words);
        if before / FLUSH_BYTES == self.transferred.get() / FLUSH_BYTES {
            return Ok(());
        }
        self.gpu.wait_for(Some(self.gpu.queue.submit([])))
    }

    fn read(&self, spans: &[Span]) -> Result<Vec<u32>> {
        let parts: Vec<_> = spans
            .iter()
            .map(|span| (self.front_of(span.buffer), span.offset..span.offset + span.words))
            .collect();
        self.download(self.gpu.encoder(), &parts)
    }

    fn gather(&self, buffer: u32, blocks: &[Block]) -> Result<Vec<u32>> {
        self.gather_blocks(&self.buffers.parts[buffer as usize].sides[self.front ^ 1], blocks)
    }

    fn scatter(&mut self, buffer: u32, writes: &[MaskedWrite]) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        self.record_writes(&mut encoder, self.front_of(buffer), writes)?;
        self.gpu.submit(encoder);
        Ok(())
    }

    fn touch(&mut self, tiles: &[u32]) -> Result<()> {
        self.tick();
        self.bind_wrap()?;
        let mut encoder = self.gpu.encoder();
        for (target, bits) in
            [(&self.buffers.flags[self.front], 0), (&self.buffers.stamps, self.version.clock)]
        {
            let writes: Vec<_> =
                tiles.iter().map(|&offset| MaskedWrite { offset, mask: u32::MAX, bits }).collect();
            self.record_writes(&mut encoder, target, &writes)?;
        }
        self.record_refresh(&mut encoder);
        self.gpu.submit(encoder);
        self.gpu.check()
    }

    fn wake_all(&mut self) {
        self.gpu.clear(&[&self.buffers.flags[self.front]]);
        self.version.begin_epoch();
    }

    fn pass_length(&self, steps_left: u64) -> u32 {
        // Each length is a shader to compile, so there are few.
        let lengths = [self.plan.fused_steps, self.plan.fused_steps.min(5)];
        lengths.into_iter().find(|&steps| u64::from(steps) <= steps_left).unwrap_or(1)
    }

    fn passes_in_batch(&self) -> usize {
        // A tenth of a second or so.
        let work_in_batch = if self.gpu.is_software() { 1 << 35 } else { tuning::WORK_IN_SUBMISSION };
        (work_in_batch / self.work(self.layout.tiles(), self.plan.fused_steps))
            .clamp(1, MAX_PASSES_IN_BATCH as u64) as usize
    }

    fn run(&mut self, passes: &[Pass]) -> Result<()> {
        self.run_batch(passes)
    }

    fn slept(&self) -> Result<bool> {
        Ok(self.download(self.gpu.encoder(), &[(&self.counters, AWAKE..AWAKE + 1)])? == [0])
    }

    fn swap_sides(&mut self) {
        self.front ^= 1;
    }

    fn deferred(&self) -> Result<Vec<Marked>> {
        if self.plan.program.can_defer { self.read_marks(self.gpu.encoder()) } else { Ok(Vec::new()) }
    }

    fn linked(&self) -> Result<Vec<Marked>> {
        if !self.plan.program.can_defer {
            return Ok(Vec::new());
        }
        self.gpu.clear(&self.buffers.parts.iter().map(|part| &part.marks).collect::<Vec<_>>());
        let groups =
            |tiles| [tiles, (self.plan.tiling.tile_words * self.plan.tiling.tile_rows).div_ceil(GROUP)];
        self.read_marks(self.survey(
            &shaders::linked(&self.plan),
            self.front ^ 1,
            |part| &part.marks,
            groups,
        )?)
    }

    fn events(&self) -> Result<Tally> {
        let words = self.download(self.gpu.encoder(), &[(&self.counters, 0..COUNTER_WORDS)])?;
        Ok(pulse::tally_of_events(wide(&words, BORN), wide(&words, FOLDED), 0, wide(&words, VOID)))
    }

    fn set_events(&mut self, events: Tally) {
        for (counter, count) in
            [(VOID, events[pulse::VOID]), (BORN, events[pulse::BORN]), (FOLDED, events[pulse::FOLDED])]
        {
            self.upload(&self.counters, counter, &[count as u32, (count >> 32) as u32]);
        }
    }

    fn census(&self) -> Result<Tally> {
        let totals = self.gpu.storage("census", 6)?;
        let encoder = self.survey(
            &shaders::census(&self.plan),
            self.front,
            |_| &totals,
            |tiles| [tiles.div_ceil(GROUP), 1],
        )?;
        let words = self.download(encoder, &[(&totals, 0..6)])?;
        Ok(Tally([wide(&words, 0), wide(&words, 2), wide(&words, 4), 0, 0, 0, 0]))
    }

    fn save(&self) -> Result<Saved> {
        let mut encoder = self.gpu.encoder();
        let mut copy = |source: &Buffer, words: u32| {
            let copy = self.gpu.storage("history", words.into())?;
            encoder.copy_buffer_to_buffer(source, 0, &copy, 0, u64::from(words) * 4);
            Ok(copy)
        };
        let parts =
            (0..).zip(&self.layout.buffers).map(|(index, buffer)| copy(self.front_of(index), buffer.words));
        let saved =
            Saved { cells: parts.collect::<Result<_>>()?, counters: copy(&self.counters, COUNTER_WORDS)? };
        self.gpu.submit(encoder);
        Ok(saved)
    }

    fn load(&mut self, saved: &Saved) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        let parts = (0..).zip(&saved.cells).map(|(index, cells)| (cells, self.front_of(index)));
        for (source, destination) in parts.chain([(&saved.counters, &self.counters)]) {
            encoder.copy_buffer_to_buffer(source, 0, destination, 0, source.size());
        }
        self.gpu.submit(encoder);
        self.wake_all();
        self.gpu.check()
    }

    fn wait(&self) -> Result<()> {
        self.gpu.wait()
    }

    fn transferred(&self) -> u64 {
        self.transferred.get()
    }

    fn planes(&self) -> Planes<'_> {
        Planes {
            layout: self.layout.clone(),
            encoding: self.plan.program.encoding.clone(),
            clock: self.version.clock,
            side: self.front,
            epoch: self.version.epoch,
            memory: PlaneMemory::Device {
                buffers: self.buffers.parts.iter().map(|part| part.sides[self.front].clone()).collect(),
                slabs: self.buffers.slabs.clone(),
                tile_slabs: self.buffers.tile_slabs.clone(),
                stamps: self.buffers.stamps.clone(),
            },
        }
    }

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }
}
