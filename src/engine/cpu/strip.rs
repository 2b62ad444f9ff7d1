//! A tile held as one vector for each row of each plane, and stepped in place.
//!
//! As in `shaders/step/strip.wgsl`, a vector is the tile's own words, then one word with the 16 cells on each
//! side. A step writes its result for a row over the row above, which it no longer needs, so the tile moves up a
//! row each step. The steps advance down the tile together, a chunk of rows at a time, to stay in the L1 cache.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::rule::circuit::COUNT_BITS;

/// A tile's own words in a vector.
pub(super) const OWN_WORDS: usize = 15;
/// Rows that one step takes before the next step follows. No pass is longer than half of it.
pub(super) const CHUNK: usize = 32;

pub(super) type Bits<S> = u32x16<S>;

/// A vector in memory, on a cache line of its own.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u32; 16]);

/// Lines that kernels read and write through overlapping slices.
pub(super) type Lines = [Cell<Line>];
pub(super) type Chunk = [Cell<Line>; CHUNK];
/// A chunk of a plane, with the row above it and the row below.
pub(super) type PlaneChunk = [Cell<Line>; CHUNK + 2];

#[inline(always)]
pub(super) fn get<S: Simd>(simd: S, line: &Cell<Line>) -> Bits<S> {
    Bits::load_array(simd, line.get().0)
}

#[inline(always)]
pub(super) fn set<S: Simd>(line: &Cell<Line>, bits: Bits<S>) {
    line.set(Line(bits.into()));
}

/// `N` lines from `first`, with the bounds checked once.
#[inline(always)]
pub(super) fn window<const N: usize>(lines: &Lines, first: usize) -> &[Cell<Line>; N] {
    lines[first..].first_chunk().expect("the scratch has room for every chunk")
}

/// Each cell's bit replaced by that of its west neighbour.
#[inline(always)]
pub(super) fn west<S: Simd>(bits: Bits<S>) -> Bits<S> {
    bits << 1 | bits.slide::<15>(bits) >> 31
}

#[inline(always)]
pub(super) fn east<S: Simd>(bits: Bits<S>) -> Bits<S> {
    bits >> 1 | bits.slide::<1>(bits) << 31
}

/// `plain`, which must be the function of three inputs whose truth table is `TABLE`. AVX-512 has one instruction
/// for any such function, but the compiler rearranges the logic so that it often takes two.
#[inline(always)]
fn ternary<S: Simd, const TABLE: i32>([a, b, c]: [Bits<S>; 3], plain: Bits<S>) -> Bits<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        use std::arch::x86_64::_mm512_ternarylogic_epi32;
        fearless_simd::kernel!(
            #[inline(always)]
            fn logic<const TABLE: i32>(
                avx512: Avx512,
                a: [u32; 16],
                b: [u32; 16],
                c: [u32; 16],
            ) -> [u32; 16] {
                let load = |words| u32x16::load_array(avx512, words).into();
                let result: u32x16<_> =
                    _mm512_ternarylogic_epi32::<TABLE>(load(a), load(b), load(c)).simd_into(avx512);
                result.into()
            }
        );
        return Bits::load_array(a.simd, logic::<TABLE>(avx512, a.into(), b.into(), c.into()));
    }
    let _ = (a, b, c);
    plain
}

#[inline(always)]
pub(super) fn choose<S: Simd>(test: Bits<S>, set: Bits<S>, clear: Bits<S>) -> Bits<S> {
    ternary::<S, 0xca>([test, set, clear], clear ^ (test & (set ^ clear)))
}

/// The low and the high bit of a sum of three.
#[inline(always)]
pub(super) fn add<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> (Bits<S>, Bits<S>) {
    (ternary::<S, 0x96>([a, b, c], a ^ b ^ c), ternary::<S, 0xe8>([a, b, c], (a & b) | (c & (a ^ b))))
}

/// `bits`, flipped where `cells` and every lane's `mask` are set.
#[inline(always)]
pub(super) fn flip<S: Simd>(bits: Bits<S>, cells: Bits<S>, mask: u32) -> Bits<S> {
    ternary::<S, 0x78>([bits, cells, Bits::splat(bits.simd, mask)], bits ^ (cells & mask))
}

/// Where three bits are not all the same.
#[inline(always)]
pub(super) fn mixed<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    ternary::<S, 0x7e>([a, b, c], (a ^ b) | (b ^ c))
}

/// The bits of the number of neighbours in which a value is set.
#[inline(always)]
pub(super) fn count_ring<S: Simd>(above: Bits<S>, here: Bits<S>, below: Bits<S>) -> [Bits<S>; COUNT_BITS] {
    let (column_ones, column_twos) = add(above, here, below);
    let (ones, carry) = add(above ^ below, west(column_ones), east(column_ones));
    let (twos, fours) = add(above & below, west(column_twos), east(column_twos));
    [
        ones,
        twos ^ carry,
        ternary::<S, 0x78>([fours, twos, carry], fours ^ (twos & carry)),
        fours & twos & carry,
    ]
}

/// The strip that begins with `words`, and has `west_word` before it.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[u32], west_word: u32) -> Bits<S> {
    let mut west_half = [0; 16];
    west_half[OWN_WORDS] = 0xffff_0000;
    choose(
        Bits::load_array(simd, west_half),
        Bits::splat(simd, west_word),
        Bits::from_slice(simd, &words[..16]),
    )
}

/// Stores the `own` bits of a strip at the start of `words`, and gives what was there.
#[inline(always)]
pub(super) fn store<S: Simd>(simd: S, words: &mut [u32], bits: Bits<S>, own: Bits<S>) -> Bits<S> {
    #[inline(always)]
    fn merge<S: Simd>(simd: S, words: &mut [u32; 16], bits: Bits<S>, own: Bits<S>) -> Bits<S> {
        let old = Bits::load_array(simd, *words);
        *words = choose(own, bits, old).into();
        old
    }
    if let Some(words) = words.first_chunk_mut() {
        return merge(simd, words, bits, own);
    }
    let mut padded = [0; 16];
    padded[..words.len()].copy_from_slice(words);
    let old = merge(simd, &mut padded, bits, own);
    words.copy_from_slice(&padded[..words.len()]);
    old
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
