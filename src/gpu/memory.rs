//! Making buffers, and finding out how much room there is for more.

use std::fmt::Display;

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages};

use super::{Gpu, budget};
use crate::error::{Error, Result};
use crate::memory::Bytes;
use crate::platform;

impl Gpu {
    /// Whether buffers take video memory, rather than the host's.
    pub(crate) fn has_own_memory(&self) -> bool {
        #[cfg(test)]
        if self.video_memory.is_some() {
            return true;
        }
        self.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu
    }

    /// How much more a card's own memory can take, if its driver tells.
    pub(crate) fn free_memory(&self) -> Option<u64> {
        let allocator = || self.device.generate_allocator_report();
        #[cfg(test)]
        if let Some(bytes) = self.video_memory {
            return Some(bytes.saturating_sub(allocator()?.total_allocated_bytes));
        }
        let unspent = self.has_own_memory().then(|| budget::unspent(&self.adapter))??;
        // The driver counts the whole of each block that wgpu cuts buffers from.
        Some(
            unspent
                + allocator().map_or(0, |blocks| blocks.total_reserved_bytes - blocks.total_allocated_bytes),
        )
    }

    #[cfg(test)]
    pub(crate) fn with_video_memory(mut self, bytes: u64) -> Self {
        self.video_memory = Some(bytes);
        self
    }

    /// Makes a buffer or a texture that takes so many bytes of video memory. Running out here leaves the device usable.
    pub(super) fn allocate<T>(
        &self,
        what: impl Display,
        bytes: u64,
        create: impl FnOnce() -> T,
    ) -> Result<T> {
        /// Anything smaller is not worth a question to the driver, and fits in what the budget leaves over.
        const CHECKED_BYTES: u64 = 1 << 20;
        let refusal = || Error::run(format!("{} is out of memory: no room for {what}", self.name()));
        if bytes >= CHECKED_BYTES && self.free_memory().is_some_and(|free| free < bytes) {
            return Err(refusal());
        }
        if (..platform::device::AWAITED_BYTES).contains(&bytes) {
            return self.check().map(|()| create());
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let made = create();
        let is_refused = platform::block_on(scope.pop()).is_some();
        self.check().and_then(|()| if is_refused { Err(refusal()) } else { Ok(made) })
    }

    /// A zeroed buffer.
    pub(crate) fn buffer(&self, label: &str, bytes: u64, usage: BufferUsages) -> Result<Buffer> {
        // wgpu would take this for a mistake in the program, and the device would count as failed.
        Self::check_length(label, bytes, self.device.limits().max_buffer_size)?;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size: bytes, usage, mapped_at_creation: false };
        let video_bytes = if usage.contains(BufferUsages::MAP_READ) { 0 } else { bytes };
        self.allocate(format_args!("{} of {label}", Bytes(bytes)), video_bytes, || {
            self.device.create_buffer(&descriptor)
        })
    }

    fn check_length(label: &str, bytes: u64, limit: u64) -> Result<()> {
        if bytes <= limit {
            return Ok(());
        }
        Err(Error::run(format!(
            "{} of {label} is past the limit of {} in one buffer",
            Bytes(bytes),
            Bytes(limit)
        )))
    }

    /// A zeroed buffer of this many words, for shaders and copies.
    pub(crate) fn storage(&self, label: &str, words: u64) -> Result<Buffer> {
        // No binding may be smaller than one element of its array, and ours are at most this long.
        const SMALLEST_WORDS: u64 = 16;
        Self::check_length(label, words * 4, u64::from(self.binding_words()) * 4)?;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.buffer(label, words.max(SMALLEST_WORDS) * 4, usage)
    }

    pub(crate) fn storage_with<T: Pod>(&self, label: &str, contents: &[T]) -> Result<Buffer> {
        // An empty list is still bound, which takes room for one element.
        let buffer = self.storage(label, size_of_val(contents).max(size_of::<T>()) as u64 / 4)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        Ok(buffer)
    }

    /// A buffer from which a vertex shader gets one element for each instance.
    pub(crate) fn instances_with<T: Pod>(&self, label: &str, contents: &[T]) -> Result<Buffer> {
        let bytes = size_of_val(contents).max(size_of::<T>()) as u64;
        let buffer = self.buffer(label, bytes, BufferUsages::VERTEX | BufferUsages::COPY_DST)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        Ok(buffer)
    }

    pub(crate) fn uniform_with<T: Pod>(&self, label: &str, contents: &T) -> Result<Buffer> {
        let bytes = size_of::<T>().next_multiple_of(16) as u64;
        let buffer = self.buffer(label, bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(contents));
        Ok(buffer)
    }
}
