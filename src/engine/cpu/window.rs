//! What a kernel sees of the scratch: a chunk of one plane's rows, as one run of words.
//!
//! A kernel walks along that run a register at a time. It looks sideways by loading a word earlier or later,
//! which costs less than moving words within registers. At a row's ends that reads another row, but only into
//! the margins, which are never stored.
//!
//! A step writes its result for a row over the row above, so the tile moves up a row each step. All that looks
//! sideways is therefore done first, into spare windows.

use std::cell::Cell;
use std::slice;

use fearless_simd::prelude::*;

use super::bits::Bits;
use super::strip::ROW;

/// Rows that one step takes before the next step follows. No pass is longer than half of it.
pub(super) const CHUNK: usize = 32;
/// A chunk, with the row above it and the row below.
pub(super) const WINDOW_ROWS: usize = CHUNK + 2;
/// The scratch's first row belongs to no window, so that each has a word before it.
pub(super) const FIRST_ROW: usize = 1;

/// Words that kernels read and write through windows, which may overlap.
pub(super) type Scratch = [Cell<u32>];

/// [`WINDOW_ROWS`] rows and a word more at each end, with the bounds checked once. Places in it count words from
/// the start of its first row.
#[derive(Clone, Copy)]
pub(super) struct Window<'a, S: Simd> {
    simd: S,
    words: &'a [Cell<u32>; WINDOW_ROWS * ROW + 2],
}

/// The place of each register in some rows.
#[inline(always)]
pub(super) fn places<S: Simd>(rows: usize) -> impl Iterator<Item = usize> {
    (0..rows * ROW / Bits::<S>::WORDS).map(|index| index * Bits::<S>::WORDS)
}

/// The rows that so many spare windows take.
pub(super) const fn spare_rows(windows: usize) -> usize {
    FIRST_ROW + windows * WINDOW_ROWS
}

impl<'a, S: Simd> Window<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, scratch: &'a Scratch, first_row: usize) -> Self {
        let words = scratch[first_row * ROW - 1..].first_chunk();
        Self { simd, words: words.expect("the scratch has room for every window") }
    }

    /// The windows at the start of the scratch, which hold nothing from one step to the next.
    #[inline(always)]
    pub fn spares<const N: usize>(simd: S, scratch: &'a Scratch) -> [Self; N] {
        let mut windows = [Self::new(simd, scratch, FIRST_ROW); N];
        for (index, window) in windows.iter_mut().enumerate() {
            *window = Self::new(simd, scratch, spare_rows(index));
        }
        windows
    }

    #[inline(always)]
    fn load(self, first: usize) -> Bits<S> {
        let cells = &self.words[first..][..Bits::<S>::WORDS];
        // SAFETY: a cell is laid out as its word, and nothing else runs on this thread while the slice lives.
        let words = unsafe { slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) };
        Bits(S::u32s::from_slice(self.simd, words))
    }

    #[inline(always)]
    pub fn set(self, at: usize, bits: Bits<S>) {
        let cells = &self.words[at + 1..][..Bits::<S>::WORDS];
        // SAFETY: as in `load`; and cells may be written through a shared reference.
        let words = unsafe { slice::from_raw_parts_mut(cells.as_ptr().cast_mut().cast(), cells.len()) };
        bits.0.store_slice(words);
    }

    #[inline(always)]
    pub fn get(self, at: usize) -> Bits<S> {
        self.load(at + 1)
    }

    /// What begins a word before a place, at it, and a word after.
    #[inline(always)]
    pub fn words_around(self, at: usize) -> [Bits<S>; 3] {
        [self.load(at), self.load(at + 1), self.load(at + 2)]
    }

    /// The west neighbours of the cells at a place, those cells, and their east neighbours.
    #[inline(always)]
    pub fn across(self, at: usize) -> [Bits<S>; 3] {
        let [before, here, after] = self.words_around(at);
        [here.west(before), here, here.east(after)]
    }

    /// The cells at a place, and those one and two rows down.
    #[inline(always)]
    pub fn down(self, at: usize) -> [Bits<S>; 3] {
        [self.get(at), self.get(at + ROW), self.get(at + 2 * ROW)]
    }
}
