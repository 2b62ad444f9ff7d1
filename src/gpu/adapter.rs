//! Finding adapters, and choosing one.

use std::sync::LazyLock;

use wgpu::{Adapter, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

use crate::error::{Error, Result};
use crate::platform;

/// What to do when there is no adapter.
pub const INSTALL_HINT: &str = platform::device::INSTALL_HINT;

/// The process's one instance. wgpu's environment variables, such as `WGPU_BACKEND`, apply to it.
pub fn instance() -> &'static Instance {
    static INSTANCE: LazyLock<Instance> = LazyLock::new(|| {
        let mut descriptor = InstanceDescriptor::new_without_display_handle();
        // By default every indirect dispatch is checked by one more; the layout keeps ours within the limit.
        descriptor.flags = InstanceFlags::empty();
        platform::device::instance(descriptor.with_env())
    });
    &INSTANCE
}

/// Every adapter, the most capable kind first.
pub fn all() -> Vec<Adapter> {
    // Searching the drivers can take longer than a whole small run, and a program may make thousands of those.
    static FOUND: LazyLock<Vec<Adapter>> = LazyLock::new(|| platform::device::adapters(instance()));
    let mut adapters = FOUND.clone();
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu => 2,
        DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    });
    adapters
}

pub(crate) fn is_software(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

/// The best adapter whose name holds `name`, in any case, and that can draw on `surface`.
///
/// # Errors
/// If there is none.
pub fn choose(name: Option<&str>, surface: Option<&wgpu::Surface>) -> Result<Adapter> {
    #[cfg(target_family = "wasm")]
    if surface.is_some() {
        let missing = || Error::run("this browser offers neither WebGPU nor WebGL2");
        return platform::device::adapter_for(instance(), surface).ok_or_else(missing);
    }
    let mut adapters = all();
    if adapters.is_empty() {
        return Err(Error::run(format!("no graphics adapter was found: {INSTALL_HINT}")));
    }
    if let Some(name) = name {
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&name.to_lowercase()));
        if adapters.is_empty() {
            return Err(Error::input(format!(
                "no adapter is named `{name}`; there are: {}",
                names.join("; ")
            )));
        }
    }
    adapters
        .into_iter()
        .find(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)))
        .ok_or_else(|| Error::run(format!("no adapter can draw on this display: {INSTALL_HINT}")))
}
