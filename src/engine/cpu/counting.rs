//! One step of a [`Counting`] rule, such as HighLife or WireWorld.
//!
//! The interpreter could run these rules too, but it stores the result of every gate. This kernel has a fixed shape,
//! so its values stay in registers, and the rule is given to it as masks: words that are all ones or all zeros.

use fearless_simd::prelude::*;

use super::bits::{Bits, add, flip, total};
use super::chunk::{Chunk, Offset, WorkArea};
use super::scratch::Workspace;
use crate::rule::circuit::{COUNT_BITS, Counting, Transition};

/// Any function of two bits, as `a ^ (b & low) ^ (c & high) ^ (d & low & high)` for four masks.
#[derive(Clone, Copy)]
struct FunctionOfTwo([u32; 4]);

impl FunctionOfTwo {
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

/// Any function of a count of neighbours.
#[derive(Clone, Copy)]
struct FunctionOfCount {
    /// Its value for the counts 0 to 3.
    below_four: FunctionOfTwo,
    /// Whether adding 4 to such a count changes the value.
    by_four: FunctionOfTwo,
    /// Whether the value for 8 differs from the value for 0, which has the same low three bits.
    by_eight: bool,
}

impl FunctionOfCount {
    /// Bit `n` of `counts` is the value for a count of `n`.
    fn new(counts: u16) -> Self {
        let lowest_four =
            |counts: u16| FunctionOfTwo::new([0, 1, 2, 3].map(|count| counts >> count & 1 == 1));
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

/// A choice between two functions of a count. It is kept as the first function, and the XOR of the two.
#[derive(Clone, Copy)]
pub(crate) struct TwoFunctions([FunctionOfCount; 2]);

impl TwoFunctions {
    pub fn new([first, second]: [u16; 2]) -> Self {
        Self([first, first ^ second].map(FunctionOfCount::new))
    }

    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, is_second: Bits<S>, count: [Bits<S>; COUNT_BITS]) -> Bits<S> {
        flip(self.0[0].of(simd, count), is_second, self.0[1].of(simd, count))
    }
}

/// For each cell, the low and the high bit of the number of counted cells among it and its west and east neighbours.
pub(super) struct RowSums<'a, S: Simd> {
    counted: Chunk<'a, S>,
    pub ones: Chunk<'a, S>,
    pub twos: Chunk<'a, S>,
}

impl<'a, S: Simd> RowSums<'a, S> {
    #[inline(always)]
    pub fn new(area: WorkArea, counted: Chunk<'a, S>, [ones, twos]: [Chunk<'a, S>; 2]) -> Self {
        for group in area.inputs::<S>() {
            for at in group {
                let [west, here, east] = counted.across(at);
                let (low, high) = add(west, east, here);
                ones.set(at, low);
                twos.set(at, high);
            }
        }
        Self { counted, ones, twos }
    }

    /// The number of counted neighbours of the cells one row below `at`.
    #[inline(always)]
    fn ring(&self, at: Offset) -> [Bits<S>; COUNT_BITS] {
        let (mut ones, mut twos) = (self.ones.down(at), self.twos.down(at));
        // A cell does not count itself.
        ones[1] = ones[1] ^ self.counted.below(at);
        twos[1] = twos[1] & !ones[1];
        total(ones, twos)
    }
}

/// A rule as masks. Each [`FunctionOfTwo`] here is a function of a cell's code.
#[derive(Clone, Copy)]
pub(super) struct CountingKernel {
    planes: usize,
    is_counted: FunctionOfTwo,
    takes_second_test: FunctionOfTwo,
    tests: TwoFunctions,
    /// For each plane, its next bit if the test fails, and whether passing flips that.
    next: [[FunctionOfTwo; 2]; 2],
    /// For a rule with only two codes, the next code of each.
    next_of_two: TwoFunctions,
}

impl CountingKernel {
    pub fn new(counting: &Counting, planes: usize) -> Self {
        let by_code = |bit: &dyn Fn(Transition) -> bool| FunctionOfTwo::new(counting.codes.map(bit));
        let next = [0, 1].map(|plane| {
            [
                by_code(&|transition| transition.next[0] >> plane & 1 == 1),
                by_code(&|transition| (transition.next[0] ^ transition.next[1]) >> plane & 1 == 1),
            ]
        });
        Self {
            planes,
            is_counted: by_code(&|transition| transition.is_counted),
            takes_second_test: by_code(&|transition| transition.takes_second_test),
            tests: TwoFunctions::new(counting.tests),
            next,
            next_of_two: TwoFunctions::new(counting.birth_and_survival()),
        }
    }

    #[inline(always)]
    pub fn step<S: Simd>(self, workspace: Workspace<S>) {
        if self.planes == 1 { self.step_one_plane(workspace) } else { self.step_two_planes(workspace) }
    }

    #[inline(always)]
    fn step_one_plane<S: Simd>(self, workspace: Workspace<S>) {
        let Workspace { simd, area, .. } = workspace;
        let (plane, spares) = (workspace.planes().get(0), workspace.spares());
        let sums = RowSums::new(area, plane, [spares.get(0), spares.get(1)]);
        for group in area.outputs::<S>() {
            for at in group {
                plane.set(at, self.next_of_two.of(simd, plane.below(at), sums.ring(at)));
            }
        }
    }

    #[inline(always)]
    fn step_two_planes<S: Simd>(self, workspace: Workspace<S>) {
        let Workspace { simd, area, .. } = workspace;
        let (planes, spares) = (workspace.planes(), workspace.spares());
        let (planes, counted) = ([planes.get(0), planes.get(1)], spares.get(2));
        for group in area.inputs::<S>() {
            for at in group {
                counted.set(at, self.is_counted.of(simd, [planes[0].get(at), planes[1].get(at)]));
            }
        }
        let sums = RowSums::new(area, counted, [spares.get(0), spares.get(1)]);
        for group in area.outputs::<S>() {
            for at in group {
                let code = [planes[0].below(at), planes[1].below(at)];
                let passed = self.tests.of(simd, self.takes_second_test.of(simd, code), sums.ring(at));
                for (plane, [failed, flips]) in planes.iter().zip(&self.next) {
                    plane.set(at, flip(failed.of(simd, code), passed, flips.of(simd, code)));
                }
            }
        }
    }
}
