//! Finding graphics adapters, and waiting for their devices.

use wgpu::{Adapter, Device, Instance, InstanceDescriptor, PollError, PollType, Queue};

/// What to do when there is no adapter.
pub const INSTALL_HINT: &str = "install your GPU's Vulkan driver, or the software one \
    (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

/// The shortest buffer whose refusal is waited for. Any other's ends the device.
pub const AWAITED_BYTES: u64 = 0;

/// Commands that a device has been given.
pub type Submission = wgpu::SubmissionIndex;

/// Waits for one of wgpu's futures.
pub fn block_on<F: Future>(future: F) -> F::Output {
    pollster::block_on(future)
}

pub fn instance(descriptor: InstanceDescriptor) -> Instance {
    Instance::new(descriptor)
}

pub fn adapters(instance: &Instance) -> Vec<Adapter> {
    block_on(instance.enumerate_adapters(wgpu::Backends::all()))
}

pub fn name_of(adapter: &Adapter) -> String {
    adapter.get_info().name
}

pub fn submit(queue: &Queue, commands: wgpu::CommandBuffer) -> Submission {
    queue.submit([commands])
}

/// Waits until a device has finished one submission, or all of them.
pub fn wait(device: &Device, _: &Queue, submission: Option<Submission>) -> Result<(), PollError> {
    device.poll(PollType::Wait { submission_index: submission, timeout: None }).map(drop)
}
