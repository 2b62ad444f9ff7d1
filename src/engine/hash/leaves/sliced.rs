//! Bit-sliced leaves of 16x16 cells, stepped by the rule's circuit.
//!
//! A leaf has one slot per plane. Four leaves make a block of 32x32, and a plane of that is four vectors of eight
//! rows. The rows are dealt out in turn: row `y` is lane `y / 4` of vector `y % 4`. The rows above those of a vector
//! are then just the vector before it, and only the first and the last vector need their lanes moved.
//!
//! Nothing lies beyond the block, so wrong cells creep in from its sides by one cell per step. After eight steps they
//! have not yet reached its centre.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x8, u32x4, u32x8};

use super::format::{Layer, Leaves, Slot};
use super::routine::{Plane, Routine};
use crate::field::Encoding;
use crate::rule::circuit::Circuit;

const LEVEL: u32 = 4;
const SIDE: usize = 1 << LEVEL;

/// One plane of a leaf: row `y` is at `[y % 4][y / 4]`, with its leftmost cell in the lowest bit.
type Rows = [[u16; 4]; 4];

pub(super) struct Sliced {
    encoding: Arc<Encoding>,
    planes: usize,
    routine: Routine,
    simd: Level,
}

impl Sliced {
    pub fn new(circuit: &Circuit, encoding: Arc<Encoding>, simd: Level) -> Self {
        Self { planes: encoding.state_planes() as usize, encoding, routine: Routine::new(circuit), simd }
    }

    #[inline(always)]
    fn step_with<S: Simd>(
        &mut self,
        simd: S,
        [nw, ne, sw, se]: [&[Slot]; 4],
        steps: u32,
        centre: &mut [Slot],
    ) {
        for (plane, block) in self.routine.planes().iter_mut().enumerate() {
            *block = assemble(simd, [nw[plane], ne[plane], sw[plane], se[plane]]);
        }
        for _ in 0..steps {
            self.routine.step(simd);
        }
        for (slot, block) in centre.iter_mut().zip(self.routine.planes()) {
            let rows: Rows =
                std::array::from_fn(|v| std::array::from_fn(|lane| (block.0[v][lane + 2] >> 8) as u16));
            *slot = bytemuck::cast(rows);
        }
    }
}

/// One plane of the block that the leaves NW, NE, SW and SE make.
#[inline(always)]
fn assemble<S: Simd>(simd: S, [nw, ne, sw, se]: [Slot; 4]) -> Plane {
    let mut block = Plane::default();
    for pair in 0..2 {
        let load = |slot: Slot| u16x8::load_array(simd, bytemuck::cast::<_, [[u16; 8]; 2]>(slot)[pair]);
        let (top, bottom) = (load(nw).interleave(load(ne)), load(sw).interleave(load(se)));
        for (vector, (top, bottom)) in [(top.0, bottom.0), (top.1, bottom.1)].into_iter().enumerate() {
            let rows: u32x8<S> = top.bitcast::<u32x4<S>>().combine(bottom.bitcast::<u32x4<S>>());
            block.0[2 * pair + vector] = rows.to_array();
        }
    }
    block
}

/// The lowest bit of each of a word's bytes.
const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);

/// One bit from each of eight bytes. The multiplication moves them all to the top byte.
fn gather_bits(bytes: u64, bit: usize) -> u8 {
    ((bytes >> bit & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// Eight bytes of 0 or 1. Each byte gets a copy of the bits and keeps its own, which the sum carries to its top.
fn scatter_bits(bits: u8) -> u64 {
    ((((u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201) + 0x7f * LOW_BITS) >> 7) & LOW_BITS
}

impl Leaves for Sliced {
    fn level(&self) -> u32 {
        LEVEL
    }

    fn slots(&self) -> usize {
        self.planes
    }

    fn pack(&self, states: &[u8], _: &[u8], leaf: &mut [Slot]) {
        for (y, row) in states.as_chunks::<SIDE>().0.iter().enumerate() {
            let codes: [[u8; 8]; 2] = bytemuck::cast(row.map(|state| self.encoding.code(state)));
            for (plane, rows) in bytemuck::cast_slice_mut::<_, Rows>(leaf).iter_mut().enumerate() {
                rows[y % 4][y / 4] =
                    u16::from_le_bytes(codes.map(|half| gather_bits(u64::from_le_bytes(half), plane)));
            }
        }
    }

    fn unpack(&self, leaf: &[Slot], _: Layer, cells: &mut [u8]) {
        for (index, cells) in cells.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let (y, half) = (index / 2, index % 2);
            let planes = bytemuck::cast_slice::<_, Rows>(leaf).iter().enumerate();
            let codes: u64 = planes
                .map(|(plane, rows)| scatter_bits(rows[y % 4][y / 4].to_le_bytes()[half]) << plane)
                .sum();
            *cells = codes.to_le_bytes().map(|code| self.encoding.states[usize::from(code)]);
        }
    }

    fn step(&mut self, quarters: [&[Slot]; 4], steps: u32, centre: &mut [Slot]) {
        dispatch!(self.simd, simd => self.step_with(simd, quarters, steps, centre));
    }
}
