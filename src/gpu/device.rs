//! An open device, whose failures are errors and not panics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use wgpu::Buffer;

use super::adapter;
use super::kernel::Pipelines;
use super::timestamps::Timestamps;
use crate::error::{Error, Result};
use crate::platform::{self, Submission};

/// Longer buffers would save nothing, and are harder for a driver to place.
const MAX_BINDING_BYTES: u64 = 1 << 30;

const LOST: &str = "the graphics device was lost";

/// An open device and its queue. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// What it was opened on.
    pub adapter: wgpu::Adapter,
    /// The device itself.
    pub device: wgpu::Device,
    /// Steps and pictures are all submitted here.
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. wgpu reports these by callback.
    failure: Arc<OnceLock<String>>,
    /// Each submission shares this lock, so whoever holds it alone keeps the queue still.
    submitting: Arc<RwLock<()>>,
    /// Buffers that earlier readbacks went through, the smallest first.
    pub(super) staging: Arc<Mutex<Vec<Buffer>>>,
    pub(super) pipelines: Arc<Mutex<Pipelines>>,
    /// Set while passes are being timed.
    pub(super) timestamps: Arc<Mutex<Option<Timestamps>>>,
    /// Makes the adapter act as a card with this much memory of its own.
    #[cfg(test)]
    pub(super) video_memory: Option<u64>,
}

impl Gpu {
    /// The optional features that are used if a device has them. Without the first, small worlds step more slowly on Vulkan, and
    /// a survey of large ones is refused there. Subgroups give tuning more shapes to try.
    pub const FEATURES: wgpu::Features = wgpu::Features::MEMORY_DECORATION_COHERENT
        .union(wgpu::Features::TIMESTAMP_QUERY)
        .union(wgpu::Features::SUBGROUP);

    /// The process's device on the best adapter, or on the one named. It is opened at the first call, and again after it has failed.
    /// A device takes some hundred megabytes, and keeps the kernels that it has compiled.
    pub fn open(name: Option<&str>) -> Result<Self> {
        static OPEN: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());
        let adapter = adapter::choose(name, None)?;
        // Some drivers crash if several threads open devices at once, so the lock is held throughout.
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|gpu| gpu.check().is_ok());
        if let Some(gpu) = open.iter().find(|gpu| gpu.adapter == adapter) {
            return Ok(gpu.clone());
        }
        Self::on(adapter).inspect(|gpu| open.push(gpu.clone()))
    }

    /// Opens a device that nothing else shares, with the adapter's own limits on textures, buffers and workgroups.
    pub fn on(adapter: wgpu::Adapter) -> Result<Self> {
        let own = adapter.limits();
        let limits = wgpu::Limits {
            max_buffer_size: own.max_buffer_size,
            max_storage_buffer_binding_size: own.max_storage_buffer_binding_size.min(MAX_BINDING_BYTES),
            max_compute_workgroup_storage_size: own.max_compute_workgroup_storage_size,
            max_compute_invocations_per_workgroup: own.max_compute_invocations_per_workgroup,
            max_compute_workgroup_size_x: own.max_compute_workgroup_size_x,
            ..wgpu::Limits::default().using_resolution(own.clone())
        };
        Self::with_limits(adapter, limits)
    }

    /// Everything also runs within WebGPU's default limits.
    pub(crate) fn with_limits(adapter: wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        let required_limits = limits.or_worse_values_from(&adapter.limits());
        let required_features = adapter.features() & Self::FEATURES;
        let descriptor = wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
        let (device, queue) = platform::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Error::run(format!("cannot open {}: {cause}", adapter.get_info().name)))?;
        let wgpu::AdapterInfo { name, device_type, backend, driver, driver_info, .. } = adapter.get_info();
        log::info!(
            "opened {name} ({device_type:?}) through {backend}, with the driver {driver} {driver_info}"
        );
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            log::error!("{error}");
            on_error.get_or_init(|| format!("the graphics device failed: {error}"));
        }));
        device.set_device_lost_callback(move |reason, message| {
            log::info!("the device is lost, for the reason {reason:?}: {message}");
            on_loss.get_or_init(|| LOST.into());
        });
        Ok(Self { failure, ..Self::from_device(adapter, device, queue) })
    }

    /// Uses a device that the caller has opened, with at least WebGPU's default limits and any of [`Self::FEATURES`]. Its
    /// handlers for errors and for its loss stay the caller's own.
    pub fn from_device(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self {
            adapter,
            device,
            queue,
            failure: Arc::default(),
            submitting: Arc::default(),
            staging: Arc::default(),
            pipelines: Arc::default(),
            timestamps: Arc::default(),
            #[cfg(test)]
            video_memory: None,
        }
    }

    /// One device for all of a process's tests.
    #[cfg(test)]
    pub(crate) fn for_tests() -> Self {
        Self::open(None).expect("the tests need an adapter")
    }

    /// A device for the tests that has no more than WebGL2, but for the size of its textures.
    #[cfg(test)]
    pub(crate) fn as_webgl2() -> Self {
        static GPU: OnceLock<Gpu> = OnceLock::new();
        let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(wgpu::Limits::default());
        GPU.get_or_init(|| Self::with_limits(Self::for_tests().adapter, limits).unwrap()).clone()
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        platform::device::name_of(&self.adapter)
    }

    /// The graphics interface and the driver, such as `vulkan, radv Mesa 24.0.5`.
    pub fn driver(&self) -> String {
        let wgpu::AdapterInfo { backend, driver, driver_info, .. } = self.adapter.get_info();
        format!("{backend}, {driver} {driver_info}").trim_end_matches([' ', ',']).into()
    }

    /// Whether an invocation sees what others of its workgroup wrote to a buffer before a barrier. Vulkan promises that only
    /// for a buffer that is declared coherent.
    pub(crate) fn can_share_storage(&self) -> bool {
        self.device.features().contains(wgpu::Features::MEMORY_DECORATION_COHERENT)
            || self.adapter.get_info().backend != wgpu::Backend::Vulkan
    }

    /// Whether it has compute shaders. WebGL2 has none, so it can only draw a field that the CPU steps.
    pub fn can_compute(&self) -> bool {
        self.device.limits().max_compute_invocations_per_workgroup > 0
    }

    /// Whether the adapter is a program on the CPU, and no GPU.
    pub fn is_software(&self) -> bool {
        adapter::is_software(&self.adapter)
    }

    /// The longest buffer that a shader can bind.
    pub(crate) fn binding_words(&self) -> u32 {
        let limits = self.device.limits();
        (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 4) as u32
    }

    /// Fails if anything has gone wrong on the device.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(Error::device(failure)))
    }

    /// Waits until the device has finished all that was submitted.
    pub fn wait(&self) -> Result<()> {
        self.wait_for(None)
    }

    pub(crate) fn wait_for(&self, submission: Option<Submission>) -> Result<()> {
        self.check()?;
        // wgpu panics if it is in this wait that the device turns out to be lost.
        let wait = AssertUnwindSafe(|| platform::device::wait(&self.device, &self.queue, submission));
        let Ok(status) = catch_unwind(wait) else {
            return Err(Error::device(self.failure.get_or_init(|| LOST.into())));
        };
        self.check()?;
        status.map_err(|cause| Error::device(format!("the graphics device failed: {cause}")))
    }

    /// Keeps the panic that [`Self::wait`] turns into an error from being printed as well.
    pub fn silence_panic_on_loss() {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.payload_as_str().is_some_and(|message| message.starts_with("Error in Device::poll")) {
                usual(panic);
            }
        }));
    }

    /// A new encoder for commands.
    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> Submission {
        let commands = encoder.finish();
        let _shared = self.submitting.read().unwrap_or_else(PoisonError::into_inner);
        platform::device::submit(&self.queue, commands)
    }

    /// Does some work while the library submits nothing from any other thread. wgpu needs that to configure a surface. The work
    /// must not step or draw.
    pub fn without_submissions<T>(&self, work: impl FnOnce() -> T) -> T {
        let _alone = self.submitting.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    pub(crate) fn clear(&self, buffers: &[&Buffer]) {
        let mut encoder = self.encoder();
        buffers.iter().for_each(|buffer| encoder.clear_buffer(buffer, 0, None));
        self.submit(encoder);
    }
}
