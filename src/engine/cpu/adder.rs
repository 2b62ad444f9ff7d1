//! Adding the weights of lit neighbours to a row's exposures. A GPU compiles an adder for the run's weights;
//! here they are data, except for the default ones.

use fearless_simd::prelude::*;

use super::bits::{Bits, add};
use super::strip::ROW;
use super::window::Window;
use crate::rule::pulse::{Packing, Pulse, THRESHOLD};

pub(super) const MAX_BITS: usize = THRESHOLD.ilog2() as usize;

/// The bits of an exposure, lowest first.
pub(super) type Exposure<S> = [Bits<S>; MAX_BITS];

/// Where the lit cells are, in a chunk and the rows beside it.
pub(super) struct Lights<'a, S: Simd> {
    /// The two bits of the number that are lit among a cell and its two neighbours in the row.
    pub ones: Window<'a, S>,
    pub twos: Window<'a, S>,
    /// Whether the cell is lit, and its west and its east neighbour. Kept only for an adder that reads the ring.
    pub lit: Window<'a, S>,
    pub west: Window<'a, S>,
    pub east: Window<'a, S>,
}

impl<S: Simd> Lights<'_, S> {
    /// Clockwise from north, around the cells a row below `at`.
    #[inline(always)]
    fn ring(&self, at: usize) -> [Bits<S>; 8] {
        let ([nw, w, sw], [n, _, s], [ne, e, se]) =
            (self.west.down(at), self.lit.down(at), self.east.down(at));
        [n, ne, e, se, s, sw, w, nw]
    }
}

pub(super) trait Adder {
    const READS_RING: bool;

    fn bits(&self) -> usize;

    /// Finds the new exposure of the cells a row below `at`, and gives those in which it reached a full pulse.
    /// Neither means anything for a pulser.
    fn add<S: Simd>(
        &self,
        lights: &Lights<S>,
        old: &[Window<S>; MAX_BITS],
        at: usize,
        new: &mut Exposure<S>,
    ) -> Bits<S>;
}

/// Every lit neighbour adds an eighth, and exposure is kept in eighths.
pub(super) struct Eighths;

impl Adder for Eighths {
    const READS_RING: bool = false;

    #[inline(always)]
    fn bits(&self) -> usize {
        3
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        lights: &Lights<S>,
        old: &[Window<S>; MAX_BITS],
        at: usize,
        new: &mut Exposure<S>,
    ) -> Bits<S> {
        let (first, second, third) = (old[0].get(at + ROW), old[1].get(at + ROW), old[2].get(at + ROW));
        let (ones, twos) = (lights.ones.down(at), lights.twos.down(at));
        let (ones, carry) = add(ones[0], ones[1], ones[2]);
        let (twos, fours) = add(twos[0], twos[1], twos[2]);
        let (twos, more_fours) = add(twos, carry, ones & first);
        let (fours, eights) = add(fours, more_fours, twos & second);
        [new[0], new[1], new[2]] = [ones ^ first, twos ^ second, fours ^ third];
        eights | (fours & third)
    }
}

/// Any weights, as `PAIRS` pairs of bits that each add one of four amounts. Four pairs hold the ring's places.
/// Three are enough where each side's column has one weight, as with any spin: its count is a pair.
pub(super) struct Weighted<const PAIRS: usize> {
    bits: usize,
    /// The lowest bit in which the first pair can add anything. Spin leaves its weights at 16.
    lowest_bit: usize,
    /// For each bit of the amounts, then for their overflow: which of a pair's [`functions`] it is.
    amounts: [[usize; PAIRS]; MAX_BITS + 1],
}

/// All that two bits can give, if neither gives 0. The bits of an index are the results for the first alone, the
/// second alone, and both.
#[inline(always)]
fn functions<S: Simd>((a, b): (Bits<S>, Bits<S>)) -> [Bits<S>; 8] {
    [a & !a, a & !b, b & !a, a ^ b, a & b, a, b, a | b]
}

impl<const PAIRS: usize> Weighted<PAIRS> {
    fn new(packing: Packing, pairs: [[u8; 2]; PAIRS]) -> Self {
        let bits = packing.exposure_bits as usize;
        let amounts: [_; MAX_BITS + 1] = std::array::from_fn(|bit| {
            pairs.map(|[first, second]| {
                let [first, second, both] = [first, second, first + second].map(|amount| {
                    let higher = (u32::from(amount) / packing.unit()) >> bit;
                    usize::from(if bit == bits { higher != 0 } else { higher & 1 == 1 })
                });
                first | second << 1 | both << 2
            })
        });
        let lowest_bit = amounts.iter().take(bits).take_while(|of_pairs| of_pairs[0] == 0).count();
        Self { bits, lowest_bit, amounts }
    }
}

impl<const PAIRS: usize> Adder for Weighted<PAIRS> {
    const READS_RING: bool = true;

    #[inline(always)]
    fn bits(&self) -> usize {
        self.bits.min(MAX_BITS)
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        lights: &Lights<S>,
        old: &[Window<S>; MAX_BITS],
        at: usize,
        new: &mut Exposure<S>,
    ) -> Bits<S> {
        let [n, ne, e, se, s, sw, w, nw] = lights.ring(at);
        let (east, west) = if PAIRS == 3 { (add(ne, e, se), add(nw, w, sw)) } else { ((ne, e), (nw, w)) };
        let functions = [functions((n, s)), functions(east), functions(west), functions((se, sw))];
        let mut carries = [n & !n; PAIRS];
        for bit in 0..self.bits() {
            let mut sum = old[bit].get(at + ROW);
            for pair in 0..PAIRS {
                if pair > 0 || bit >= self.lowest_bit {
                    (sum, carries[pair]) =
                        add(sum, functions[pair][self.amounts[bit][pair] % 8], carries[pair]);
                }
            }
            new[bit] = sum;
        }
        let mut reached = n & !n;
        for pair in 0..PAIRS {
            reached = reached | carries[pair] | functions[pair][self.amounts[self.bits()][pair] % 8];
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
            Self::Places(Weighted::new(packing, [[n, s], [ne, e], [nw, w], [se, sw]]))
        }
    }
}
