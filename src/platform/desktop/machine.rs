//! What a benchmark says of the computer.

use std::env::consts::{ARCH, OS};

/// The time that all cores together have spent on this process.
pub use cpu_time::ProcessTime;
use sysinfo::{CpuRefreshKind, System};

pub fn system_name() -> String {
    format!("{} on {ARCH}", System::long_os_version().into_iter().next().unwrap_or(OS.into()))
}

pub fn processor_name() -> String {
    let brand = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        system.cpus().first().map(|cpu| cpu.brand().trim().to_owned())
    });
    brand.unwrap_or_else(|| ARCH.into())
}
