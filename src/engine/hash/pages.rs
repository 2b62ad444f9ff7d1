//! Memory for tables that are read at random.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::platform::ZeroedMemory;

/// A zeroed array.
pub(super) struct Pages<T> {
    memory: ZeroedMemory,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize) -> Self {
        let layout = Layout::array::<T>(len).expect("the memory budget fits the address space");
        let memory = ZeroedMemory::new(layout.size()).unwrap_or_else(|| handle_alloc_error(layout));
        Self { memory, item: PhantomData }
    }

    /// Starts to bring an item into the cache, so that a later read need not wait for it.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let _address = self.memory.bytes().as_ptr().wrapping_add(index * size_of::<T>());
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
        bytemuck::cast_slice(self.memory.bytes())
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.memory.bytes_mut())
    }
}
