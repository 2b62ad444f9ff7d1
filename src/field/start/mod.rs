//! Generated starts. Each cell is an integer hash of the seed and its position, so a start is the same on
//! every back end, on every machine and in every release.

mod apg;
mod mix;

use std::fmt;
use std::str::FromStr;

pub use apg::{Soup, Symmetry};
pub(crate) use mix::StateNames;
use rustc_hash::FxHashSet;

use super::{CellKinds, Formula, Patch, Rect, Size, Source};
use crate::error::{Error, Result};

/// The seed when none is given.
pub(crate) const DEFAULT_SEED: u64 = 1;

/// More sparks than this are a soup.
const MAX_SPARKS: u64 = 1 << 24;

/// Which cells of a new field are live.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// None.
    Empty,
    /// The one at the centre.
    One,
    /// This many, scattered.
    Sparks(u64),
    /// Those within this radius of the centre.
    Disc(u32),
    /// Each with this probability.
    Soup(f64),
    /// A soup with a probability for each of these states, as `"soup:t=0.6,fire=0.001".parse()` gives. A state goes by
    /// its letter, its name or its number.
    Mix(Vec<(String, f64)>),
    /// One soup of a census. It opens as a pattern does: by default under Life, and on the open plane.
    Apg(Soup),
}

impl Start {
    /// Reads what follows `soup:` in a [`Self::Mix`].
    ///
    /// # Errors
    /// If it is no list of states with their probabilities.
    pub fn parse_mix(text: &str) -> Result<Self> {
        mix::parse(text).map(Self::Mix)
    }
}

impl FromStr for Start {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some((kind, shares)) = text.split_once(':')
            && kind.trim().eq_ignore_ascii_case("soup")
            && shares.contains('=')
        {
            return Self::parse_mix(shares).map_err(|error| error.in_setting("start"));
        }
        if let Some((kind, soup)) = text.split_once(':')
            && kind.trim().eq_ignore_ascii_case("apg")
        {
            return soup.parse().map(Self::Apg).map_err(|error: Error| error.in_setting("start"));
        }
        let lower = text.trim().to_ascii_lowercase();
        let start = match lower.split_once(':').map(|(kind, value)| (kind.trim(), value.trim())) {
            None if lower == "empty" => Some(Self::Empty),
            None if lower == "one" => Some(Self::One),
            Some(("sparks", count)) => count.parse().ok().map(Self::Sparks),
            Some(("disc", radius)) => radius.parse().ok().map(Self::Disc),
            Some(("soup", density)) => {
                density.parse().ok().filter(|d| (0.0..=1.0).contains(d)).map(Self::Soup)
            }
            _ => None,
        };
        start.ok_or_else(|| {
            let error = Error::input(format!(
                "`{text}` is no start: use one, sparks:COUNT, disc:RADIUS, soup:DENSITY (from 0 to 1), \
                 soup:STATE=PROBABILITY,..., apg:SEED or empty"
            ));
            error.in_setting("start")
        })
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "empty"),
            Self::One => write!(f, "one"),
            Self::Sparks(count) => write!(f, "sparks:{count}"),
            Self::Disc(radius) => write!(f, "disc:{radius}"),
            Self::Soup(density) => write!(f, "soup:{density}"),
            Self::Apg(soup) => write!(f, "apg:{soup}"),
            Self::Mix(shares) => {
                let shares: Vec<_> =
                    shares.iter().map(|(name, probability)| format!("{name}={probability}")).collect();
                write!(f, "soup:{}", shares.join(","))
            }
        }
    }
}

/// A start that is used unless a setting says otherwise.
#[derive(Clone, Debug)]
pub(crate) struct UsualStart {
    pub size: Size,
    pub start: Start,
    pub colours: u8,
}

impl UsualStart {
    pub const SOUP: Self = Self { size: Size::new(512, 512), start: Start::Soup(0.35), colours: 1 };

    /// The start, with no more sparks than a small field has room for.
    pub fn start_on(&self, size: Size) -> Start {
        match self.start {
            Start::Sparks(count) => Start::Sparks(count.min(size.cells().div_ceil(64))),
            ref start => start.clone(),
        }
    }
}

/// The states that a start draws on. Neither list of states is empty.
#[derive(Clone, Debug)]
pub(crate) struct Seeds {
    pub background: u8,
    /// Sparks take these in turn, and a disc is cut into stripes of them.
    pub solid: Vec<u8>,
    /// A soup picks among these.
    pub soup: Vec<u8>,
    pub names: StateNames,
}

/// How far a disc reaches to each side of the world's centre in row `y`, if it has cells there.
pub(crate) fn disc_reach(size: Size, radius: u32, y: u32) -> Option<i64> {
    (i64::from(radius).pow(2) - (i64::from(y) - i64::from(size.height / 2)).pow(2)).checked_isqrt()
}

/// A start on a world of some size.
pub(crate) struct Generated {
    start: Start,
    size: Size,
    seed: u64,
    seeds: Seeds,
    /// Cell numbers and states, in row order.
    sparks: Vec<(u64, u8)>,
    /// As in [`Formula::Mix`].
    limits: Vec<(u8, u32)>,
}

impl Generated {
    pub fn new(start: Start, size: Size, seed: u64, seeds: Seeds) -> Result<Self> {
        let seed = mix(seed);
        let centre = u64::from(size.height / 2) * u64::from(size.width) + u64::from(size.width / 2);
        let cells = match start {
            Start::One => vec![centre],
            Start::Sparks(count) if count > size.cells().min(MAX_SPARKS) => {
                return Err(Error::input(format!(
                    "{count} sparks are too many: the limit on a field of {size} is {}",
                    size.cells().min(MAX_SPARKS)
                )));
            }
            Start::Sparks(count) => distinct_cells(count, size.cells(), seed),
            Start::Soup(density) if !(0.0..=1.0).contains(&density) => {
                return Err(Error::input(format!("a soup's density is from 0 to 1, not {density}")));
            }
            Start::Apg(_) => {
                return Err(Error::input(
                    "a census's soup is a pattern of its own, so it goes with no scene",
                ));
            }
            _ => Vec::new(),
        };
        let mut sparks: Vec<_> = cells.into_iter().zip(seeds.solid.iter().copied().cycle()).collect();
        sparks.sort_unstable();
        let limits =
            if let Start::Mix(shares) = &start { mix::limits(shares, &seeds.names)? } else { Vec::new() };
        Ok(Self { start, size, seed, seeds, sparks, limits })
    }

    fn as_formula(&self) -> Formula<'_> {
        match self.start {
            Start::Soup(density) => Formula::Soup {
                seed: self.seed,
                threshold: mix::threshold(density),
                states: &self.seeds.soup,
            },
            Start::Mix(_) => Formula::Mix { seed: self.seed, limits: &self.limits },
            // No cell is further from the centre than the longest side.
            Start::Disc(radius) => {
                Formula::Disc { radius: radius.min(Size::MAX_SIDE), stripes: &self.seeds.solid }
            }
            Start::Empty | Start::One | Start::Sparks(_) | Start::Apg(_) => Formula::Sparks(&self.sparks),
        }
    }

    fn soup(&self, threshold: u64, first_cell: u64, band: Rect) -> Patch {
        let Seeds { background, soup, .. } = &self.seeds;
        let state = |cell: u64| {
            let hash = hash(self.seed, cell);
            let live = soup[(((hash & 0xffff_ffff) * soup.len() as u64) >> 32) as usize];
            std::hint::select_unpredictable(hash >> 32 < threshold, live, *background)
        };
        Patch::from_states(band.size, (first_cell..first_cell + band.size.cells()).map(state).collect())
    }

    fn mixed_soup(&self, first_cell: u64, band: Rect) -> Patch {
        let state = |cell: u64| {
            let hash = (hash(self.seed, cell) >> 32) as u32;
            let index = self.limits.iter().filter(|&&(_, limit)| limit < hash).count();
            self.limits.get(index).map_or(self.seeds.background, |&(state, _)| state)
        };
        Patch::from_states(band.size, (first_cell..first_cell + band.size.cells()).map(state).collect())
    }

    fn disc(&self, radius: u32, band: Rect) -> Option<Patch> {
        let centre_x = i64::from(self.size.width / 2);
        let stripes = &self.seeds.solid;
        let mut patch = None;
        for row in 0..band.size.height {
            let Some(half) = disc_reach(self.size, radius, band.y + row) else { continue };
            let radius = i64::from(radius);
            let patch = patch.get_or_insert_with(|| Patch::filled(band.size, self.seeds.background));
            let cells = &mut patch.states_mut()[row as usize * band.size.width as usize..];
            for x in (centre_x - half).max(0)..=(centre_x + half).min(i64::from(self.size.width) - 1) {
                cells[x as usize] =
                    stripes[((x - centre_x + radius) * stripes.len() as i64 / (2 * radius + 1)) as usize];
            }
        }
        patch
    }

    fn sparks(&self, first_cell: u64, band: Rect) -> Option<Patch> {
        let before = |cell: u64| self.sparks.partition_point(|&(spark, _)| spark < cell);
        let sparks = &self.sparks[before(first_cell)..before(first_cell + band.size.cells())];
        (!sparks.is_empty()).then(|| {
            let mut patch = Patch::filled(band.size, self.seeds.background);
            sparks.iter().for_each(|&(cell, state)| patch.states_mut()[(cell - first_cell) as usize] = state);
            patch
        })
    }
}

impl Source for Generated {
    fn cell_kinds(&self) -> CellKinds {
        match self.start {
            Start::Soup(_) => CellKinds::of_states(self.seeds.soup.iter().copied()),
            Start::Mix(_) => CellKinds::of_states(self.limits.iter().map(|&(state, _)| state)),
            _ => CellKinds::of_states(self.seeds.solid.iter().copied()),
        }
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        let first_cell = u64::from(band.y) * u64::from(self.size.width);
        Ok(match self.as_formula() {
            Formula::Soup { threshold, .. } => Some(self.soup(threshold, first_cell, band)),
            Formula::Mix { .. } => Some(self.mixed_soup(first_cell, band)),
            Formula::Disc { radius, .. } => self.disc(radius, band),
            Formula::Sparks(_) => self.sparks(first_cell, band),
        })
    }

    fn formula(&self) -> Option<Formula<'_>> {
        Some(self.as_formula())
    }
}

/// Floyd's sampling: `count` different numbers below `cells`, with one hash each.
fn distinct_cells(count: u64, cells: u64, seed: u64) -> Vec<u64> {
    let mut taken = FxHashSet::default();
    let pick = |last: u64| {
        let cell = hash(seed, last) % (last + 1);
        let cell = if taken.contains(&cell) { last } else { cell };
        taken.insert(cell);
        cell
    };
    (cells - count..cells).map(pick).collect()
}

/// Output number `index` of the SplitMix64 generator.
fn hash(seed: u64, index: u64) -> u64 {
    mix(seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

#[cfg(test)]
mod tests;
