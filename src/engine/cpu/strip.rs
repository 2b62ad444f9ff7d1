//! A row of one plane of a tile, on its way between the field and the scratch.
//!
//! In the scratch a row is one cache line: the 16 cells west of the tile, its own words, and the 16 cells east.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::field::layout::GHOST_WIDTH;

/// Words in a row of the scratch.
pub(super) const ROW: usize = 16;
/// Words of the field in a tile's row.
pub(super) const OWN_WORDS: usize = ROW - 1;

pub(super) type Strip<S> = u32x16<S>;

/// A row of the scratch.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u32; ROW]);

impl Line {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> Strip<S> {
        Strip::load_array(simd, self.0)
    }
}

/// The strip whose own cells begin with `words`, and have `west_word` before them.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[u32], west_word: u32) -> Strip<S> {
    let words = Strip::from_slice(simd, &words[..ROW]);
    words << GHOST_WIDTH | Strip::splat(simd, west_word).slide::<OWN_WORDS>(words) >> (32 - GHOST_WIDTH)
}

/// Stores a strip's own cells at the start of `words`, in the bits that are set in `own`. Gives those that changed.
#[inline(always)]
pub(super) fn store<S: Simd>(words: &mut [u32], strip: Strip<S>, own: Strip<S>) -> Strip<S> {
    #[inline(always)]
    fn merge<S: Simd>(words: &mut [u32; ROW], new: Strip<S>, own: Strip<S>) -> Strip<S> {
        let old = Strip::load_array(new.simd, *words);
        let changed = (old ^ new) & own;
        *words = (old ^ changed).into();
        changed
    }
    let new = strip >> GHOST_WIDTH | strip.slide::<1>(strip) << (32 - GHOST_WIDTH);
    if let Some(words) = words.first_chunk_mut() {
        return merge(words, new, own);
    }
    let mut padded = [0; ROW];
    padded[..words.len()].copy_from_slice(words);
    let changed = merge(&mut padded, new, own);
    words.copy_from_slice(&padded[..words.len()]);
    changed
}

/// Asks for a word to be brought into the cache. A tile's rows lie too far apart for the processor to guess.
#[inline(always)]
pub(super) fn prefetch(words: &[u32], index: usize) {
    let address = words.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, harmless at any address, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
