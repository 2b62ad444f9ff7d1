//! The device memory behind one layout.

use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::shaders;
use crate::engine::packed::machine::Plan;
use crate::error::Result;
use crate::field::layout::{BufferPlan, Layout};
use crate::gpu::Gpu;

/// Words of `Work` in `shaders/step/work.wgsl` that each pass fills anew.
pub(super) const WORK_HEAD_WORDS: u32 = 4;
/// Words before the entries of `Marks` in `shaders/step/marks.wgsl`.
pub(super) const MARKS_HEAD_WORDS: u32 = 2;

/// One of the layout's buffers, and what goes with it.
pub(super) struct Part {
    pub sides: [Buffer; 2],
    pub work: Buffer,
    pub marks: Buffer,
    /// A slab and a top row for each row of tiles.
    pub bands: Buffer,
    pub band_count: u32,
}

pub(super) struct Buffers {
    pub parts: Vec<Part>,
    pub slabs: Buffer,
    pub tile_slabs: Buffer,
    /// For each side.
    pub flags: [Buffer; 2],
    pub stamps: Buffer,
}

impl Buffers {
    /// If `layout` has grown from that of `old`, the cells and flags carry over.
    pub fn new(gpu: &Gpu, plan: &Plan, layout: &Layout, old: Option<&Self>) -> Result<Self> {
        let tiles = u64::from(layout.tiles());
        let mut encoder = gpu.encoder();
        let mut parts = Vec::new();
        for (index, buffer) in layout.buffers.iter().enumerate() {
            let old = old.and_then(|old| old.parts.get(index));
            parts.push(Part::new(gpu, plan, layout, buffer, old, &mut encoder)?);
        }
        let mut flags =
            |side: usize| grown(gpu, "tile flags", tiles, old.map(|old| &old.flags[side]), &mut encoder);
        let tile_slabs =
            (0u32..).zip(&layout.slabs).flat_map(|(index, slab)| layout.tiles_of(slab).map(move |_| index));
        let buffers = Self {
            parts,
            flags: [flags(0)?, flags(1)?],
            slabs: gpu.storage_with("slabs", &layout.slabs)?,
            tile_slabs: gpu.storage_with("tile slabs", &tile_slabs.collect::<Vec<_>>())?,
            stamps: gpu.storage("tile stamps", tiles)?,
        };
        gpu.submit(encoder);
        Ok(buffers)
    }
}

impl Part {
    fn new(
        gpu: &Gpu,
        plan: &Plan,
        layout: &Layout,
        buffer: &BufferPlan,
        old: Option<&Self>,
        encoder: &mut CommandEncoder,
    ) -> Result<Self> {
        let mut side =
            |side: usize| grown(gpu, "cells", buffer.words.into(), old.map(|old| &old.sides[side]), encoder);
        let sides = [side(0)?, side(1)?];

        let tiles = buffer.tiles.len() as u32;
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let work = gpu.buffer("work list", u64::from(WORK_HEAD_WORDS + 4 + 2 * tiles) * 4, usage)?;
        gpu.queue.write_buffer(
            &work,
            u64::from(WORK_HEAD_WORDS) * 4,
            bytemuck::cast_slice(&[buffer.tiles.start, tiles]),
        );

        let marks_words = MARKS_HEAD_WORDS as u64
            + if plan.program.can_defer {
                2 * u64::from(tiles) * u64::from(shaders::invocations_in_tile(plan))
            } else {
                0
            };
        let marks = grown(gpu, "deferred cells", marks_words, old.map(|old| &old.marks), encoder)?;

        let tops = |(index, slab): (u32, &crate::field::layout::Slab)| {
            (slab.top..slab.top + slab.rows)
                .step_by(layout.tiling.tile_rows as usize)
                .map(move |top| [index, top])
        };
        let bands: Vec<_> = buffer.slabs.clone().zip(layout.slabs_in(buffer)).flat_map(tops).collect();
        Ok(Self {
            sides,
            work,
            marks,
            bands: gpu.storage_with("bands", &bands)?,
            band_count: bands.len() as u32,
        })
    }
}

/// `old` if it is long enough, or else a longer buffer that begins with the same words.
fn grown(
    gpu: &Gpu,
    label: &str,
    words: u64,
    old: Option<&Buffer>,
    encoder: &mut CommandEncoder,
) -> Result<Buffer> {
    match old {
        None => gpu.storage(label, words),
        Some(old) if old.size() >= words * 4 => Ok(old.clone()),
        Some(old) => {
            // Doubling keeps the copies linear when worlds are made one at a time.
            let doubled = (old.size() / 2).min(gpu.binding_words().into());
            let buffer = gpu.storage(label, words.max(doubled))?;
            encoder.copy_buffer_to_buffer(old, 0, &buffer, 0, old.size());
            Ok(buffer)
        }
    }
}
