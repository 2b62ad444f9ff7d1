//! The module's memory, which can grow to 4 GiB, and never shrinks.

const PAGE_BYTES: u64 = 1 << 16;
const LIMIT_BYTES: u64 = 4 << 30;
/// A browser does not tell how much memory is free. A phone may end a page that takes more than this at once.
const MOST_AT_ONCE: u64 = 1 << 30;

/// Zeroed memory, aligned for any of our types.
pub(crate) struct ZeroedMemory {
    words: Vec<u128>,
    bytes: usize,
}

impl ZeroedMemory {
    pub fn new(bytes: usize) -> Option<Self> {
        Some(Self { words: bytemuck::try_zeroed_vec(bytes.div_ceil(size_of::<u128>())).ok()?, bytes })
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.bytes]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.bytes]
    }
}

pub(crate) fn free_bytes() -> Option<u64> {
    Some(MOST_AT_ONCE)
}

/// Whether so many bytes are sure to fit the address space. Asking for them to find out would grow the memory for good.
pub(crate) fn is_sure_to_fit(bytes: u64) -> bool {
    std::arch::wasm32::memory_size(0) as u64 * PAGE_BYTES + bytes < LIMIT_BYTES
}
