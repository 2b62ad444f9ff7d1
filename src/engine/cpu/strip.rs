//! A *strip* is one row of one plane of a tile, with ghost cells on both sides.
//!
//! It holds the 16 cells west of the tile, then the tile's own cells, then the 16 cells east of it. So it is one
//! word longer than the tile is wide, and a full one fills a cache line.

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16};

use crate::field::layout::GHOST_WIDTH;

/// Words in the strip of a tile of full width.
pub(super) const STRIP_WORDS: usize = 16;
/// Words of the field in one row of such a tile.
pub(super) const OWN_WORDS: usize = STRIP_WORDS - 1;

pub(super) type Strip<S> = u32x16<S>;

/// Makes a strip from the field's words: the tile's own begin at `words[0]`, and `west_word` lies before them.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[u32], west_word: u32) -> Strip<S> {
    let words = Strip::from_slice(simd, &words[..STRIP_WORDS]);
    words << GHOST_WIDTH | Strip::splat(simd, west_word).slide::<OWN_WORDS>(words) >> (32 - GHOST_WIDTH)
}

/// Writes a strip's own cells to the field at `words[0]`, but only the bits that are set in `mask`. Returns the bits
/// that this changed.
#[inline(always)]
pub(super) fn store<S: Simd>(words: &mut [u32], strip: Strip<S>, mask: Strip<S>) -> Strip<S> {
    #[inline(always)]
    fn merge<S: Simd>(words: &mut [u32; STRIP_WORDS], new: Strip<S>, mask: Strip<S>) -> Strip<S> {
        let old = Strip::load_array(new.simd, *words);
        let changed = (old ^ new) & mask;
        *words = (old ^ changed).into();
        changed
    }
    let new = without_ghosts(strip);
    if let Some(words) = words.first_chunk_mut() {
        return merge(words, new, mask);
    }
    let mut padded = [0; STRIP_WORDS];
    padded[..words.len()].copy_from_slice(words);
    let changed = merge(&mut padded, new, mask);
    words.copy_from_slice(&padded[..words.len()]);
    changed
}

/// The same as [`store`] for a tile of full width. It does not read the words, and so need not wait for them.
#[inline(always)]
pub(super) fn overwrite<S: Simd>(words: &mut [u32], strip: Strip<S>) {
    // Two stores of eight words, which overlap by one.
    let (new, words) = (without_ghosts(strip), &mut words[..OWN_WORDS]);
    new.split().0.store_slice(&mut words[..8]);
    new.slide::<7>(new).split().0.store_slice(&mut words[7..]);
}

/// The first half of a strip, which is all that a narrow section has. On most processors it is much quicker to move.
pub(super) type Half<S> = u32x8<S>;
pub(super) const HALF_WORDS: usize = STRIP_WORDS / 2;

/// Eight words that begin 16 cells into `words`. That makes half a strip of the field's words from the west word on,
/// and it makes the field's words of half a strip.
#[inline(always)]
pub(super) fn shifted_half<S: Simd>(simd: S, words: &[u32]) -> Half<S> {
    let words = &words[..=HALF_WORDS];
    Half::from_slice(simd, &words[..HALF_WORDS]) >> GHOST_WIDTH
        | Half::from_slice(simd, &words[1..]) << (32 - GHOST_WIDTH)
}

/// A strip's own cells, as the field's words hold them.
#[inline(always)]
pub(super) fn without_ghosts<S: Simd>(strip: Strip<S>) -> Strip<S> {
    strip >> GHOST_WIDTH | strip.slide::<1>(strip) << (32 - GHOST_WIDTH)
}

/// Asks for a word to be brought into the cache. A tile's rows lie too far apart for the processor to predict them.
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
