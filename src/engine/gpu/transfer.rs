//! Moving words between the host and the device, and counting them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::buffers::MASKS_HEAD_WORDS;
use super::processor::{GATHER_CHUNK, GROUP};
use super::status::{STATUS_WORDS, Status};
use super::{GpuMachine, shaders};
use crate::engine::packed::machine::{CellMask, MaskedWrite, Side};
use crate::error::Result;
use crate::field::Place;
use crate::field::layout::{Region, WordRange};
use crate::gpu::Readback;

/// Entries of a list in one dispatch, and the most words that one dispatch gathers.
const ENTRIES_IN_DISPATCH: usize = 1 << 18;
const WORDS_IN_GATHER: u32 = 1 << 24;
/// Up to this many runs of words are copied one by one, which needs no kernel.
const MAX_COPIES: u32 = 16;

/// Ranges of words in buffers.
pub(super) type Parts<'a> = [(&'a Buffer, Range<u32>)];

/// A [`Region`], and where `shaders/step/gather.wgsl` is to put it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Request {
    pub offset: u32,
    pub words: u32,
    pub runs: u32,
    pub stride: u32,
    pub destination: u32,
}

impl GpuMachine {
    pub(super) fn upload<T: Pod>(&self, buffer: &Buffer, first_word: u32, contents: &[T]) {
        self.add_traffic(|traffic| traffic.transfer_bytes += size_of_val(contents) as u64);
        self.gpu.queue.write_buffer(buffer, u64::from(first_word) * 4, bytemuck::cast_slice(contents));
    }

    /// Replaces rows of the front.
    pub(super) fn upload_rows(&self, span: WordRange, words: &[u32]) -> Result<()> {
        /// wgpu holds a copy of what is written until it is submitted and done.
        const FLUSH_BYTES: u64 = 16 << 20;
        let before = self.traffic.get().transfer_bytes;
        self.upload(self.cells(span.buffer, Side::Front), span.offset, words);
        if before / FLUSH_BYTES == self.traffic.get().transfer_bytes / FLUSH_BYTES {
            return Ok(());
        }
        self.gpu.wait_for(Some(self.gpu.submit(self.gpu.encoder())))
    }

    /// Submits `encoder`, then begins to read these words and the status after them.
    pub(super) fn begin_download(&self, encoder: CommandEncoder, parts: &Parts) -> Result<Readback> {
        let parts = [parts, &[(&self.buffers.status, 0..STATUS_WORDS)]].concat();
        self.add_traffic(|traffic| {
            traffic.readbacks += 1;
            traffic.transfer_bytes += parts.iter().map(|(_, words)| words.len() as u64 * 4).sum::<u64>();
        });
        self.gpu.begin_read(encoder, &parts)
    }

    /// Submits `encoder`, and gives these words once the status has shown that they can be trusted.
    pub(super) fn download(&self, encoder: CommandEncoder, parts: &Parts) -> Result<(Vec<u32>, Status)> {
        let mut words = self.begin_download(encoder, parts)?.finish(&self.gpu)?;
        let status = Status::from_words(&words.split_off(words.len() - STATUS_WORDS as usize));
        self.status.confirm(&status).map(|()| (words, status))
    }

    pub(super) fn read_regions(&self, side: Side, regions: &[Region]) -> Result<Vec<u32>> {
        if regions.is_empty() {
            return Ok(Vec::new());
        }
        if regions.iter().map(|region| region.runs).sum::<u32>() <= MAX_COPIES {
            let runs = regions.iter().flat_map(|region| {
                let starts = (0..region.runs).map(|run| region.offset + run * region.stride);
                starts.map(|start| (self.cells(region.buffer, side), start..start + region.words))
            });
            return Ok(self.download(self.gpu.encoder(), &runs.collect::<Vec<_>>())?.0);
        }
        let (mut words, mut rest) = (Vec::new(), regions);
        while let [first, ..] = rest {
            let (mut requests, mut length) = (Vec::new(), 0);
            for &Region { buffer, offset, words, runs, stride } in rest.iter().take(ENTRIES_IN_DISPATCH) {
                if buffer != first.buffer || length >= WORDS_IN_GATHER {
                    break;
                }
                requests.push(Request { offset, words, runs, stride, destination: length });
                length += words * runs;
            }
            words.extend(self.gather(self.cells(first.buffer, side), &requests, length)?);
            rest = &rest[requests.len()..];
        }
        Ok(words)
    }

    fn gather(&self, field: &Buffer, requests: &[Request], length: u32) -> Result<Vec<u32>> {
        let (list, gathered) = (self.list(requests)?, self.gpu.storage("gathered cells", length.into())?);
        let longest = requests.iter().map(|settings| settings.words).max().unwrap_or(0);
        let groups = [(requests.len() as u32).div_ceil(GROUP), longest.div_ceil(GATHER_CHUNK)];
        let buffers = [("requests", &list), ("field", field), ("gathered", &gathered)];
        let mut encoder = self.gpu.encoder();
        self.gpu.kernel(&shaders::gather())?.run(&self.gpu, &mut encoder, &buffers, groups);
        Ok(self.download(encoder, &[(&gathered, 0..length)])?.0)
    }

    pub(super) fn scatter(
        &self,
        encoder: &mut CommandEncoder,
        target: &Buffer,
        writes: &[MaskedWrite],
    ) -> Result<()> {
        for writes in writes.chunks(ENTRIES_IN_DISPATCH) {
            let (list, groups) = (self.list(writes)?, [(writes.len() as u32).div_ceil(GROUP), 1]);
            let buffers = [("writes", &list), ("words", target)];
            self.gpu.kernel(&shaders::scatter())?.run(&self.gpu, encoder, &buffers, groups);
        }
        Ok(())
    }

    /// A buffer that holds a count, then that many entries.
    fn list<T: Pod>(&self, entries: &[T]) -> Result<Buffer> {
        let words = [&[entries.len() as u32], bytemuck::cast_slice(entries)].concat();
        let buffer = self.gpu.storage("a list", words.len() as u64)?;
        self.upload(&buffer, 0, &words);
        Ok(buffer)
    }

    /// Submits `encoder`, then reads and empties each part's list of cells, whose lengths are `counts`. The words of
    /// `also` come in the same round trip.
    pub(super) fn take_masks(
        &self,
        mut encoder: CommandEncoder,
        counts: &[u32],
        also: Option<(&Buffer, Range<u32>)>,
    ) -> Result<(Vec<CellMask>, Vec<u32>)> {
        let lists = self.buffers.parts.iter().map(|part| &part.masks).zip(counts);
        lists.clone().for_each(|(list, _)| encoder.clear_buffer(list, 0, Some(4)));
        let filled = lists.map(|(list, count)| (list, MASKS_HEAD_WORDS..MASKS_HEAD_WORDS + 2 * count));
        let (mut words, _) = self.download(encoder, &filled.chain(also).collect::<Vec<_>>())?;
        let others = words.split_off(2 * counts.iter().sum::<u32>() as usize);

        let (layout, tiling) = (&self.layout, self.plan.tiling);
        let owners =
            layout.buffers.iter().zip(counts).flat_map(|(buffer, &count)| (0..count).map(move |_| buffer));
        let masks = owners.zip(words.as_chunks().0).map(|(buffer, &[number, cells])| {
            let words_in_tile = tiling.tile_words * tiling.tile_rows;
            let (tile, word) = (buffer.tiles.start + number / words_in_tile, number % words_in_tile);
            let Place { world, x, y } = layout.tile_corner(layout.slab_of_tile(tile), tile);
            let first = Place::new(world, x + word % tiling.tile_words * 32, y + word / tiling.tile_words);
            CellMask { first, cells }
        });
        Ok((masks.collect(), others))
    }
}
