//! What a figure or a fault was seen on. Nothing here names the user or the computer.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine;
use crate::gpu::Gpu;
use crate::platform::machine;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Machine {
    pub system: String,
    pub processor: String,
    pub threads: usize,
    pub simd: String,
    pub adapter: Option<String>,
    pub driver: Option<String>,
    /// Whether the adapter is software that runs on the processor, and no GPU.
    pub software_adapter: bool,
}

impl Machine {
    pub fn with(gpu: Option<&Gpu>) -> Self {
        Self {
            system: machine::system_name(),
            processor: machine::processor_name(),
            threads: rayon::current_num_threads(),
            simd: engine::simd_name(),
            adapter: gpu.map(Gpu::name),
            driver: gpu.map(Gpu::driver),
            software_adapter: gpu.is_some_and(Gpu::is_software),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { system, processor, threads, simd, adapter, driver, software_adapter } = self;
        let plural = if *threads == 1 { "" } else { "s" };
        write!(f, "system: {system}\ncpu: {processor}, {threads} thread{plural}, {simd}")?;
        let Some((adapter, driver)) = adapter.as_ref().zip(driver.as_ref()) else { return Ok(()) };
        let kind = if *software_adapter { ": a software adapter, not a GPU" } else { "" };
        write!(f, "\ngpu: {adapter}{kind}\ndriver: {driver}")
    }
}
