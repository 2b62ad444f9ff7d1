//! A small torus whose rule is only data, in the form that the survey's kernels step.

use super::row::{Ending, Motion};
use crate::error::Result;
use crate::field::digest::of_plain_world;
use crate::field::packing::{plane_word, word_codes};
use crate::field::{Patch, Rect, Size, Topology};
use crate::rule::Algorithm;
use crate::rule::pulse::{Packing, State};
use crate::setup::Setup;

/// The most words in a plane of a small world, which is enough for 1024x1024. Past that an ordinary run is faster,
/// since it takes many steps on a tile while that is in the cache.
const MAX_PLANE_WORDS: usize = 1 << 15;
/// The words in the widest SIMD register.
const REGISTER_WORDS: usize = 16;

/// A pulse state's number has eight bits. The top one marks a pulser, whose next bit says that it is lit and whose
/// other bits are its colour. In a null cell, the lower seven bits are the exposure.
pub(super) const PULSER_PLANE: usize = 7;
pub(super) const LIT_PLANE: usize = 6;

/// A rule that the survey's kernels take as data.
#[derive(Clone, Copy, Debug)]
pub(super) enum RuleData {
    /// A Life-like or Generations rule. Bit `n` of a clause stands for `n` live neighbours.
    Totalistic { birth: u16, survival: u16, states: u16 },
    /// The pulse rule with no nova. `colour_bits` is enough for every colour in the world.
    Pulse { weights: [u8; 8], colour_bits: u32 },
}

/// Where the cells lie in a plane. The world is cut into columns that are 32 cells wide, and each column's words are
/// stored together, from top to bottom. So the words above and below a register's worth of cells are next to them in
/// memory. All bits that stand for no cell are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Columns {
    pub size: Size,
    pub count: usize,
    /// The words in a column: its rows, and padding up to a whole number of registers.
    pub stride: usize,
}

pub(super) struct SmallWorld {
    pub rule: RuleData,
    pub columns: Columns,
    /// The planes, one after another. Plane `n` holds bit `n` of each state's number.
    pub words: Vec<u32>,
}

impl RuleData {
    fn of(setup: &Setup) -> Option<Self> {
        match setup.rule.algorithm() {
            Algorithm::Local(local) => {
                let [birth, survival] = local.totalistic_counts()?;
                Some(Self::Totalistic { birth, survival, states: setup.rule.state_count() as u16 })
            }
            Algorithm::Pulse(pulse) if pulse.nova.is_none() && !setup.cell_kinds().wells => {
                let colour_bits = Packing::new(pulse, setup.cell_kinds()).colour_bits;
                Some(Self::Pulse { weights: pulse.weights, colour_bits })
            }
            _ => None,
        }
    }

    pub fn planes(self) -> usize {
        match self {
            Self::Totalistic { states, .. } => states.next_power_of_two().ilog2() as usize,
            Self::Pulse { .. } => PULSER_PLANE + 1,
        }
    }
}

impl Columns {
    fn new(size: Size) -> Self {
        let stride = (size.height as usize).next_multiple_of(REGISTER_WORDS);
        Self { size, count: size.width.div_ceil(32) as usize, stride }
    }

    pub fn plane_words(self) -> usize {
        self.count * self.stride
    }

    /// The cells across a column. Only the last column can have fewer than 32.
    pub fn width_of(self, column: usize) -> u32 {
        (self.size.width - 32 * column as u32).min(32)
    }
}

impl SmallWorld {
    /// `None` if the setup needs an ordinary run.
    pub fn of(setup: &Setup) -> Result<Option<Self>> {
        let ([world], Some(rule)) = (&setup.worlds[..], RuleData::of(setup)) else { return Ok(None) };
        let columns = Columns::new(world.size);
        if setup.topology != Topology::TORUS || columns.plane_words() > MAX_PLANE_WORDS {
            return Ok(None);
        }
        let mut small = Self { rule, columns, words: vec![0; rule.planes() * columns.plane_words()] };
        for band in Rect::bands(world.size) {
            world.source.band(band)?.iter().for_each(|cells| small.write_rows(band.y, cells));
        }
        Ok(Some(small))
    }

    fn write_rows(&mut self, top: u32, cells: &Patch) {
        for y in 0..cells.size().height {
            for (column, states) in cells.row(y).chunks(32).enumerate() {
                let mut block = [0; 32];
                block[..states.len()].copy_from_slice(states);
                let first = column * self.columns.stride + (top + y) as usize;
                for (plane, word) in
                    (0..).zip(self.words[first..].iter_mut().step_by(self.columns.plane_words()))
                {
                    *word = plane_word(&block, plane);
                }
            }
        }
    }

    /// Measures the world as it stands.
    pub fn ending(&self, motion: Motion) -> Ending {
        let Columns { size, stride, .. } = self.columns;
        let mut cells = Patch::filled(size, 0);
        for (y, row) in cells.states_mut().chunks_mut(size.width as usize).enumerate() {
            for (column, states) in row.chunks_mut(32).enumerate() {
                let planes = self.words[column * stride + y..].iter().step_by(self.columns.plane_words());
                states.copy_from_slice(&word_codes(planes.copied())[..states.len()]);
            }
        }
        let least_live = match self.rule {
            RuleData::Totalistic { .. } => 1,
            RuleData::Pulse { .. } => State::Pulser { lit: false, colour: 0 }.number(),
        };
        let population =
            cells.states().iter().map(|&state| u32::from(state >= least_live)).sum::<u32>().into();
        Ending { population, digest: of_plain_world(&cells), cells, motion }
    }
}
