//! Bounds, counts and the digest. Each costs as much as the tree has distinct nodes, however many cells it has.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::nodes::{EMPTY, MAX_LEAF_CELLS, MAX_LEAF_LEVEL, MAX_LEVEL, NodeId};
use super::sides::{Sides, quarter_corners};
use super::tree::{Summary, Tree};
use crate::field::{Area, StateSet};

impl Tree<'_> {
    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounds(self) -> Option<Area> {
        let sides = self.summarise_root(&Bounds { background: self.background })?;
        Some(sides.moved(self.corner()).into())
    }

    /// How many cells are in each state. The background is not counted.
    pub fn counts(self) -> [u128; 256] {
        // How often each node of a level occurs, from the root down.
        let mut occurrences = FxHashMap::from_iter([(self.root.node, 1u128)]);
        for _ in self.nodes.leaf_level()..self.root.level {
            let mut below = FxHashMap::<NodeId, u128>::default();
            for (node, times) in occurrences {
                for quarter in self.nodes.quarters(node).into_iter().filter(|&quarter| quarter != EMPTY) {
                    *below.entry(quarter).or_default() += times;
                }
            }
            occurrences = below;
        }
        let mut counts = [0; 256];
        let states = &mut [0; MAX_LEAF_CELLS][..1 << (2 * self.nodes.leaf_level())];
        for (leaf, times) in occurrences {
            self.nodes.leaf_states(leaf, states);
            for &state in states.iter().filter(|&&state| state != self.background) {
                counts[usize::from(state)] += times;
            }
        }
        counts
    }

    pub fn population(self) -> u128 {
        self.counts().iter().sum()
    }

    /// The states of the live cells.
    pub fn states(self) -> StateSet {
        (0..=u8::MAX).zip(self.counts()).filter(|&(_, count)| count > 0).map(|(state, _)| state).collect()
    }

    /// A hash of the live cells and their positions. Users keep these values, so what is hashed may never change.
    ///
    /// It is a hash of the bounds and of a [`Polynomial`], neither of which depends on where nodes begin.
    pub fn digest(self) -> u64 {
        let sum = self.summarise_root(&Polynomial::new(self.background));
        PartialDigest { bounds: self.bounds(), sum: placed(sum, self.corner()) }.finish()
    }

    fn summarise_root<S: Summary>(self, summary: &S) -> S::Value {
        self.summarise(summary, &mut FxHashMap::default(), self.root.node, self.root.level)
    }
}

/// What [`Tree::digest`] hashes, for some of a field's cells. The parts add up, so a dense field needs no tree.
#[derive(Clone, Copy, Default)]
pub(crate) struct PartialDigest {
    bounds: Option<Area>,
    sum: u64,
}

impl PartialDigest {
    /// Rows of `width` states each, with their top left at `(x, y)`.
    pub fn of_rows(x: i64, y: i64, states: &[u8], width: usize, background: u8) -> Self {
        let of_state = state_terms(background);
        let mut digest = Self::default();
        let empty = vec![background; width];
        let mut of_column = Vec::new();
        for (y, row) in (y..).zip(states.chunks(width)).filter(|(_, row)| *row != empty) {
            if of_column.is_empty() {
                of_column.extend(
                    std::iter::successors(Some(1), |&term| Some(multiply(term, BASES[0]))).take(width),
                );
            }
            let ends =
                [row.iter().position(|&s| s != background), row.iter().rposition(|&s| s != background)];
            let [left, right] = ends.map(|end| x + end.unwrap_or(0) as i64);
            let sum = sum_of_products(row.iter().map(|&state| of_state[usize::from(state)]).zip(&of_column));
            let bounds = Some(Area::between(left, y, right + 1, y + 1));
            digest = digest.with(Self { bounds, sum: placed(sum, (x.into(), y.into())) });
        }
        digest
    }

    /// The cells of both, which do not overlap.
    pub fn with(self, other: Self) -> Self {
        let bounds = self.bounds.into_iter().chain(other.bounds).reduce(Area::union);
        Self { bounds, sum: reduce(u128::from(self.sum) + u128::from(other.sum)) }
    }

    pub fn finish(self) -> u64 {
        let mut hasher = Xxh3::new();
        if let Some(Area { x, y, width, height }) = self.bounds {
            for word in [x as u64, y as u64, width, height, self.sum] {
                hasher.update(&word.to_le_bytes());
            }
        }
        hasher.digest()
    }
}

/// The sides of a square's live cells, from its top left.
struct Bounds {
    background: u8,
}

impl Summary for Bounds {
    type Value = Option<Sides>;

    fn of_empty(&self) -> Option<Sides> {
        None
    }

    fn of_leaf(&self, states: &[u8], level: u32) -> Option<Sides> {
        let is_live = |&state: &u8| state != self.background;
        let of_row = |(top, row): (i128, &[u8])| {
            let (first, last) = (row.iter().position(is_live)?, row.iter().rposition(is_live)?);
            Some(Sides { left: first as i128, top, right: last as i128 + 1, bottom: top + 1 })
        };
        (0..).zip(states.chunks(1 << level)).filter_map(of_row).reduce(Sides::union)
    }

    fn of_quarters(&self, quarters: [Option<Sides>; 4], level: u32) -> Option<Sides> {
        let placed = quarters.into_iter().zip(quarter_corners((0, 0), level));
        placed.filter_map(|(sides, corner)| Some(sides?.moved(corner))).reduce(Sides::union)
    }
}

/// The largest prime below 2^64.
const PRIME: u64 = u64::MAX - 58;
/// `X` and `Y`: the first digits, in binary, of the fractions of the golden ratio and of the square root of 2.
const BASES: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0x6a09_e667_f3bc_c908];

/// The sum over a square's live cells of `hash(state) * X^x * Y^y`, modulo [`PRIME`]. Moving a square only
/// multiplies its sum, so a shared node is summed once.
struct Polynomial {
    of_state: [u64; 256],
    /// `X^x * Y^y` for each cell of the largest leaf.
    of_cell: [u64; MAX_LEAF_CELLS],
    /// `X` and `Y` to the power of the side of each level.
    of_side: Vec<[u64; 2]>,
}

impl Polynomial {
    fn new(background: u8) -> Self {
        let of_state = state_terms(background);
        let of_cell = std::array::from_fn(|index| {
            let (x, y) = (index % (1 << MAX_LEAF_LEVEL), index >> MAX_LEAF_LEVEL);
            multiply(power(BASES[0], x as i128), power(BASES[1], y as i128))
        });
        let squares =
            std::iter::successors(Some(BASES), |bases| Some(bases.map(|base| multiply(base, base))));
        Self { of_state, of_cell, of_side: squares.take(MAX_LEVEL as usize).collect() }
    }
}

impl Summary for Polynomial {
    type Value = u64;

    fn of_empty(&self) -> u64 {
        0
    }

    fn of_leaf(&self, states: &[u8], level: u32) -> u64 {
        let rows = states.chunks(1 << level).zip(self.of_cell.chunks(1 << MAX_LEAF_LEVEL));
        let terms = rows.flat_map(|(states, places)| states.iter().zip(places));
        sum_of_products(terms.map(|(&state, place)| (self.of_state[usize::from(state)], place)))
    }

    fn of_quarters(&self, [nw, ne, sw, se]: [u64; 4], level: u32) -> u64 {
        let [across, down] = self.of_side[level as usize - 1];
        let pair = |first: u64, second: u64, factor: u64| {
            reduce(u128::from(first) + u128::from(second) * u128::from(factor))
        };
        pair(pair(nw, ne, across), pair(sw, se, across), down)
    }
}

/// `hash(state)` for each state. The background adds nothing.
fn state_terms(background: u8) -> [u64; 256] {
    std::array::from_fn(|state| if state as u8 == background { 0 } else { xxh3_64(&[state as u8]) % PRIME })
}

/// The sum of a square that has its top left at this corner.
fn placed(sum: u64, (left, top): (i128, i128)) -> u64 {
    multiply(sum, multiply(power(BASES[0], left), power(BASES[1], top)))
}

fn sum_of_products<'a>(pairs: impl Iterator<Item = (u64, &'a u64)>) -> u64 {
    // Modulo the prime, 2^64 is small. Folding each product in this way leaves room to add them all.
    let fold =
        |product: u128| (product >> 64) * u128::from(PRIME.wrapping_neg()) + u128::from(product as u64);
    reduce(pairs.map(|(a, &b)| fold(u128::from(a) * u128::from(b))).sum())
}

fn reduce(value: u128) -> u64 {
    (value % u128::from(PRIME)) as u64
}

fn multiply(a: u64, b: u64) -> u64 {
    reduce(u128::from(a) * u128::from(b))
}

/// By Fermat's little theorem, exponents count modulo `PRIME - 1`, which gives negative ones their meaning.
fn power(base: u64, exponent: i128) -> u64 {
    let exponent = exponent.rem_euclid(i128::from(PRIME - 1)) as u64;
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        multiply(multiply(result, result), if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}
