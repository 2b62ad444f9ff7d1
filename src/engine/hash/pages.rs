//! Memory for tables that are read at random.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// A zeroed array that costs nothing until it is touched. Where the system has huge pages, it asks for them: most
/// reads would otherwise miss the address cache as well as the data cache.
pub(super) struct Pages<T> {
    map: MmapMut,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize) -> Self {
        let layout = Layout::array::<T>(len).expect("the memory budget fits the address space");
        let map = MmapMut::map_anon(layout.size()).unwrap_or_else(|_| handle_alloc_error(layout));
        // This is only advice, and small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self { map, item: PhantomData }
    }

    /// Starts to bring an item into the cache, so that a later read need not wait for it.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let _address = self.map.as_ptr().wrapping_add(index * size_of::<T>());
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction, and it cannot fault, whatever the address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
        }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}
