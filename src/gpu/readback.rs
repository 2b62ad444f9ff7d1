//! Copying words back from the device.
//!
//! A readback is begun and finished in two calls, so the host can submit more work in between. Every wait for data
//! goes through [`Mapping::finish`], which is all that a platform that cannot block would have to replace.

use std::ops::Range;
use std::sync::{PoisonError, mpsc};

use wgpu::{Buffer, BufferUsages};

use super::Gpu;
use crate::error::{Error, Result};

/// Staging buffers kept for reuse. Two serve a readback that overlaps the next one.
const SPARE_BUFFERS: usize = 2;

/// Words that are on their way from the device.
pub(crate) struct Readback(Mapping);

/// A request to map the start of a staging buffer, once a submission has filled it.
struct Mapping {
    staging: Buffer,
    bytes: u64,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    /// Submits `encoder`, then gives these ranges of words, one after another, in one round trip.
    pub fn read(&self, encoder: wgpu::CommandEncoder, parts: &[(&Buffer, Range<u32>)]) -> Result<Vec<u32>> {
        if parts.iter().all(|(_, words)| words.is_empty()) {
            self.submit(encoder);
            return Ok(Vec::new());
        }
        self.begin_read(encoder, parts)?.finish(self)
    }

    /// As [`Self::read`], without waiting. At least one word must be asked for.
    pub fn begin_read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        parts: &[(&Buffer, Range<u32>)],
    ) -> Result<Readback> {
        let bytes: u64 = parts.iter().map(|(_, words)| words.len() as u64 * 4).sum();
        let staging = self.staging_buffer(bytes)?;
        let mut filled = 0;
        for (buffer, words) in parts.iter().filter(|(_, words)| !words.is_empty()) {
            let length = words.len() as u64 * 4;
            encoder.copy_buffer_to_buffer(buffer, u64::from(words.start) * 4, &staging, filled, length);
            filled += length;
        }
        Ok(Readback(Mapping::begin(staging, bytes, self.submit(encoder))))
    }

    /// Waits for a submission, then lends `read` the first `bytes` of the buffer that it copied into.
    pub fn with_mapped<T>(
        &self,
        staging: &Buffer,
        bytes: u64,
        submission: wgpu::SubmissionIndex,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        Mapping::begin(staging.clone(), bytes, submission).finish(self, read)
    }

    fn staging_buffer(&self, bytes: u64) -> Result<Buffer> {
        let mut spares = self.staging.lock().unwrap_or_else(PoisonError::into_inner);
        match spares.iter().position(|spare| spare.size() >= bytes) {
            Some(index) => Ok(spares.remove(index)),
            None => self.buffer(
                "readback",
                bytes.next_power_of_two(),
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            ),
        }
    }
}

impl Readback {
    /// Waits for the words.
    pub fn finish(self, gpu: &Gpu) -> Result<Vec<u32>> {
        let words = self.0.finish(gpu, bytemuck::pod_collect_to_vec)?;
        let mut spares = gpu.staging.lock().unwrap_or_else(PoisonError::into_inner);
        spares.push(self.0.staging);
        spares.sort_by_key(Buffer::size);
        if spares.len() > SPARE_BUFFERS {
            spares.remove(0);
        }
        Ok(words)
    }
}

impl Mapping {
    fn begin(staging: Buffer, bytes: u64, submission: wgpu::SubmissionIndex) -> Self {
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        Self { staging, bytes, submission, mapped }
    }

    fn finish<T>(&self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        gpu.wait_for(Some(self.submission.clone()))?;
        let failed =
            |cause: &dyn std::fmt::Display| Error::run(format!("cannot read from the device: {cause}"));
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
        Ok(value)
    }
}
