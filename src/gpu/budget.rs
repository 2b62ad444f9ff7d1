//! How much of its own memory a card's driver lets this process have.
//!
//! Past that budget a driver moves buffers to the host's memory, or loses the device. wgpu can enforce it, but it then also
//! refuses its own staging buffers, and that loses the device too. So the driver is asked here, and only our own buffers are refused.

/// The share of the budget that may be filled.
const BUDGET_PERCENT: u64 = 95;

/// The bytes that are left. Only Vulkan and DirectX 12 tell.
pub(super) fn unspent(adapter: &wgpu::Adapter) -> Option<u64> {
    let [budget, usage] = from_vulkan(adapter).or_else(|| from_directx(adapter))?;
    Some((budget / 100 * BUDGET_PERCENT).saturating_sub(usage))
}

#[cfg(any(windows, target_os = "linux"))]
fn from_vulkan(adapter: &wgpu::Adapter) -> Option<[u64; 2]> {
    use ash::vk;

    // SAFETY: the adapter is only asked about itself.
    let adapter = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    let (instance, card) = (adapter.shared_instance(), adapter.physical_device_capabilities());
    let version = instance.instance_api_version().min(card.properties().api_version);
    if version < vk::API_VERSION_1_1 || !card.supports_extension(ash::ext::memory_budget::NAME) {
        return None;
    }
    let mut budgets = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
    let mut memory = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budgets);
    // SAFETY: the call belongs to Vulkan 1.1, and the chained struct to the extension. Both were checked above.
    unsafe {
        instance
            .raw_instance()
            .get_physical_device_memory_properties2(adapter.raw_physical_device(), &mut memory)
    };
    // A card may also have a small heap that the host can write to. Fields lie in the large one.
    let heaps = memory.memory_properties.memory_heaps_as_slice().iter().enumerate();
    let own = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let (index, _) = own.max_by_key(|(_, heap)| heap.size)?;
    Some([budgets.heap_budget[index], budgets.heap_usage[index]])
}

#[cfg(not(any(windows, target_os = "linux")))]
fn from_vulkan(_: &wgpu::Adapter) -> Option<[u64; 2]> {
    None
}

#[cfg(windows)]
fn from_directx(adapter: &wgpu::Adapter) -> Option<[u64; 2]> {
    // SAFETY: the adapter is only asked about itself.
    let adapter = unsafe { adapter.as_hal::<wgpu::hal::api::Dx12>() }?;
    // The default group of segments is the card's own memory.
    let memory = adapter.raw_adapter().query_video_memory_info(Default::default()).ok()?;
    Some([memory.Budget, memory.CurrentUsage])
}

#[cfg(not(windows))]
fn from_directx(_: &wgpu::Adapter) -> Option<[u64; 2]> {
    None
}
