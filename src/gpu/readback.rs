//! Copying words back from the device.
//!
//! A readback is begun and finished in two calls, so the host can submit more work in between.

use std::ops::Range;
use std::sync::{PoisonError, mpsc};

use wgpu::{Buffer, BufferUsages};

use super::Gpu;
use crate::error::{Error, Result};
use crate::platform::Submission;

/// Staging buffers kept for reuse. A film has several pieces of several frames on their way at once.
const SPARE_BUFFERS: usize = 12;

/// Bytes that are on their way from the device, through a staging buffer.
pub(crate) struct Readback {
    staging: Buffer,
    bytes: u64,
    submission: Submission,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    /// Submits `encoder`, then gives these ranges of words, one after another, in one round trip.
    pub(crate) fn read(
        &self,
        encoder: wgpu::CommandEncoder,
        parts: &[(&Buffer, Range<u32>)],
    ) -> Result<Vec<u32>> {
        if parts.iter().all(|(_, words)| words.is_empty()) {
            self.submit(encoder);
            return Ok(Vec::new());
        }
        self.begin_read(encoder, parts)?.finish(self)
    }

    /// As [`Self::read`], without waiting. At least one word must be asked for.
    pub(crate) fn begin_read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        parts: &[(&Buffer, Range<u32>)],
    ) -> Result<Readback> {
        let bytes: u64 = parts.iter().map(|(_, words)| words.len() as u64 * 4).sum();
        self.begin_copy(bytes, |staging| {
            let mut filled = 0;
            for (buffer, words) in parts.iter().filter(|(_, words)| !words.is_empty()) {
                let length = words.len() as u64 * 4;
                encoder.copy_buffer_to_buffer(buffer, u64::from(words.start) * 4, staging, filled, length);
                filled += length;
            }
            self.submit(encoder)
        })
    }

    /// Begins to read the first `bytes` of a staging buffer, which `copy` submits the commands to fill.
    pub(crate) fn begin_copy(
        &self,
        bytes: u64,
        copy: impl FnOnce(&Buffer) -> Submission,
    ) -> Result<Readback> {
        let staging = self.staging_buffer(bytes)?;
        let (submission, (sender, mapped)) = (copy(&staging), mpsc::channel());
        staging.map_async(wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        Ok(Readback { staging, bytes, submission, mapped })
    }

    fn staging_buffer(&self, bytes: u64) -> Result<Buffer> {
        let spare = {
            let mut spares = self.staging.lock().unwrap_or_else(PoisonError::into_inner);
            spares.iter().position(|spare| spare.size() >= bytes).map(|index| spares.remove(index))
        };
        match spare {
            Some(spare) => Ok(spare),
            None => self.buffer(
                "readback",
                bytes.next_power_of_two().min(self.device.limits().max_buffer_size / 4 * 4).max(bytes),
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            ),
        }
    }
}

impl Readback {
    /// Waits for the words.
    pub fn finish(self, gpu: &Gpu) -> Result<Vec<u32>> {
        self.finish_with(gpu, bytemuck::pod_collect_to_vec)
    }

    /// Waits for the bytes, and lends them to `read`.
    pub fn finish_with<T>(self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        gpu.wait_for(Some(self.submission))?;
        let failed =
            |cause: &dyn std::fmt::Display| Error::device(format!("cannot read from the device: {cause}"));
        // Another thread's submission may have delayed the mapping, or its poll may be running the callback.
        let result = loop {
            match self.mapped.try_recv() {
                Err(mpsc::TryRecvError::Empty) => gpu.wait()?,
                received => break received.map_err(|cause| failed(&cause))?,
            }
        };
        result.map_err(|cause| failed(&cause))?;
        let value = read(&self.staging.get_mapped_range(..self.bytes).map_err(|cause| failed(&cause))?);
        self.staging.unmap();
        let mut spares = gpu.staging.lock().unwrap_or_else(PoisonError::into_inner);
        spares.push(self.staging);
        spares.sort_by_key(Buffer::size);
        if spares.len() > SPARE_BUFFERS {
            spares.remove(0);
        }
        Ok(value)
    }
}
