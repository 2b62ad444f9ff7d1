//! Steps a [`Counting`] rule with all its values in registers, where the interpreter would store each.

use fearless_simd::prelude::*;

use super::bits::{Bits, add, flip, total};
use super::strip::ROW;
use super::window::{CHUNK, Scratch, WINDOW_ROWS, Window, places};
use crate::rule::circuit::{COUNT_BITS, Counting, Transition};

pub(super) const SPARE_WINDOWS: usize = 3;

/// A function of two bits: its value for neither, and what the low one, the high one and both flip in it.
#[derive(Clone, Copy)]
struct OfTwo([u32; 4]);

impl OfTwo {
    fn new([zero, one, two, three]: [bool; 4]) -> Self {
        Self([zero, zero ^ one, zero ^ two, zero ^ one ^ two ^ three].map(|bit| u32::MAX * u32::from(bit)))
    }

    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, [low, high]: [Bits<S>; 2]) -> Bits<S> {
        let [zero, by_low, by_high, by_both] = self.0;
        let if_not_high = flip(Bits::splat(simd, zero), low, Bits::splat(simd, by_low));
        flip(if_not_high, high, flip(Bits::splat(simd, by_high), low, Bits::splat(simd, by_both)))
    }
}

/// A bit for each count.
#[derive(Clone, Copy)]
struct ByCount {
    below_four: OfTwo,
    /// Whether four more change it.
    by_four: OfTwo,
    /// Whether the bit for 8 differs from that for 0, which has the same low bits.
    by_eight: bool,
}

impl ByCount {
    fn new(counts: u16) -> Self {
        let lowest_four = |counts: u16| OfTwo::new([0, 1, 2, 3].map(|count| counts >> count & 1 == 1));
        Self {
            below_four: lowest_four(counts),
            by_four: lowest_four(counts ^ counts >> 4),
            by_eight: (counts ^ counts >> 8) & 1 == 1,
        }
    }

    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, [ones, twos, fours, eight]: [Bits<S>; COUNT_BITS]) -> Bits<S> {
        let bits = flip(self.below_four.of(simd, [ones, twos]), fours, self.by_four.of(simd, [ones, twos]));
        if self.by_eight { bits ^ eight } else { bits }
    }
}

/// A bit for each count, in each of two cases: the first, and whether the second differs.
#[derive(Clone, Copy)]
struct ByCase([ByCount; 2]);

impl ByCase {
    fn new([first, second]: [u16; 2]) -> Self {
        Self([first, first ^ second].map(ByCount::new))
    }

    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, is_second: Bits<S>, count: [Bits<S>; COUNT_BITS]) -> Bits<S> {
        flip(self.0[0].of(simd, count), is_second, self.0[1].of(simd, count))
    }
}

/// For each cell, the two bits of the number counted among it and its two neighbours in the row.
struct RowSums<'a, S: Simd> {
    counted: Window<'a, S>,
    ones: Window<'a, S>,
    twos: Window<'a, S>,
}

impl<'a, S: Simd> RowSums<'a, S> {
    #[inline(always)]
    fn new(counted: Window<'a, S>, [ones, twos]: [Window<'a, S>; 2]) -> Self {
        for at in places::<S>(WINDOW_ROWS) {
            let [west, here, east] = counted.across(at);
            let (low, high) = add(west, east, here);
            ones.set(at, low);
            twos.set(at, high);
        }
        Self { counted, ones, twos }
    }

    /// The count around the cells a row below `at`.
    #[inline(always)]
    fn ring(&self, at: usize) -> [Bits<S>; COUNT_BITS] {
        let (mut ones, mut twos) = (self.ones.down(at), self.twos.down(at));
        // A cell does not count itself.
        ones[1] = ones[1] ^ self.counted.get(at + ROW);
        twos[1] = twos[1] & !ones[1];
        total(ones, twos)
    }
}

/// A rule's masks.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    is_counted: OfTwo,
    takes_second_test: OfTwo,
    tests: ByCase,
    /// For each plane, its next bit if the test fails, and whether passing flips that.
    next: [[OfTwo; 2]; 2],
    /// If there are only two codes, the next for each.
    next_of_two: ByCase,
}

impl Masks {
    pub fn new(counting: &Counting) -> Self {
        let by_code = |bit: &dyn Fn(Transition) -> bool| OfTwo::new(counting.codes.map(bit));
        let next = [0, 1].map(|plane| {
            [
                by_code(&|transition| transition.next[0] >> plane & 1 == 1),
                by_code(&|transition| (transition.next[0] ^ transition.next[1]) >> plane & 1 == 1),
            ]
        });
        let if_failed = |code: usize| u16::MAX * u16::from(counting.codes[code].next[0] == 1);
        Self {
            is_counted: by_code(&|transition| transition.is_counted),
            takes_second_test: by_code(&|transition| transition.takes_second_test),
            tests: ByCase::new(counting.tests),
            next,
            next_of_two: ByCase::new([0, 1].map(|code| counting.tests[code] ^ if_failed(code))),
        }
    }

    #[inline(always)]
    pub fn step_one_plane<S: Simd>(self, simd: S, scratch: &Scratch, plane: Window<S>) {
        let sums = RowSums::new(plane, Window::spares(simd, scratch));
        for at in places::<S>(CHUNK) {
            plane.set(at, self.next_of_two.of(simd, plane.get(at + ROW), sums.ring(at)));
        }
    }

    #[inline(always)]
    pub fn step_two_planes<S: Simd>(self, simd: S, scratch: &Scratch, planes: [Window<S>; 2]) {
        let [ones, twos, counted] = Window::spares::<SPARE_WINDOWS>(simd, scratch);
        for at in places::<S>(WINDOW_ROWS) {
            counted.set(at, self.is_counted.of(simd, [planes[0].get(at), planes[1].get(at)]));
        }
        let sums = RowSums::new(counted, [ones, twos]);
        for at in places::<S>(CHUNK) {
            let code = [planes[0].get(at + ROW), planes[1].get(at + ROW)];
            let passed = self.tests.of(simd, self.takes_second_test.of(simd, code), sums.ring(at));
            for (plane, [failed, flips]) in planes.iter().zip(&self.next) {
                plane.set(at, flip(failed.of(simd, code), passed, flips.of(simd, code)));
            }
        }
    }
}
