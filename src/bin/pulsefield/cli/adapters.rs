//! `pulsefield adapters`.

use pulsefield::wgpu::{self, DeviceType};
use pulsefield::{Result, adapter};

use super::console;

pub(super) fn execute() -> Result<()> {
    let adapters = adapter::all();
    if adapters.is_empty() {
        console::note(format!(
            "there is no adapter, so only the CPU back ends work: {}",
            adapter::INSTALL_HINT
        ));
    }
    adapters.iter().map(wgpu::Adapter::get_info).try_for_each(|info| {
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete GPU",
            DeviceType::IntegratedGpu => "integrated GPU",
            DeviceType::VirtualGpu => "virtual GPU",
            DeviceType::Cpu => "software, not a GPU",
            DeviceType::Other => "unknown kind",
        };
        console::print(format!(
            "{}: {kind}; {}; {} {}",
            info.name, info.backend, info.driver, info.driver_info
        ))
    })
}
