//! Steps a [`Counting`] rule with all its values in registers, where the interpreter would store each.

use fearless_simd::prelude::*;

use super::strip::{Bits, CHUNK, PlaneChunk, choose, count_ring, flip, get, set};
use crate::rule::circuit::{COUNT_BITS, Counting, Fate};

fn mask(bit: bool) -> u32 {
    if bit { u32::MAX } else { 0 }
}

/// A bit for each code: that of code 0, and what the low plane, the high plane and both flip in it.
#[derive(Clone, Copy)]
struct ByCode([u32; 4]);

impl ByCode {
    fn new(counting: &Counting, bit: impl Fn(Fate) -> bool) -> Self {
        let [zero, one, two, three] = counting.codes.map(bit);
        Self([zero, zero ^ one, zero ^ two, zero ^ one ^ two ^ three].map(mask))
    }

    #[inline(always)]
    fn of<S: Simd>(&self, [low, high]: [Bits<S>; 2]) -> Bits<S> {
        let [zero, by_low, by_high, by_both] = self.0;
        flip(flip(flip(Bits::splat(low.simd, zero), low, by_low), high, by_high), low & high, by_both)
    }
}

/// A bit for each count.
#[derive(Clone, Copy)]
struct ByCount {
    /// For counts 0 and 1, 2 and 3, and so on: the even one's bit, and whether the odd one's differs.
    pairs: [[u32; 2]; 4],
    /// Whether the bit for 8 differs from that for 0, which has the same low bits.
    eight_differs: bool,
}

impl ByCount {
    fn new(counts: u16) -> Self {
        let bit = |count: usize| counts >> count & 1 == 1;
        let pairs = std::array::from_fn(|pair| [bit(2 * pair), bit(2 * pair) != bit(2 * pair + 1)].map(mask));
        Self { pairs, eight_differs: bit(8) != bit(0) }
    }

    #[inline(always)]
    fn of<S: Simd>(&self, [ones, twos, fours, eight]: [Bits<S>; COUNT_BITS]) -> Bits<S> {
        let [a, b, c, d] = self.pairs;
        let low = choose(twos, in_pair(b, ones), in_pair(a, ones));
        let high = choose(twos, in_pair(d, ones), in_pair(c, ones));
        let bits = choose(fours, high, low);
        if self.eight_differs { bits ^ eight } else { bits }
    }
}

#[inline(always)]
fn in_pair<S: Simd>([even, differs]: [u32; 2], ones: Bits<S>) -> Bits<S> {
    flip(Bits::splat(ones.simd, even), ones, differs)
}

/// A rule's masks.
pub(super) struct Masks {
    is_counted: ByCode,
    takes_second_test: ByCode,
    tests: [ByCount; 2],
    /// For each plane, its next bit if the test fails, and whether passing flips that.
    next: [[ByCode; 2]; 2],
    /// If there are only two codes, the next for each.
    next_of_two: [ByCount; 2],
}

impl Masks {
    pub fn new(counting: &Counting) -> Self {
        let next = [0, 1].map(|plane| {
            [
                ByCode::new(counting, |fate| fate.next[0] >> plane & 1 == 1),
                ByCode::new(counting, |fate| (fate.next[0] ^ fate.next[1]) >> plane & 1 == 1),
            ]
        });
        let if_failed = |code: usize| mask(counting.codes[code].next[0] == 1) as u16;
        Self {
            is_counted: ByCode::new(counting, |fate| fate.is_counted),
            takes_second_test: ByCode::new(counting, |fate| fate.takes_second_test),
            tests: counting.tests.map(ByCount::new),
            next,
            next_of_two: [0, 1].map(|code| ByCount::new(counting.tests[code] ^ if_failed(code))),
        }
    }

    #[inline(always)]
    pub fn step_one_plane<S: Simd>(&self, simd: S, plane: &PlaneChunk) {
        let [dead, live] = self.next_of_two;
        let (mut above, mut here) = (get(simd, &plane[0]), get(simd, &plane[1]));
        for row in 0..CHUNK {
            let below = get(simd, &plane[row + 2]);
            let count = count_ring(above, here, below);
            set(&plane[row], choose(here, live.of(count), dead.of(count)));
            (above, here) = (here, below);
        }
    }

    #[inline(always)]
    pub fn step_two_planes<S: Simd>(&self, simd: S, planes: [&PlaneChunk; 2]) {
        let mut here = [get(simd, &planes[0][1]), get(simd, &planes[1][1])];
        let mut counted = [
            self.is_counted.of([get(simd, &planes[0][0]), get(simd, &planes[1][0])]),
            self.is_counted.of(here),
        ];
        for row in 0..CHUNK {
            let below = [get(simd, &planes[0][row + 2]), get(simd, &planes[1][row + 2])];
            let counted_below = self.is_counted.of(below);
            let count = count_ring(counted[0], counted[1], counted_below);
            let passed =
                choose(self.takes_second_test.of(here), self.tests[1].of(count), self.tests[0].of(count));
            for (plane, [failed, flips]) in planes.iter().zip(&self.next) {
                set(&plane[row], failed.of(here) ^ (passed & flips.of(here)));
            }
            (here, counted) = (below, [counted[1], counted_below]);
        }
    }
}
