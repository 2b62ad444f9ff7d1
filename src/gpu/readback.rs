//! Copying words back from the device.

use std::ops::Range;
use std::sync::{PoisonError, mpsc};

use wgpu::{Buffer, BufferUsages};

use super::Gpu;
use crate::error::{Fault, Result};

impl Gpu {
    /// Submits `encoder`, then gives these ranges of words, one after another, in one round trip.
    pub fn read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        parts: &[(&Buffer, Range<u32>)],
    ) -> Result<Vec<u32>> {
        let bytes: u64 = parts.iter().map(|(_, words)| words.len() as u64 * 4).sum();
        if bytes == 0 {
            self.submit(encoder);
            return Ok(Vec::new());
        }
        let spare = || self.staging.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = spare().take().filter(|staging| staging.size() >= bytes);
        let staging = match reused {
            Some(staging) => staging,
            None => self.buffer(
                "readback",
                bytes.next_power_of_two(),
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            )?,
        };
        let mut filled = 0;
        for (buffer, words) in parts.iter().filter(|(_, words)| !words.is_empty()) {
            let length = words.len() as u64 * 4;
            encoder.copy_buffer_to_buffer(buffer, u64::from(words.start) * 4, &staging, filled, length);
            filled += length;
        }
        let words = self.with_mapped(&staging, bytes, self.submit(encoder), bytemuck::pod_collect_to_vec)?;
        *spare() = Some(staging);
        Ok(words)
    }

    /// Waits for a submission, then lends `read` the first `bytes` of the buffer that it copied into.
    pub fn with_mapped<T>(
        &self,
        staging: &Buffer,
        bytes: u64,
        submission: wgpu::SubmissionIndex,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        self.wait_for(Some(submission))?;
        let failed =
            |cause: &dyn std::fmt::Display| Fault::run(format!("cannot read from the device: {cause}"));
        // Another thread's submission may have delayed the mapping, or its poll may be running the callback.
        let result = loop {
            match mapped.try_recv() {
                Err(mpsc::TryRecvError::Empty) => self.wait()?,
                received => break received.map_err(|cause| failed(&cause))?,
            }
        };
        result.map_err(|cause| failed(&cause))?;
        let value = read(&staging.get_mapped_range(..bytes).map_err(|cause| failed(&cause))?);
        staging.unmap();
        Ok(value)
    }
}
