//! Keeping the worker off the device for a moment.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// While the window holds this, the worker begins no more work on the device.
#[derive(Clone, Default)]
pub(in crate::viewer) struct DeviceLock(Arc<Mutex<()>>);

impl DeviceLock {
    pub fn hold(&self) -> MutexGuard<'_, ()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn wait_until_free(&self) {
        drop(self.hold());
    }
}
