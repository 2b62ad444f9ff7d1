//! The device memory behind one layout.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferUsages, CommandEncoder, TextureView};

use super::processor::count_slices;
use super::status::STATUS_WORDS;
use super::{lookup, shaders, wide};
use crate::engine::packed::machine::MAX_PASSES;
use crate::engine::packed::plan::Plan;
use crate::error::Result;
use crate::field::layout::{BufferPlan, Layout, Slab};
use crate::gpu::Gpu;

/// Every adapter can bind a uniform at a multiple of this many bytes.
pub(super) const ARGUMENTS_STRIDE: u32 = 256;
/// Passes with equal arguments share them. A batch has two stages at most, each with a few lengths of pass.
/// Only draws make every pass differ.
const MAX_ARGUMENTS: u32 = 64;

/// The length of a `Queue` in `shaders/step/work.wgsl`.
pub(super) const QUEUE_BYTES: u64 = 16;
/// Words before the entries of `CellMasks` in `shaders/step/codes.wgsl`.
pub(super) const MASKS_HEAD_WORDS: u32 = 2;

/// `shaders/step/work.wgsl` explains the members. The jobs follow them, with two words each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Work {
    pub queues: [[u8; QUEUE_BYTES as usize]; 2],
    pub first_tile: u32,
    pub tiles: u32,
    pub tile_rows: u32,
}

/// `shaders/step/prepare.wgsl` explains it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TileRow {
    pub slab: u32,
    pub first: u32,
    pub rows: u32,
}

/// One of the layout's buffers, and what goes with it.
#[derive(Clone)]
pub(super) struct Part {
    pub sides: [Buffer; 2],
    pub work: Buffer,
    pub masks: Buffer,
    pub tile_counts: Buffer,
    pub tile_rows: Buffer,
    pub tile_row_count: u32,
}

/// Each buffer has the name that the shaders declare it under.
pub(super) struct Buffers {
    pub parts: Vec<Part>,
    pub slabs: Buffer,
    pub tile_slabs: Buffer,
    pub flags: Buffer,
    pub stamps: Buffer,
    pub status: Buffer,
    pub table: Buffer,
    pub scratch: Buffer,
    pub entries: Option<TextureView>,
    /// The arguments of a batch's passes.
    pub arguments: Buffer,
}

/// Makes buffers that carry on from shorter ones.
struct Grower<'a> {
    gpu: &'a Gpu,
    encoder: CommandEncoder,
    /// What to write once the old contents have been copied: where, from which byte, and what.
    appended: Vec<(Buffer, u64, Vec<u8>)>,
}

impl Buffers {
    /// If `layout` has grown from that of `old`, everything carries over, and only what is new is uploaded.
    pub fn new(gpu: &Gpu, plan: &Plan, layout: &Layout, old: Option<(&Self, &Layout)>) -> Result<Self> {
        let (old_slabs, old_tiles) =
            old.map_or((0, 0), |(_, layout)| (layout.slabs.len() as u32, layout.tiles()));
        let (old, tiles) = (old.map(|(buffers, _)| buffers), layout.tiles());
        let mut grower = Grower { gpu, encoder: gpu.encoder(), appended: Vec::new() };
        let mut parts = Vec::new();
        for (index, buffer) in layout.buffers.iter().enumerate() {
            parts.push(match old.and_then(|old| old.parts.get(index)) {
                Some(part) if buffer.slabs.end <= old_slabs => part.clone(),
                part => Part::new(&mut grower, plan, layout, buffer, part, old_slabs)?,
            });
        }
        let new_slabs = &layout.slabs[old_slabs as usize..];
        let tile_slabs: Vec<_> = (old_slabs..)
            .zip(new_slabs)
            .flat_map(|(index, slab)| layout.tiles_of(slab).map(move |_| index))
            .collect();
        let arguments = if plan.program.has_draws { MAX_PASSES as u32 } else { MAX_ARGUMENTS };
        let buffers = Self {
            parts,
            slabs: grower.extended("slabs", old.map(|old| &old.slabs), old_slabs, new_slabs)?,
            tile_slabs: grower.extended(
                "tile slabs",
                old.map(|old| &old.tile_slabs),
                old_tiles,
                &tile_slabs,
            )?,
            flags: grower.grown("tile flags", old.map(|old| &old.flags), 2 * tiles)?,
            stamps: grower.grown("tile stamps", old.map(|old| &old.stamps), tiles)?,
            status: grower.grown("status", old.map(|old| &old.status), STATUS_WORDS + tiles)?,
            table: match old {
                Some(old) => old.table.clone(),
                None => gpu.storage_with("table", &shaders::table_words(plan))?,
            },
            entries: match old {
                Some(old) => old.entries.clone(),
                None => lookup::entries_texture(gpu, &plan.program)?,
            },
            scratch: match old {
                Some(old) => old.scratch.clone(),
                None => gpu.storage("scratch", wide::scratch_words(&plan.program, layout))?,
            },
            arguments: gpu.buffer(
                "arguments",
                (arguments * ARGUMENTS_STRIDE).into(),
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            )?,
        };
        grower.finish();
        Ok(buffers)
    }

    /// All that a kernel on one part may bind.
    pub fn named<'a>(&'a self, part: &'a Part, front: usize) -> Vec<(&'static str, &'a Buffer)> {
        vec![
            ("this_pass", &self.arguments),
            ("slabs", &self.slabs),
            ("tile_slabs", &self.tile_slabs),
            ("flags", &self.flags),
            ("stamps", &self.stamps),
            ("status", &self.status),
            ("table", &self.table),
            ("scratch", &self.scratch),
            ("front", &part.sides[front]),
            ("back", &part.sides[front ^ 1]),
            ("work", &part.work),
            ("masks", &part.masks),
            ("tile_counts", &part.tile_counts),
            ("tile_rows", &part.tile_rows),
        ]
    }
}

impl Part {
    /// The slabs before number `old_slabs` are in `old` already.
    fn new(
        grower: &mut Grower,
        plan: &Plan,
        layout: &Layout,
        buffer: &BufferPlan,
        old: Option<&Self>,
        old_slabs: u32,
    ) -> Result<Self> {
        let tiles = buffer.tiles.len() as u32;
        let mut side = |side: usize| grower.grown("cells", old.map(|old| &old.sides[side]), buffer.words);
        let sides = [side(0)?, side(1)?];

        let new_rows: Vec<_> = (buffer.slabs.start.max(old_slabs)..buffer.slabs.end)
            .flat_map(|index| tile_rows(index, &layout.slabs[index as usize], layout.tiling.tile_rows))
            .collect();
        let old_rows = old.map_or(0, |old| old.tile_row_count);
        let tile_row_count = old_rows + new_rows.len() as u32;

        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let work = grower.gpu.buffer("work list", size_of::<Work>() as u64 + 8 * u64::from(tiles), usage)?;
        let head =
            Work { first_tile: buffer.tiles.start, tiles, tile_rows: tile_row_count, ..Work::zeroed() };
        let after_queues = offset_of!(Work, first_tile);
        grower.appended.push((
            work.clone(),
            after_queues as u64,
            bytemuck::bytes_of(&head)[after_queues..].to_vec(),
        ));

        let mask_entries = if plan.program.can_defer { tiles * lookup::masks_in_tile(plan) } else { 0 };
        let count_words = 2 * tiles * count_slices(plan) * (plan.program.cell_tests().count() as u32 + 1);
        Ok(Self {
            sides,
            work,
            masks: grower.grown(
                "deferred cells",
                old.map(|old| &old.masks),
                MASKS_HEAD_WORDS + 2 * mask_entries,
            )?,
            tile_counts: grower.grown("tile counts", old.map(|old| &old.tile_counts), count_words)?,
            tile_rows: grower.extended("tile rows", old.map(|old| &old.tile_rows), old_rows, &new_rows)?,
            tile_row_count,
        })
    }
}

/// The first and the last row of tiles take the slab's ghost rows too.
fn tile_rows(index: u32, slab: &Slab, height: u32) -> impl Iterator<Item = TileRow> {
    (0..slab.rows).step_by(height as usize).map(move |top| {
        let first = if top == 0 { 0 } else { slab.ghost_rows + top };
        let end = if top + height >= slab.rows { slab.stored_rows() } else { slab.ghost_rows + top + height };
        TileRow { slab: index, first, rows: end - first }
    })
}

impl Grower<'_> {
    /// `old` if it is long enough, or else a longer buffer that begins with the same words.
    fn grown(&mut self, label: &str, old: Option<&Buffer>, words: u32) -> Result<Buffer> {
        match old {
            None => self.gpu.storage(label, words.into()),
            Some(old) if old.size() >= u64::from(words) * 4 => Ok(old.clone()),
            Some(old) => {
                // Doubling keeps the copies linear when worlds are made one at a time.
                let doubled = (old.size() / 2).min(self.gpu.binding_words().into());
                let buffer = self.gpu.storage(label, doubled.max(words.into()))?;
                self.encoder.copy_buffer_to_buffer(old, 0, &buffer, 0, old.size());
                Ok(buffer)
            }
        }
    }

    /// An array that has `more` after the first `kept` elements of `old`.
    fn extended<T: Pod>(
        &mut self,
        label: &str,
        old: Option<&Buffer>,
        kept: u32,
        more: &[T],
    ) -> Result<Buffer> {
        let words_each = size_of::<T>() as u32 / 4;
        let buffer = self.grown(label, old, (kept + more.len() as u32) * words_each)?;
        self.appended.push((
            buffer.clone(),
            u64::from(kept * words_each) * 4,
            bytemuck::cast_slice(more).to_vec(),
        ));
        Ok(buffer)
    }

    /// Writes go before the commands of the next submission, so the copies must be submitted first.
    fn finish(self) {
        self.gpu.submit(self.encoder);
        for (buffer, offset, bytes) in self.appended {
            self.gpu.queue.write_buffer(&buffer, offset, &bytes);
        }
    }
}
