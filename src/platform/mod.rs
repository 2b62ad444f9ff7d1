//! All that the library and the window ask of the operating system: the time, threads, files, free memory, and waiting for
//! a device.
//!
//! A browser has none of these in the usual form, so a port to one replaces this module and nothing else. `clippy.toml`
//! forbids the standard library's own calls everywhere but here and in the few modules that only a desktop has.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this is the layer that makes those calls"
)]

pub mod fs;
mod memory;
pub(crate) mod output;
pub(crate) mod paths;

use std::thread::{self, JoinHandle, Scope};

pub(crate) use memory::free_bytes;
pub use web_time::Instant;

use crate::error::{Error, Result};

/// The present moment, on a clock that never goes back.
pub fn now() -> Instant {
    Instant::now()
}

/// Starts a thread. Its name shows in a debugger, and in the message of a panic.
///
/// # Errors
/// If the system has no thread to give.
pub fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let thread = thread::Builder::new().name(name.into()).spawn(work);
    thread.map_err(|cause| Error::run(format!("cannot start a thread: {cause}")))
}

/// Runs `work`, whose threads may borrow from the caller, and waits for them.
pub(crate) fn with_threads<'env, T>(work: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> T) -> T {
    thread::scope(work)
}

/// Waits for one of wgpu's futures.
#[cfg(feature = "gpu")]
pub fn block_on<F: Future>(future: F) -> F::Output {
    pollster::block_on(future)
}

/// Waits until a device has finished one submission, or all of them.
#[cfg(feature = "gpu")]
pub(crate) fn wait_for_device(
    device: &wgpu::Device,
    submission_index: Option<wgpu::SubmissionIndex>,
) -> Result<wgpu::PollStatus, wgpu::PollError> {
    device.poll(wgpu::PollType::Wait { submission_index, timeout: None })
}
