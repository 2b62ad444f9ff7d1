//! Moving words between the host and the field, and counting them.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::{Buffer, CommandEncoder};

use super::buffers::MARKS_HEAD_WORDS;
use super::tuning::GROUP;
use super::{GpuMachine, shaders};
use crate::engine::packed::machine::{Block, Marked, MaskedWrite};
use crate::error::Result;
use crate::field::Place;

/// Entries in one dispatch. With the longest blocks, what is gathered still fits one binding.
const ENTRIES_IN_DISPATCH: usize = 1 << 18;

impl GpuMachine {
    pub(super) fn upload<T: Pod>(&self, buffer: &Buffer, first_word: u32, contents: &[T]) {
        self.transferred.update(|bytes| bytes + size_of_val(contents) as u64);
        self.gpu.queue.write_buffer(buffer, u64::from(first_word) * 4, bytemuck::cast_slice(contents));
    }

    pub(super) fn download(
        &self,
        encoder: CommandEncoder,
        parts: &[(&Buffer, Range<u32>)],
    ) -> Result<Vec<u32>> {
        let words = self.gpu.read(encoder, parts)?;
        self.transferred.update(|bytes| bytes + words.len() as u64 * 4);
        Ok(words)
    }

    /// A buffer that holds a count, then that many entries; and the workgroups that cover them.
    fn list<T: Pod>(&self, entries: &[T]) -> Result<(Buffer, [u32; 2])> {
        let count = entries.len() as u32;
        let words = [&[count], bytemuck::cast_slice(entries)].concat();
        let buffer = self.gpu.storage("a list", words.len() as u64)?;
        self.upload(&buffer, 0, &words);
        Ok((buffer, [count.div_ceil(GROUP), 1]))
    }

    pub(super) fn gather_blocks(&self, field: &Buffer, blocks: &[Block]) -> Result<Vec<u32>> {
        let kernel = self.gpu.kernel(&shaders::gather(&self.plan))?;
        let mut words = Vec::new();
        for blocks in blocks.chunks(ENTRIES_IN_DISPATCH) {
            let length = blocks.len() as u32 * self.layout.block_words();
            let ((list, groups), gathered) =
                (self.list(blocks)?, self.gpu.storage("gathered cells", length.into())?);
            let mut encoder = self.gpu.encoder();
            kernel.run(
                &self.gpu,
                &mut encoder,
                &[("blocks", &list), ("field", field), ("gathered", &gathered)],
                groups,
            );
            words.extend(self.download(encoder, &[(&gathered, 0..length)])?);
        }
        Ok(words)
    }

    pub(super) fn record_writes(
        &self,
        encoder: &mut CommandEncoder,
        target: &Buffer,
        writes: &[MaskedWrite],
    ) -> Result<()> {
        for writes in writes.chunks(ENTRIES_IN_DISPATCH) {
            let (list, groups) = self.list(writes)?;
            self.gpu.kernel(&shaders::scatter())?.run(
                &self.gpu,
                encoder,
                &[("writes", &list), ("words", target)],
                groups,
            );
        }
        Ok(())
    }

    /// Submits `encoder`, then reads every part's list of marked cells.
    pub(super) fn read_marks(&self, encoder: CommandEncoder) -> Result<Vec<Marked>> {
        let lists = self.buffers.parts.iter().map(|part| &part.marks);
        let counts = self.download(encoder, &lists.clone().map(|list| (list, 0..1)).collect::<Vec<_>>())?;
        let filled =
            lists.zip(&counts).map(|(list, count)| (list, MARKS_HEAD_WORDS..MARKS_HEAD_WORDS + 2 * count));
        let words = self.download(self.gpu.encoder(), &filled.collect::<Vec<_>>())?;

        let (layout, tiling) = (&self.layout, self.plan.tiling);
        let owners =
            layout.buffers.iter().zip(counts).flat_map(|(buffer, count)| (0..count).map(move |_| buffer));
        let marks = owners.zip(words.as_chunks().0).map(|(buffer, &[number, cells])| {
            let words_in_tile = tiling.tile_words * tiling.tile_rows;
            let (tile, word) = (buffer.tiles.start + number / words_in_tile, number % words_in_tile);
            let corner = layout.tile_corner(layout.slab_of_tile(tile), tile);
            let first = Place::new(
                corner.world,
                corner.x + word % tiling.tile_words * 32,
                corner.y + word / tiling.tile_words,
            );
            Marked { first, cells }
        });
        Ok(marks.collect())
    }
}
