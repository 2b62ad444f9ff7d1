//! Adding the weights of lit neighbours to a row's exposures. A GPU compiles an adder for the run's weights;
//! here they are data, except for the default ones.

use fearless_simd::prelude::*;

use super::strip::{Bits, add, east, flip, west};
use crate::rule::pulse::{Packing, Pulse, THRESHOLD};

const MAX_BITS: usize = THRESHOLD.ilog2() as usize;

/// The bits of an exposure, lowest first.
pub(super) type Exposure<S> = [Bits<S>; MAX_BITS];

/// A loop over some bits of a payload, spelled out so that arrays indexed by the bit stay in registers.
macro_rules! each_bit {
    ($bit:ident in $first:literal..$end:expr => $body:block) => {
        each_bit!($bit, $first..$end, $body, 0 1 2 3 4 5 6)
    };
    ($bit:ident, $range:expr, $body:block, $($value:literal)*) => {$(
        let $bit: usize = $value;
        if $range.contains(&$bit) $body
    )*};
}
pub(super) use each_bit;

pub(super) trait Adder {
    fn bits(&self) -> usize;

    /// Adds to `exposure`, and gives the cells in which it reached a full pulse. `lights` are the lit cells of
    /// the rows above, at and below.
    fn add<S: Simd>(&self, lights: [Bits<S>; 3], exposure: &mut Exposure<S>) -> Bits<S>;
}

/// Every lit neighbour adds an eighth, and exposure is kept in eighths.
pub(super) struct Eighths;

impl Adder for Eighths {
    #[inline(always)]
    fn bits(&self) -> usize {
        3
    }

    #[inline(always)]
    fn add<S: Simd>(&self, [above, here, below]: [Bits<S>; 3], exposure: &mut Exposure<S>) -> Bits<S> {
        let (ones, twos) = add(above, here, below);
        let (partial, carry) = add(above, below, exposure[0]);
        let (first, another_carry) = add(partial, west(ones), east(ones));
        let (partial, fours) = add(carry, another_carry, exposure[1]);
        let (second, more_fours) = add(partial, west(twos), east(twos));
        let (third, reached) = add(fours, more_fours, exposure[2]);
        [exposure[0], exposure[1], exposure[2]] = [first, second, third];
        reached
    }
}

/// Any weights, as `PAIRS` pairs of bits that each add one of four amounts. Four pairs hold the ring's places.
/// Three are enough where each side's column has one weight, as with any spin: its count is a pair.
pub(super) struct Weighted<const PAIRS: usize> {
    bits: usize,
    /// For each pair, the lowest bit in which it can add anything.
    lowest_bits: [usize; PAIRS],
    /// For each bit of the amounts, then for their overflow: what a pair's first bit, its second, and both
    /// together flip in it.
    flips: [[[u32; 3]; PAIRS]; MAX_BITS + 1],
}

impl<const PAIRS: usize> Weighted<PAIRS> {
    fn new(packing: Packing, pairs: [[u8; 2]; PAIRS]) -> Self {
        let bits = packing.exposure_bits as usize;
        let flips = std::array::from_fn(|bit| {
            pairs.map(|[first, second]| {
                let [first, second, both] = [first, second, first + second].map(|amount| {
                    let higher = (u32::from(amount) / packing.unit()) >> bit;
                    if bit == bits { higher != 0 } else { higher & 1 == 1 }
                });
                [first, second, first ^ second ^ both].map(|flips| if flips { u32::MAX } else { 0 })
            })
        });
        let lowest_bits = pairs
            .map(|[first, second]| (u32::from(first | second) / packing.unit()).trailing_zeros() as usize);
        Self { bits, lowest_bits, flips }
    }

    #[inline(always)]
    fn amount<S: Simd>(&self, bit: usize, pair: usize, [first, second]: [Bits<S>; 2]) -> Bits<S> {
        let flips = self.flips[bit][pair];
        flip(flip(first & flips[0], second, flips[1]), first & second, flips[2])
    }
}

impl<const PAIRS: usize> Adder for Weighted<PAIRS> {
    #[inline(always)]
    fn bits(&self) -> usize {
        self.bits.min(MAX_BITS)
    }

    #[inline(always)]
    fn add<S: Simd>(&self, [above, here, below]: [Bits<S>; 3], exposure: &mut Exposure<S>) -> Bits<S> {
        let (ones, twos) = add(above, here, below);
        let pairs = if PAIRS == 3 {
            [[above, below], [east(ones), east(twos)], [west(ones), west(twos)], [above, below]]
        } else {
            [[above, below], [east(above), west(below)], [east(here), west(here)], [east(below), west(above)]]
        };
        let none = Bits::splat(above.simd, 0);
        let mut carries = [none; PAIRS];
        each_bit!(bit in 0..self.bits => {
            for (pair, carry) in carries.iter_mut().enumerate() {
                if bit >= self.lowest_bits[pair] {
                    (exposure[bit], *carry) = add(exposure[bit], self.amount(bit, pair, pairs[pair]), *carry);
                }
            }
        });
        let mut reached = none;
        for (pair, &carry) in carries.iter().enumerate() {
            reached |= carry | self.amount(self.bits(), pair, pairs[pair]);
        }
        reached
    }
}

/// The quickest adder for a run.
pub(super) enum Choice {
    Eighths,
    Columns(Weighted<3>),
    Places(Weighted<4>),
}

impl Choice {
    pub fn new(pulse: &Pulse, packing: Packing) -> Self {
        let [n, ne, e, se, s, sw, w, nw] = pulse.weights;
        if pulse.weights == Pulse::default().weights && packing.exposure_bits == 3 {
            Self::Eighths
        } else if [ne, se, nw, sw] == [e, e, w, w] {
            Self::Columns(Weighted::new(packing, [[n, s], [e, 2 * e], [w, 2 * w]]))
        } else {
            Self::Places(Weighted::new(packing, [[n, s], [ne, sw], [e, w], [se, nw]]))
        }
    }
}
