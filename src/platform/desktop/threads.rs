//! Threads, and the channels between them.

pub use std::sync::mpsc::{Receiver, Sender, channel};
pub use std::thread::JoinHandle;
use std::thread::{self, Scope};

use crate::error::{Error, Result};

/// Starts a thread. Its name shows in a debugger, and in the message of a panic.
///
/// # Errors
/// If the system has no thread to give.
pub fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    thread::Builder::new().name(name.into()).spawn(work).map_err(no_thread)
}

/// Gives the other threads a turn, where they need to be given one. Long work calls it now and then.
pub fn yield_now() {}

/// Runs `work`, whose threads may borrow from the caller, and waits for them.
pub fn with_threads<'env, T>(work: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> T) -> T {
    thread::scope(work)
}

/// Does `other` on the pool's threads while this thread does `own`, which may wait for a device or a pipe.
pub fn beside<T>(other: impl FnOnce() + Send, own: impl FnOnce() -> T) -> T {
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| other());
        own()
    })
}

/// Does work that would use all cores on only one, which leaves the shared pool to others.
///
/// # Errors
/// If the work fails, or the system has no thread to give.
pub fn on_one_core<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(no_thread)?.install(work)
}

fn no_thread(cause: impl std::fmt::Display) -> Error {
    Error::run(format!("cannot start a thread: {cause}"))
}
