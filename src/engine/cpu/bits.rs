//! Bit-sliced values, and the gates that the kernels are made of.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;

use crate::rule::circuit::COUNT_BITS;

/// One bit from each of a run of cells. It is exactly one register wide, because wider values would not all stay in
/// registers.
#[derive(Clone, Copy)]
pub(crate) struct Bits<S: Simd>(pub S::u32s);

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Bits<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for Bits<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> Bits<S> {
    pub const WORDS: usize = S::u32s::LEN;

    #[inline(always)]
    pub fn splat(simd: S, word: u32) -> Self {
        Self(S::u32s::splat(simd, word))
    }

    /// The bit of each cell's west neighbour. `before` is the register that begins one word earlier.
    #[inline(always)]
    pub fn west(self, before: Self) -> Self {
        Self(self.0 << 1 | before.0 >> 31)
    }

    /// The bit of each cell's east neighbour. `after` is the register that begins one word later.
    #[inline(always)]
    pub fn east(self, after: Self) -> Self {
        Self(self.0 >> 1 | after.0 << 31)
    }
}

/// Evaluates an expression in a function of its own, which is compiled for the instructions that `$simd` names.
/// Inlined into one large function, the kernels would compete for registers, and would take longer to compile.
macro_rules! out_of_line {
    ($simd:expr, $body:expr) => {
        super::bits::call_out_of_line(
            $simd,
            #[inline(always)]
            move || $body,
        )
    };
}
pub(super) use out_of_line;

#[inline(never)]
pub(super) fn call_out_of_line<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// Whether one instruction computes any function of three inputs.
#[inline(always)]
pub(super) fn has_ternary<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx512().is_some() && Bits::<S>::WORDS == 16;
    #[cfg(not(target_arch = "x86_64"))]
    {
        let _ = simd;
        false
    }
}

/// The function of three inputs whose truth table is `TABLE`, where the first input is the highest bit of a row's
/// number. It is slow without [`has_ternary`].
#[inline(always)]
pub(super) fn by_table<S: Simd, const TABLE: i32>([a, b, c]: [Bits<S>; 3]) -> Bits<S> {
    let mut plain = Bits::splat(a.0.token(), 0);
    for row in 0..8 {
        if TABLE >> row & 1 == 1 {
            plain = plain
                | (if row & 4 == 0 { !a } else { a }
                    & if row & 2 == 0 { !b } else { b }
                    & if row & 1 == 0 { !c } else { c });
        }
    }
    ternary::<S, TABLE>([a, b, c], plain)
}

/// The function of three inputs whose truth table is `TABLE`. `plain` must be its value, computed with ordinary gates.
///
/// AVX-512 has one instruction for any such function. We ask for it by name, because the compiler rearranges plain
/// logic so that it often takes two.
#[inline(always)]
fn ternary<S: Simd, const TABLE: i32>([a, b, c]: [Bits<S>; 3], plain: Bits<S>) -> Bits<S> {
    #[cfg(target_arch = "x86_64")]
    if let (Some(avx512), 16) = (a.0.token().level().as_avx512(), Bits::<S>::WORDS) {
        use std::arch::x86_64::_mm512_ternarylogic_epi32;
        fearless_simd::kernel!(
            #[inline(always)]
            fn logic<const TABLE: i32>(avx512: Avx512, a: &[u32], b: &[u32], c: &[u32]) -> [u32; 16] {
                let load = |words| fearless_simd::u32x16::from_slice(avx512, words).into();
                let result: fearless_simd::u32x16<_> =
                    _mm512_ternarylogic_epi32::<TABLE>(load(a), load(b), load(c)).simd_into(avx512);
                result.into()
            }
        );
        let words = logic::<TABLE>(avx512, a.0.as_slice(), b.0.as_slice(), c.0.as_slice());
        return Bits(S::u32s::from_slice(a.0.token(), &words));
    }
    let _ = (a, b, c);
    plain
}

/// `set` where `test` is set, and `clear` elsewhere.
#[inline(always)]
pub(crate) fn choose<S: Simd>(test: Bits<S>, set: Bits<S>, clear: Bits<S>) -> Bits<S> {
    ternary::<S, 0xca>([test, set, clear], clear ^ (test & (set ^ clear)))
}

/// The low and the high bit of a sum of three.
#[inline(always)]
pub(crate) fn add<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> (Bits<S>, Bits<S>) {
    (ternary::<S, 0x96>([a, b, c], a ^ b ^ c), ternary::<S, 0xe8>([a, b, c], (a & b) | (c & (a ^ b))))
}

/// `bits`, flipped where both the others are set.
#[inline(always)]
pub(super) fn flip<S: Simd>(bits: Bits<S>, one: Bits<S>, other: Bits<S>) -> Bits<S> {
    ternary::<S, 0x78>([bits, one, other], bits ^ (one & other))
}

/// The bits of a sum of three counts of up to 3, given their low bits and their high bits.
#[inline(always)]
pub(crate) fn total<S: Simd>(ones: [Bits<S>; 3], twos: [Bits<S>; 3]) -> [Bits<S>; COUNT_BITS] {
    let (ones, carry) = add(ones[0], ones[1], ones[2]);
    let (twos, fours) = add(twos[0], twos[1], twos[2]);
    [ones, twos ^ carry, flip(fours, twos, carry), fours & twos & carry]
}
