//! The pulse rule, with marks that let its events be counted across a jump.
//!
//! A newborn pulser and the neighbour that lit it stay in opposite phases for good, so neither ever folds. Only the
//! pulsers that were loaded, painted or painted next to can fold, and each at most once. So every pulser is marked
//! when its leaf is packed, and loses the mark if it folds: the folds in a jump are the marks that it lost.

use super::cellwise::{Block, CellRule, neighbour};
use super::format::Layer;
use crate::rule::pulse::{Pulse, State};
use crate::rule::resolve::pulse::{Event, next};

/// The bits of a cell above its state.
const WELL: u16 = 1 << 8;
const UNFOLDED: u16 = 1 << 9;

pub(super) struct PulseCells {
    pub pulse: Pulse,
    pub seeds_wells: bool,
}

impl CellRule for PulseCells {
    fn pack(&self, state: u8, is_well: bool) -> u16 {
        let is_pulser = matches!(State::from_number(state), State::Pulser { .. });
        u16::from(state) | (WELL * u16::from(is_well)) | (UNFOLDED * u16::from(is_pulser))
    }

    fn unpack(&self, cell: u16, layer: Layer) -> u8 {
        match layer {
            Layer::States => cell as u8,
            Layer::Wells => u8::from(cell & WELL != 0),
            Layer::Unfolded => u8::from(cell & UNFOLDED != 0),
        }
    }

    fn next<const N: usize>(&self, block: &Block, indices: &[u8; N]) -> [u16; N] {
        indices.map(|index| {
            let (event, state) =
                next(&self.pulse, &std::array::from_fn(|place| block[neighbour(index, place)] as u8));
            let marks = block[usize::from(index)] & (WELL | UNFOLDED);
            debug_assert!(event != Event::Fold || marks & UNFOLDED != 0, "a pulser folded with no mark");
            u16::from(state.number())
                | match event {
                    Event::Fold if self.seeds_wells => WELL,
                    Event::Fold => marks & WELL,
                    Event::Flip | Event::Birth | Event::Exposure => marks,
                }
        })
    }
}
