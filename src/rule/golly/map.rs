//! The MAP notation, which lists the next state for every neighbourhood of two states, in base 64.

use super::hensel::{Clause, HEXAGONAL, MOORE, VON_NEUMANN};
use crate::field::CENTRE;

pub(super) const PREFIX: &str = "MAP";

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BITS_PER_DIGIT: usize = 6;

/// The slots that make up an entry's number, from its highest bit: NW N NE W C E SW S SE.
const ORDER: [usize; 9] = [7, 0, 1, 6, CENTRE, 2, 5, 4, 3];

/// Golly reads a hexagonal map from the bottom row up, unless it is a Generations or a History rule.
const BOTTOM_UP_ORDER: [usize; 9] = [5, 4, 3, 6, CENTRE, 2, 7, 0, 1];

/// How a map numbers its entries.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    /// Slots that are not among these take no bit.
    pub neighbours: u8,
    /// Whether a hexagonal map is read from the top row down, as all others are.
    pub is_top_down: bool,
}

impl Numbering {
    /// The number of the entry for a cell and its ring.
    pub fn entry(self, is_live: bool, ring: u8) -> usize {
        let cells = usize::from(ring) | usize::from(is_live) << CENTRE;
        let order = if self.neighbours == HEXAGONAL && !self.is_top_down { BOTTOM_UP_ORDER } else { ORDER };
        let slots = order.into_iter().filter(|&slot| slot == CENTRE || self.neighbours >> slot & 1 == 1);
        slots.fold(0, |entry, slot| entry << 1 | cells >> slot & 1)
    }
}

/// How many digits a map of these neighbours has.
fn length(neighbours: u8) -> usize {
    (2usize << neighbours.count_ones()).div_ceil(BITS_PER_DIGIT)
}

/// Splits off a final `/N`, which gives the number of states. A `/` is also a digit, but a map's length tells which
/// is meant.
pub(super) fn split_states(text: &str) -> (&str, Option<&str>) {
    match text.rsplit_once('/') {
        Some((map, states)) if neighbours_of(text).is_none() && neighbours_of(map).is_some() => {
            (map, Some(states))
        }
        _ => (text, None),
    }
}

fn unpadded(map: &str) -> &str {
    map.strip_suffix("==").unwrap_or(map)
}

fn neighbours_of(map: &str) -> Option<u8> {
    [VON_NEUMANN, HEXAGONAL, MOORE].into_iter().find(|&neighbours| length(neighbours) == unpadded(map).len())
}

/// Reads a map without its prefix. Gives its neighbours, and its clauses for birth and for survival.
pub(super) fn parse(map: &str, is_top_down: bool) -> Result<(u8, [Clause; 2]), String> {
    let value = |symbol: char| {
        let value = DIGITS.iter().position(|&digit| char::from(digit) == symbol);
        value.ok_or_else(|| format!("{symbol:?} is no digit of base 64"))
    };
    let values: Vec<usize> = unpadded(map).chars().map(value).collect::<Result<_, _>>()?;
    let neighbours =
        neighbours_of(map).ok_or_else(|| format!("a MAP has 6, 22 or 86 digits, not {}", values.len()))?;
    let numbering = Numbering { neighbours, is_top_down };
    let is_set = |entry: usize| values[entry / BITS_PER_DIGIT] & bit_of(entry) != 0;
    let clause = |is_live| std::array::from_fn(|ring| is_set(numbering.entry(is_live, ring as u8)));
    Ok((neighbours, [false, true].map(clause)))
}

/// The map of the clauses for birth and for survival, with its prefix.
pub(super) fn spell(numbering: Numbering, clauses: [&Clause; 2]) -> String {
    let neighbours = numbering.neighbours;
    let mut values = vec![0; length(neighbours)];
    for (is_live, clause) in [false, true].into_iter().zip(clauses) {
        for ring in (0..=u8::MAX).filter(|&ring| clause[usize::from(ring & neighbours)]) {
            let entry = numbering.entry(is_live, ring);
            values[entry / BITS_PER_DIGIT] |= bit_of(entry);
        }
    }
    PREFIX.chars().chain(values.into_iter().map(|value| char::from(DIGITS[value]))).collect()
}

/// An entry's bit within its digit. The first entry is the highest bit.
fn bit_of(entry: usize) -> usize {
    1 << (BITS_PER_DIGIT - 1 - entry % BITS_PER_DIGIT)
}
