//! All that the library and the window ask of the system under them: the time, threads, files, free memory, and waiting for
//! a device.
//!
//! `desktop` and `browser` supply the same names. `clippy.toml` forbids the standard library's own calls everywhere but in
//! `desktop` and in the few modules that only a desktop has.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod fs;
mod inputs;
pub(crate) mod output;
pub(crate) mod paths;

use std::time::{Duration, SystemTime};

#[cfg(target_family = "wasm")]
use browser as system;
#[cfg(not(target_family = "wasm"))]
use desktop as system;
#[cfg(feature = "gpu")]
pub use system::device::block_on;
#[cfg(feature = "gpu")]
pub(crate) use system::device::{self, Submission};
#[cfg(feature = "cli")]
pub(crate) use system::machine;
pub(crate) use system::memory::{ZeroedMemory, free_bytes, is_sure_to_fit};
pub(crate) use system::threads::beside;
#[cfg(not(target_family = "wasm"))]
pub(crate) use system::threads::with_threads;
pub use system::threads::{JoinHandle, Receiver, Sender, channel, on_one_core, spawn, yield_now};
#[cfg(target_family = "wasm")]
pub(crate) use system::video;
pub use web_time::Instant;

/// Whether this is the build that runs in a browser.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// The present moment, on a clock that never goes back.
#[allow(clippy::disallowed_methods, reason = "in a browser, this type is not the standard library's")]
pub fn now() -> Instant {
    Instant::now()
}

/// The date and the time of day.
#[allow(clippy::disallowed_methods, reason = "in a browser, this type is not the standard library's")]
pub fn date() -> SystemTime {
    SystemTime::UNIX_EPOCH + web_time::UNIX_EPOCH.elapsed().unwrap_or(Duration::ZERO)
}
