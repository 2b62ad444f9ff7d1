//! One device for a run and for whatever draws it.

use std::sync::{Arc, OnceLock};

use super::Gpu;
use crate::error::Result;

/// A device that is opened by the first of its clones to need one. Buffers cannot pass from one device to another.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedGpu(Arc<OnceLock<Gpu>>);

impl SharedGpu {
    pub fn get(&self) -> Option<&Gpu> {
        self.0.get()
    }

    pub fn get_or_open(&self, open: impl FnOnce() -> Result<Gpu>) -> Result<&Gpu> {
        match self.get() {
            Some(gpu) => Ok(gpu),
            None => open().map(|gpu| self.0.get_or_init(|| gpu)),
        }
    }
}

impl From<Gpu> for SharedGpu {
    fn from(gpu: Gpu) -> Self {
        Self(Arc::new(gpu.into()))
    }
}
