//! A tile held as one vector for each row of each plane, and stepped in place.
//!
//! As in `shaders/step/strip.wgsl`, a vector is the tile's own words, then one word with the 16 cells on each
//! side. A step writes its result for a row over the row above, which it no longer needs, so the tile moves up a
//! row each step. The steps advance down the tile together, a chunk of rows at a time, to stay in the L1 cache.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

/// A tile's own words in a vector.
pub(super) const OWN_WORDS: usize = 15;
/// Rows that one step takes before the next step follows.
pub(super) const CHUNK: usize = 16;

pub(super) type Bits<S> = u32x16<S>;

/// A vector in memory, on a cache line of its own.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u32; 16]);

/// Lines that kernels read and write through overlapping slices.
pub(super) type Lines = [Cell<Line>];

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

#[inline(always)]
pub(super) fn choose<S: Simd>(test: Bits<S>, set: Bits<S>, clear: Bits<S>) -> Bits<S> {
    clear ^ (test & (set ^ clear))
}

#[inline(always)]
pub(super) fn majority<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    choose(a ^ b, c, a)
}

/// The strip that begins at word `x` of a plane's row.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, plane: &[u32], x: usize, west_word: usize) -> Bits<S> {
    let mut west_half = [0; 16];
    west_half[OWN_WORDS] = 0xffff_0000;
    let words = Bits::from_slice(simd, &plane[x..x + 16]);
    choose(Bits::load_array(simd, west_half), Bits::splat(simd, plane[west_word]), words)
}

/// Stores a strip's own words, or as many as `words` has room for.
#[inline(always)]
pub(super) fn store<S: Simd>(words: &mut [u32], bits: Bits<S>) {
    let bits: [u32; 16] = bits.into();
    match words.first_chunk_mut::<OWN_WORDS>() {
        Some(words) => words.copy_from_slice(&bits[..OWN_WORDS]),
        None => words.copy_from_slice(&bits[..words.len()]),
    }
}
