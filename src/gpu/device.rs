//! An open device, whose failures are errors and not panics.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};

use crate::memory::Bytes;
use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages};

use super::{Kernel, adapter};
use crate::error::{Fault, Result};

/// An open device and its queue. It is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. wgpu reports these by callback.
    failure: Arc<OnceLock<String>>,
    /// Buffers that earlier readbacks went through, the smallest first.
    pub(super) staging: Arc<Mutex<Vec<Buffer>>>,
    /// Compiled kernels, by their source.
    pub(super) kernels: Arc<Mutex<HashMap<String, Kernel>>>,
}

impl Gpu {
    /// Opens the best adapter, or the one named.
    pub fn open(name: Option<&str>) -> Result<Self> {
        Self::on(adapter::choose(name, None)?)
    }

    /// Asks for WebGPU's default limits and no optional feature, so what runs on one adapter runs on all.
    /// Only the size of a texture follows the adapter, for large windows.
    pub fn on(adapter: wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::default()
                .or_worse_values_from(&adapter.limits())
                .using_resolution(adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Fault::run(format!("cannot open {}: {cause}", adapter.get_info().name)))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| format!("the graphics device failed: {error}"));
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss
                .get_or_init(|| format!("the graphics device was lost ({reason:?}) {message}").trim().into());
        });
        Ok(Self { adapter, device, queue, failure, staging: Arc::default(), kernels: Arc::default() })
    }

    /// One device for all of a process's tests.
    #[cfg(test)]
    pub fn for_tests() -> Self {
        static GPU: OnceLock<Gpu> = OnceLock::new();
        GPU.get_or_init(|| Self::open(None).expect("the tests need an adapter")).clone()
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub fn is_software(&self) -> bool {
        adapter::is_software(&self.adapter)
    }

    /// The longest buffer that a shader can bind.
    pub fn binding_words(&self) -> u32 {
        let limits = self.device.limits();
        (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 4) as u32
    }

    /// Fails if anything has gone wrong on the device.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(Fault::run(failure)))
    }

    /// Waits until the device has finished all that was submitted.
    pub fn wait(&self) -> Result<()> {
        self.wait_for(None)
    }

    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        // wgpu panics if it is in this wait that the device turns out to be lost.
        let wait =
            AssertUnwindSafe(|| self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }));
        let Ok(status) = catch_unwind(wait) else {
            return Err(Fault::run(self.failure.get_or_init(|| "the graphics device was lost".into())));
        };
        self.check()?;
        status.map(drop).map_err(|cause| Fault::run(format!("the graphics device failed: {cause}")))
    }

    /// Keeps the panic that [`Self::wait_for`] turns into an error from being printed as well.
    pub fn silence_panic_on_loss() {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.payload_as_str().is_some_and(|message| message.starts_with("Error in Device::poll")) {
                usual(panic);
            }
        }));
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        self.queue.submit([encoder.finish()])
    }

    pub fn clear(&self, buffers: &[&Buffer]) {
        let mut encoder = self.encoder();
        buffers.iter().for_each(|buffer| encoder.clear_buffer(buffer, 0, None));
        self.submit(encoder);
    }

    /// A zeroed buffer. Running out of memory here leaves the device usable.
    pub fn buffer(&self, label: &str, bytes: u64, usage: BufferUsages) -> Result<Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size: bytes, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        if pollster::block_on(scope.pop()).is_some() {
            let name = self.name();
            return Err(Fault::run(format!(
                "{name} is out of memory: no room for {} of {label}",
                Bytes(bytes)
            )));
        }
        self.check().map(|()| buffer)
    }

    /// A zeroed buffer of this many words, for shaders and copies.
    pub fn storage(&self, label: &str, words: u64) -> Result<Buffer> {
        // No binding may be smaller than one element of its array, and ours are at most this long.
        const SMALLEST_WORDS: u64 = 16;
        if words > self.binding_words().into() {
            let limit = Bytes(u64::from(self.binding_words()) * 4);
            return Err(Fault::run(format!(
                "{} of {label} is past the limit of {limit} in one buffer",
                Bytes(words * 4)
            )));
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.buffer(label, words.max(SMALLEST_WORDS) * 4, usage)
    }

    pub fn storage_with<T: Pod>(&self, label: &str, contents: &[T]) -> Result<Buffer> {
        let buffer = self.storage(label, size_of_val(contents) as u64 / 4)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        Ok(buffer)
    }

    pub fn uniform_with<T: Pod>(&self, label: &str, contents: &T) -> Result<Buffer> {
        let bytes = size_of::<T>().next_multiple_of(16) as u64;
        let buffer = self.buffer(label, bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(contents));
        Ok(buffer)
    }
}
