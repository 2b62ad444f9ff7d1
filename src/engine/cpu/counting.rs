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
    fn of<S: Simd, const PLANES: usize>(&self, code: [Bits<S>; 2]) -> Bits<S> {
        let low = flip(Bits::splat(code[0].simd, self.0[0]), code[0], self.0[1]);
        if PLANES == 1 { low } else { flip(flip(low, code[1], self.0[2]), code[0] & code[1], self.0[3]) }
    }
}

/// For counts 0 and 1, 2 and 3, and so on: whether the even one passes, and whether the odd one differs.
#[derive(Clone, Copy)]
struct Test([[u32; 2]; 5]);

impl Test {
    fn new(counts: u16) -> Self {
        let passes = |count: usize| counts >> count & 1 == 1;
        Self(std::array::from_fn(|pair| {
            [passes(2 * pair), passes(2 * pair) != passes(2 * pair + 1)].map(mask)
        }))
    }

    #[inline(always)]
    fn of<S: Simd>(&self, [ones, twos, fours, eight]: [Bits<S>; COUNT_BITS]) -> Bits<S> {
        let [first, second, third, fourth, [passes_eight, _]] = self.0;
        let low = choose(twos, flip(Bits::splat(ones.simd, second[0]), ones, second[1]), ones & first[1]);
        let high = choose(
            twos,
            flip(Bits::splat(ones.simd, fourth[0]), ones, fourth[1]),
            flip(Bits::splat(ones.simd, third[0]), ones, third[1]),
        );
        flip(choose(fours, high, low), eight, passes_eight)
    }
}

/// A rule's masks.
pub(super) struct Masks {
    is_counted: ByCode,
    takes_second_test: ByCode,
    tests: [Test; 2],
    /// For each plane, its next bit if the test fails, and whether passing flips that.
    next: [[ByCode; 2]; 2],
}

impl Masks {
    pub fn new(counting: &Counting) -> Self {
        let next = [0, 1].map(|plane| {
            [
                ByCode::new(counting, |fate| fate.next[0] >> plane & 1 == 1),
                ByCode::new(counting, |fate| (fate.next[0] ^ fate.next[1]) >> plane & 1 == 1),
            ]
        });
        Self {
            is_counted: ByCode::new(counting, |fate| fate.is_counted),
            takes_second_test: ByCode::new(counting, |fate| fate.takes_second_test),
            tests: counting.tests.map(Test::new),
            next,
        }
    }

    /// With one plane, that plane is what is counted and what picks the test, and passing always flips it.
    #[inline(always)]
    pub fn step<S: Simd, const PLANES: usize>(&self, simd: S, planes: &[&PlaneChunk; 8]) {
        let mut codes = [[Bits::splat(simd, 0); 2]; 2];
        let mut counted = [Bits::splat(simd, 0); 3];
        for row in 0..CHUNK + 2 {
            let below = [get(simd, &planes[0][row]), get(simd, &planes[PLANES - 1][row])];
            codes = [codes[1], below];
            counted = [
                counted[1],
                counted[2],
                if PLANES == 1 { below[0] } else { self.is_counted.of::<S, PLANES>(below) },
            ];
            let Some(above) = row.checked_sub(2) else { continue };

            let (code, count) = (codes[0], count_ring(counted[0], counted[1], counted[2]));
            let second = if PLANES == 1 { code[0] } else { self.takes_second_test.of::<S, PLANES>(code) };
            let passed = choose(second, self.tests[1].of(count), self.tests[0].of(count));
            for (plane, [failed, flips]) in planes.iter().zip(&self.next[..PLANES]) {
                let flipped = if PLANES == 1 { passed } else { passed & flips.of::<S, PLANES>(code) };
                set(&plane[above], failed.of::<S, PLANES>(code) ^ flipped);
            }
        }
    }
}
