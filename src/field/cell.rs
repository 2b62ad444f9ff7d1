//! What one cell holds, and which kinds of cell a field holds.

use super::Vector;

/// Everything that one cell holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// The state's number: as in RLE for the pulse rule and Golly's rules; for a rules file, 0 to 103 for
    /// `a`-`z`, `A`-`Z`, `a'`-`z'`, `A'`-`Z'`.
    pub state: u8,
    /// Whether a fold after the nova has marked the cell. Only the pulse rule has wells.
    pub well: bool,
    /// Where the cell points. It is the zero vector in every state that is no link state.
    pub link: Link,
}

impl Cell {
    /// A cell in this state, with no well and the zero vector.
    pub fn new(state: u8) -> Self {
        Self { state, ..Self::default() }
    }

    /// A cell in a link state.
    pub fn linked(state: u8, link: Link) -> Self {
        Self { state, link, well: false }
    }
}

/// The way from a cell to its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Link {
    /// From the cell to the target, or to a wormhole's end if there is a second vector.
    pub first: Vector,
    /// From the wormhole's other end to the target. Neither part may be `i16::MIN`.
    pub second: Option<Vector>,
}

impl Link {
    /// Added to a second vector's word, so that the word 0 can mean that there is none.
    pub(crate) const SECOND_BIAS: u32 = 0x8000_8000;

    /// A link within one world.
    pub const fn direct(first: Vector) -> Self {
        Self { first, second: None }
    }

    /// The link as it is stored and hashed: one word for each vector, with `dx` in the low half.
    pub(crate) fn to_words(self) -> [u32; 2] {
        let pack = |vector: Vector| u32::from(vector.dx as u16) | u32::from(vector.dy as u16) << 16;
        [pack(self.first), self.second.map_or(0, |second| pack(second) ^ Self::SECOND_BIAS)]
    }

    pub(crate) fn from_words([first, second]: [u32; 2]) -> Self {
        let unpack = |word: u32| Vector::new(word as i16, (word >> 16) as i16);
        Self { first: unpack(first), second: (second != 0).then(|| unpack(second ^ Self::SECOND_BIAS)) }
    }
}

/// A set of state numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub(crate) fn insert(&mut self, state: u8) {
        self.0[usize::from(state >> 6)] |= 1 << (state & 63);
    }

    /// Whether this state is among them.
    pub fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state >> 6)] >> (state & 63) & 1 == 1
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }

    /// The set as bits, state 0 lowest.
    pub(crate) fn words(self) -> [u32; 8] {
        std::array::from_fn(|word| (self.0[word / 2] >> (word % 2 * 32)) as u32)
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    /// The members, in rising order.
    pub(crate) fn iter(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&state| self.contains(state))
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.insert(state));
        set
    }
}

/// The kinds of cell that a field may hold, which decide how many planes store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellKinds {
    pub states: StateSet,
    pub wells: bool,
    /// Whether any link has two vectors.
    pub second_vectors: bool,
}

impl CellKinds {
    pub fn of_states(states: impl IntoIterator<Item = u8>) -> Self {
        Self { states: states.into_iter().collect(), ..Self::default() }
    }

    pub fn include(&mut self, cell: Cell) {
        self.states.insert(cell.state);
        self.wells |= cell.well;
        self.second_vectors |= cell.link.second.is_some();
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            states: self.states.union(other.states),
            wells: self.wells || other.wells,
            second_vectors: self.second_vectors || other.second_vectors,
        }
    }
}
