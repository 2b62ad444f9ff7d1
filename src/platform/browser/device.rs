//! Finding the browser's adapter, and waiting for its device.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use wasm_bindgen::prelude::*;
use wgpu::{Adapter, Backend, Device, Instance, InstanceDescriptor, PollError, PollType, Queue, Surface};

use super::threads::Alarm;

#[wasm_bindgen(js_namespace = platform)]
extern "C" {
    #[wasm_bindgen(js_name = adapterName)]
    fn adapter_name() -> String;
}

/// What to do when there is no adapter.
pub const INSTALL_HINT: &str = "this browser offers no WebGPU";

/// The shortest buffer whose refusal is waited for. Any other's ends the device. Each wait is a trip to another process, and a
/// frame makes many small buffers.
pub const AWAITED_BYTES: u64 = 32 << 20;

/// Commands that a device has been given, and whether it has finished them.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    is_done: Arc<AtomicBool>,
    alarm: Arc<Alarm>,
}

impl Submission {
    /// Stands for all that has been submitted so far.
    fn latest(queue: &Queue) -> Self {
        let submission = Self::default();
        let Self { is_done, alarm } = submission.clone();
        queue.on_submitted_work_done(move || {
            is_done.store(true, Ordering::Relaxed);
            alarm.wake();
        });
        submission
    }
}

/// Waits for one of wgpu's futures.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let (mut future, alarm) = (pin!(future), Arc::<Alarm>::default());
    let waker = Waker::from(alarm.clone());
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(value) => return value,
            Poll::Pending => alarm.sleep(None),
        }
    }
}

/// An instance of WebGPU if that has an adapter, and otherwise of WebGL2.
pub fn instance(descriptor: InstanceDescriptor) -> Instance {
    block_on(wgpu::util::new_instance_with_webgpu_detection(descriptor))
}

/// WebGPU's adapter. WebGL2 has one only for a canvas.
pub fn adapters(instance: &Instance) -> Vec<Adapter> {
    adapter_for(instance, None).into_iter().collect()
}

/// An adapter of WebGPU's opens only one device, so each call gives a new one.
pub fn adapter_for(instance: &Instance, compatible_surface: Option<&Surface>) -> Option<Adapter> {
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
    block_on(instance.request_adapter(&options)).ok()
}

/// wgpu passes on only a WebGPU adapter's description, which most browsers leave empty.
pub fn name_of(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    if info.backend == Backend::BrowserWebGpu { adapter_name() } else { info.name }
}

pub fn submit(queue: &Queue, commands: wgpu::CommandBuffer) -> Submission {
    queue.submit([commands]);
    Submission::latest(queue)
}

/// Waits until a device has finished one submission, or all of them.
#[expect(clippy::disallowed_methods, reason = "this is the layer that makes that call")]
pub fn wait(device: &Device, queue: &Queue, submission: Option<Submission>) -> Result<(), PollError> {
    // WebGL2 calls nobody back, so it has to be asked again and again.
    let interval = (device.adapter_info().backend == Backend::Gl).then_some(Duration::from_millis(1));
    let Submission { is_done, alarm } = submission.unwrap_or_else(|| Submission::latest(queue));
    loop {
        device.poll(PollType::Poll)?;
        if is_done.load(Ordering::Relaxed) {
            return Ok(());
        }
        alarm.sleep(interval);
    }
}
