//! Making buffers, and finding out how much room there is for more.

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages};

use super::Gpu;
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

    /// How much more the device's memory budget allows, up to `enough`.
    ///
    /// wgpu does not tell the budget, but refuses a buffer that would pass it. So this makes buffers until one is
    /// refused, and drops them again. They are never written, which makes that quick.
    pub(crate) fn free_memory(&self, enough: u64) -> u64 {
        let piece = (enough / 32).clamp(1 << 20, self.device.limits().max_buffer_size).next_multiple_of(4);
        let trials = (0..enough.div_ceil(piece))
            .map_while(|_| self.buffer("a trial", piece, BufferUsages::STORAGE).ok());
        (trials.collect::<Vec<_>>().len() as u64 * piece).min(enough)
    }

    #[cfg(test)]
    pub(crate) fn with_video_memory(mut self, bytes: u64) -> Self {
        self.video_memory = Some(bytes);
        self
    }

    #[cfg(test)]
    fn is_past_video_memory(&self) -> bool {
        let taken =
            || self.device.generate_allocator_report().map_or(0, |report| report.total_allocated_bytes);
        self.video_memory.is_some_and(|bytes| taken() > bytes)
    }

    /// A zeroed buffer. Running out of memory here leaves the device usable.
    pub(crate) fn buffer(&self, label: &str, bytes: u64, usage: BufferUsages) -> Result<Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size: bytes, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        let is_refused = platform::block_on(scope.pop()).is_some();
        #[cfg(test)]
        let is_refused = is_refused || self.is_past_video_memory();
        if is_refused {
            let name = self.name();
            return Err(Error::run(format!(
                "{name} is out of memory: no room for {} of {label}",
                Bytes(bytes)
            )));
        }
        self.check().map(|()| buffer)
    }

    /// A zeroed buffer of this many words, for shaders and copies.
    pub(crate) fn storage(&self, label: &str, words: u64) -> Result<Buffer> {
        // No binding may be smaller than one element of its array, and ours are at most this long.
        const SMALLEST_WORDS: u64 = 16;
        if words > self.binding_words().into() {
            let limit = Bytes(u64::from(self.binding_words()) * 4);
            return Err(Error::run(format!(
                "{} of {label} is past the limit of {limit} in one buffer",
                Bytes(words * 4)
            )));
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.buffer(label, words.max(SMALLEST_WORDS) * 4, usage)
    }

    pub(crate) fn storage_with<T: Pod>(&self, label: &str, contents: &[T]) -> Result<Buffer> {
        // An empty list is still bound, which takes room for one element.
        let buffer = self.storage(label, size_of_val(contents).max(size_of::<T>()) as u64 / 4)?;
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
