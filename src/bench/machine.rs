//! What a figure or a fault was seen on. Nothing here names the user or the computer.

use std::env::consts::{ARCH, OS};
use std::fmt;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

use crate::engine;
use crate::gpu::Gpu;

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
        let processor = System::new().ok().and_then(|mut system| {
            system.refresh_cpu_list(CpuRefreshKind::nothing());
            system.cpus().first().map(|cpu| cpu.brand().trim().to_owned())
        });
        Self {
            system: format!(
                "{} on {ARCH}",
                System::long_os_version().into_iter().next().unwrap_or(OS.into())
            ),
            processor: processor.unwrap_or_else(|| ARCH.into()),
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
        write!(f, "system: {system}\ncpu: {processor}, {threads} threads, {simd}")?;
        let Some((adapter, driver)) = adapter.as_ref().zip(driver.as_ref()) else { return Ok(()) };
        let kind = if *software_adapter { ": a software adapter, not a GPU" } else { "" };
        write!(f, "\ngpu: {adapter}{kind}\ndriver: {driver}")
    }
}
