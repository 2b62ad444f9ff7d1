//! Adding the weights of a cell's lit neighbours to its exposure.
//!
//! On the GPU, an adder is compiled for each run's weights. Here only the default weights have code of their own,
//! and any others are data.

use fearless_simd::prelude::*;

use super::bits::{Bits, add};
use super::chunk::{Chunk, Offset};
use super::scratch::PlaneChunks;
use crate::rule::pulse::{Packing, THRESHOLD};

/// The most bits in an exposure.
pub(super) const MAX_BITS: usize = THRESHOLD.ilog2() as usize;

/// The bits of an exposure, lowest first.
pub(super) type Exposure<S> = [Bits<S>; MAX_BITS];

pub(super) trait Adder {
    /// The bits in an exposure.
    fn bits(&self) -> usize;

    /// The two bits that [`Self::add`] needs to know about three cells in a row, given which of them are lit.
    fn summarise<S: Simd>(lit: [Bits<S>; 3]) -> [Bits<S>; 2];

    /// Finds the `new` exposure of the cells one row below `at`. Returns the cells in which it reached a full pulse,
    /// and the cells that are lit together with all eight neighbours. Only the last means anything for a pulser.
    fn add<S: Simd>(
        &self,
        lit: Chunk<S>,
        summaries: [Chunk<S>; 2],
        old: PlaneChunks<S>,
        at: Offset,
        new: &mut Exposure<S>,
    ) -> (Bits<S>, Bits<S>);
}

/// The adder for the default weights. Every lit neighbour adds an eighth of a pulse, and exposure is kept in eighths.
pub(super) struct Eighths;

impl Adder for Eighths {
    #[inline(always)]
    fn bits(&self) -> usize {
        3
    }

    /// The low and the high bit of the number that are lit.
    #[inline(always)]
    fn summarise<S: Simd>([west, here, east]: [Bits<S>; 3]) -> [Bits<S>; 2] {
        add(west, here, east).into()
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        _: Chunk<S>,
        [ones, twos]: [Chunk<S>; 2],
        old: PlaneChunks<S>,
        at: Offset,
        new: &mut Exposure<S>,
    ) -> (Bits<S>, Bits<S>) {
        let [first, second, third] = [old.get(0).below(at), old.get(1).below(at), old.get(2).below(at)];
        let (ones, twos) = (ones.down(at), twos.down(at));
        let (ones, carry) = add(ones[0], ones[1], ones[2]);
        let (twos, fours) = add(twos[0], twos[1], twos[2]);
        let (twos, more_fours) = (twos ^ carry, twos & carry);
        // Where the sum overflows, its bits do not matter. So `|` can add bits that would carry out of the top.
        let (fours, eight) = (fours | more_fours, fours & more_fours);
        let (middle, carry) = add(twos, second, ones & first);
        [new[0], new[1], new[2]] = [ones ^ first, middle, (fours | third) | carry];
        (eight | (fours & third) | ((fours | third) & carry), eight & ones)
    }
}

/// Runs a block for each bit of an exposure that has `$bits` of them. The compiler would not unroll a loop this long.
macro_rules! for_each_bit {
    ($bit:ident < $bits:expr, $body:block) => {
        for_each_bit!($bit < $bits, $body, 0 1 2 3 4 5 6)
    };
    ($bit:ident < $bits:expr, $body:block, $($number:literal)*) => {
        'bits: {$(
            let $bit: usize = $number;
            if $bit >= $bits {
                break 'bits;
            }
            $body
        )*}
    };
}
pub(super) use for_each_bit;

/// A function of two bits that is 0 when both are 0. The three bits of its number are its values for the first bit
/// alone, for the second alone, and for both.
///
/// Two bits that each have a weight add one of four amounts, and each bit of that amount is such a function of them.
/// So an adder computes all eight functions, and the weights only choose among them.
#[derive(Clone, Copy)]
enum Function {
    Zero,
    OnlyFirst,
    OnlySecond,
    Xor,
    And,
    First,
    Second,
    Or,
}

impl Function {
    const ALL: [Self; 8] = [
        Self::Zero,
        Self::OnlyFirst,
        Self::OnlySecond,
        Self::Xor,
        Self::And,
        Self::First,
        Self::Second,
        Self::Or,
    ];

    /// The function for each bit of the amount. The entry after the last bit tells whether the amount overflows.
    fn for_weights([first, second]: [u8; 2], packing: Packing) -> [Self; MAX_BITS + 1] {
        std::array::from_fn(|bit| {
            let [first, second, both] = [first, second, first + second].map(|amount| {
                let higher = (u32::from(amount) / packing.unit()) >> bit;
                usize::from(if bit == packing.exposure_bits as usize { higher != 0 } else { higher & 1 == 1 })
            });
            Self::ALL[first | second << 1 | both << 2]
        })
    }

    /// The value of every function, by its number.
    #[inline(always)]
    fn values<S: Simd>((a, b): (Bits<S>, Bits<S>)) -> [Bits<S>; 8] {
        [a & !a, a & !b, b & !a, a ^ b, a & b, a, b, a | b]
    }
}

/// The adder for any spin. North and south weigh 16, and the three neighbours on each side share one weight, so the
/// number of them that are lit can be added as one pair of bits.
pub(super) struct Spin {
    bits: usize,
    east: [Function; MAX_BITS + 1],
    west: [Function; MAX_BITS + 1],
}

impl Spin {
    /// `None` if the weights are not of that form, or if one side alone can give a full pulse.
    pub fn new(weights: [u8; 8], packing: Packing) -> Option<Self> {
        let [n, ne, e, se, s, sw, w, nw] = weights;
        let fits = [n, s, ne, se, nw, sw] == [16, 16, e, e, w, w] && 3 * u32::from(e.max(w)) < THRESHOLD;
        let side = |weight| Function::for_weights([weight, 2 * weight], packing);
        fits.then(|| Self { bits: packing.exposure_bits as usize, east: side(e), west: side(w) })
    }
}

impl Adder for Spin {
    #[inline(always)]
    fn bits(&self) -> usize {
        self.bits.clamp(3, MAX_BITS)
    }

    /// Whether the west neighbour is lit, and whether the east one is.
    #[inline(always)]
    fn summarise<S: Simd>([west, _, east]: [Bits<S>; 3]) -> [Bits<S>; 2] {
        [west, east]
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        lit: Chunk<S>,
        [west, east]: [Chunk<S>; 2],
        old: PlaneChunks<S>,
        at: Offset,
        new: &mut Exposure<S>,
    ) -> (Bits<S>, Bits<S>) {
        let ([nw, w, sw], [n, centre, s], [ne, e, se]) = (west.down(at), lit.down(at), east.down(at));
        let (east, west) = (Function::values(add(ne, e, se)), Function::values(add(nw, w, sw)));
        let all_lit = centre & (n & s) & east[Function::And as usize] & west[Function::And as usize];
        let (bits, zero) = (self.bits(), n & !n);
        let (mut east_carry, mut west_carry) = (zero, zero);
        for_each_bit!(bit < bits, {
            let mut sum = old.get(bit).below(at);
            (sum, east_carry) = add(sum, east[self.east[bit] as usize], east_carry);
            (new[bit], west_carry) = add(sum, west[self.west[bit] as usize], west_carry);
        });
        // A weight of 16 is an eighth of a pulse, so north and south add to the top three bits.
        let [eighths, quarters, halves] = [new[bits - 3], new[bits - 2], new[bits - 1]];
        let (eighths, carry) = add(eighths, n, s);
        [new[bits - 3], new[bits - 2], new[bits - 1]] =
            [eighths, quarters ^ carry, halves ^ (quarters & carry)];
        (east_carry | west_carry | (halves & (quarters & carry)), all_lit)
    }
}

/// The adder for any weights at all. It adds the eight neighbours as four pairs of bits.
pub(super) struct Weighted {
    bits: usize,
    pairs: [[Function; MAX_BITS + 1]; 4],
}

impl Weighted {
    pub fn new(weights: [u8; 8], packing: Packing) -> Self {
        let pairs = std::array::from_fn(|pair| {
            Function::for_weights([weights[2 * pair], weights[2 * pair + 1]], packing)
        });
        Self { bits: packing.exposure_bits as usize, pairs }
    }
}

impl Adder for Weighted {
    #[inline(always)]
    fn bits(&self) -> usize {
        self.bits.min(MAX_BITS)
    }

    #[inline(always)]
    fn summarise<S: Simd>(lit: [Bits<S>; 3]) -> [Bits<S>; 2] {
        Spin::summarise(lit)
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        lit: Chunk<S>,
        [west, east]: [Chunk<S>; 2],
        old: PlaneChunks<S>,
        at: Offset,
        new: &mut Exposure<S>,
    ) -> (Bits<S>, Bits<S>) {
        let ([nw, w, sw], [n, mut all_lit, s], [ne, e, se]) = (west.down(at), lit.down(at), east.down(at));
        let values = [
            Function::values((n, ne)),
            Function::values((e, se)),
            Function::values((s, sw)),
            Function::values((w, nw)),
        ];
        let mut carries = [n & !n; 4];
        for_each_bit!(bit < self.bits, {
            let mut sum = old.get(bit).below(at);
            for pair in 0..4 {
                (sum, carries[pair]) = add(sum, values[pair][self.pairs[pair][bit] as usize], carries[pair]);
            }
            new[bit] = sum;
        });
        let mut reached = n & !n;
        for pair in 0..4 {
            reached = reached | carries[pair] | values[pair][self.pairs[pair][self.bits()] as usize];
            all_lit = all_lit & values[pair][Function::And as usize];
        }
        (reached, all_lit)
    }
}
