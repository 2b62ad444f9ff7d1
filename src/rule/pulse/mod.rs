//! The pulse rule's settings and states, and how its cells are packed.

mod family;

use std::fmt;

pub(super) use family::NOTATION;

use super::tally::{MAX_COUNTERS, Tally};
use crate::error::{Error, Result};
use crate::field::CellKinds;

/// The exposure at which a null cell is born.
pub(crate) const THRESHOLD: u32 = 128;
pub(crate) const COLOURS: u8 = 64;
const MAX_WEIGHT: u8 = 64;
const EVEN_WEIGHT: u8 = 16;

/// The number of the [`Stage`](super::Stage) in which folds seed wells.
pub(crate) const AFTER_NOVA: u32 = 1;

/// The numbers of the pulse rule's counters in a [`Tally`], after the population. `docs/pulse.md` defines them.
pub(crate) const LIT: usize = 1;
pub(crate) const BORN: usize = 2;
pub(crate) const FOLDED: usize = 3;
pub(crate) const FLIPS: usize = 4;
pub(crate) const VOID: usize = 5;
pub(crate) const WELLS: usize = 6;

/// A tally with only the counts that cannot be read off a field.
pub(crate) const fn tally_of_events(born: u64, folded: u64, flips: u64, void: u64) -> Tally {
    let mut counts = [0; MAX_COUNTERS];
    (counts[BORN], counts[FOLDED], counts[FLIPS], counts[VOID]) = (born, folded, flips, void);
    Tally(counts)
}

/// The settings of the pulse rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pulse {
    /// What a lit neighbour adds to a null cell, in ring order.
    pub weights: [u8; 8],
    /// After this step, each fold seeds a well.
    pub nova: Option<u64>,
}

impl Default for Pulse {
    fn default() -> Self {
        Self { weights: [EVEN_WEIGHT; 8], nova: None }
    }
}

impl Pulse {
    pub fn with_weights(self, weights: [u8; 8]) -> Result<Self> {
        match weights.iter().find(|&&weight| weight > MAX_WEIGHT) {
            Some(weight) => Err(Error::input(format!("a weight is from 0 to {MAX_WEIGHT}, not {weight}"))),
            None => Ok(Self { weights, ..self }),
        }
    }

    pub fn with_spin(self, spin: f64) -> Result<Self> {
        if !(-1.0..=1.0).contains(&spin) {
            return Err(Error::input(format!("spin is from -1 to 1, not {spin}")));
        }
        let lean = (f64::from(EVEN_WEIGHT) * spin).round() as i8;
        let (west, east) = (EVEN_WEIGHT.wrapping_add_signed(lean), EVEN_WEIGHT.wrapping_add_signed(-lean));
        self.with_weights([EVEN_WEIGHT, east, east, east, EVEN_WEIGHT, west, west, west])
    }

    /// Whether a fold in the step that makes field `step` seeds a well.
    pub fn seeds_wells(&self, step: u64) -> bool {
        self.nova.is_some_and(|nova| step > nova)
    }
}

/// What a cell is under the pulse rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Null { exposure: u8 },
    Pulser { lit: bool, colour: u8 },
}

impl State {
    /// The state that has this number in files.
    pub fn from_number(number: u8) -> Self {
        match number {
            ..128 => Self::Null { exposure: number },
            _ => Self::Pulser { lit: number >= 192, colour: number % COLOURS },
        }
    }

    pub fn number(self) -> u8 {
        match self {
            Self::Null { exposure } => exposure,
            Self::Pulser { lit: false, colour } => 128 + colour,
            Self::Pulser { lit: true, colour } => 192 + colour,
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null { exposure } => write!(f, "null, exposure {exposure}/{THRESHOLD}"),
            Self::Pulser { lit: true, colour } => write!(f, "lit, colour {colour}"),
            Self::Pulser { lit: false, colour } => write!(f, "dark, colour {colour}"),
        }
    }
}

/// How a pulse cell is packed. Plane 0 is set in a pulser and clear in a null cell. The planes after it are the
/// *payload*. In a pulser they hold its phase and then its colour. In a null cell they hold its exposure, counted in
/// the largest power of two that divides every weight and every exposure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packing {
    pub exposure_bits: u32,
    pub colour_bits: u32,
}

impl Packing {
    pub fn new(pulse: &Pulse, cell_kinds: CellKinds) -> Self {
        let mut amounts = pulse.weights.iter().fold(THRESHOLD as u8, |all, weight| all | weight);
        let mut colours = 0;
        for state in cell_kinds.states.iter() {
            match State::from_number(state) {
                State::Null { exposure } => amounts |= exposure,
                State::Pulser { colour, .. } => colours |= colour,
            }
        }
        Self {
            exposure_bits: THRESHOLD.ilog2() - amounts.trailing_zeros(),
            colour_bits: u8::BITS - colours.leading_zeros(),
        }
    }

    pub fn payload_bits(self) -> u32 {
        self.exposure_bits.max(1 + self.colour_bits)
    }

    /// The exposure that the payload's lowest bit stands for.
    pub fn unit(self) -> u32 {
        THRESHOLD >> self.exposure_bits
    }

    fn state(self, code: u32) -> State {
        let low_bits = |value: u32, bits: u32| value & ((1 << bits) - 1);
        match code & 1 {
            0 => State::Null { exposure: (low_bits(code >> 1, self.exposure_bits) * self.unit()) as u8 },
            _ => State::Pulser { lit: code & 2 != 0, colour: low_bits(code >> 2, self.colour_bits) as u8 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Family;

    #[test]
    fn spin_rounds_halves_away_from_zero() {
        let weights = |spin| Pulse::default().with_spin(spin).map(|pulse| pulse.weights);
        assert_eq!(weights(1.0 / 32.0), Ok([16, 15, 15, 15, 16, 17, 17, 17]));
        assert_eq!(weights(-1.0 / 32.0), Ok([16, 17, 17, 17, 16, 15, 15, 15]));
        assert!(weights(f64::NAN).is_err());
    }

    #[test]
    fn four_colours_fit_in_four_planes() {
        assert_eq!(Pulse::default().encoding(CellKinds::of_states([112, 131, 195])).planes(), 4);
        assert_eq!(Pulse::default().encoding(CellKinds::of_states([1, 255])).planes(), 8);
    }
}
