//! Which cells are joined.

use std::collections::BTreeMap;

use super::Place;

/// Pairs of joined cells. Whether a pair is open is told by its cells' state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wormholes {
    partners: BTreeMap<Place, Place>,
}

impl Wormholes {
    /// The other end, if this cell is an end.
    pub fn partner(&self, end: Place) -> Option<Place> {
        self.partners.get(&end).copied()
    }

    /// Joins two different cells, and parts each from any partner that it had.
    pub fn join(&mut self, one: Place, other: Place) {
        self.dissolve(one);
        self.dissolve(other);
        self.partners.extend([(one, other), (other, one)]);
    }

    /// Removes the wormhole that has this end, and gives its other end.
    pub fn dissolve(&mut self, end: Place) -> Option<Place> {
        let other = self.partners.remove(&end)?;
        self.partners.remove(&other);
        Some(other)
    }

    /// Each wormhole once, first end first, in the order of the first ends.
    pub fn pairs(&self) -> impl Iterator<Item = [Place; 2]> {
        self.partners.iter().filter(|(one, other)| one < other).map(|(&one, &other)| [one, other])
    }

    pub fn ends(&self) -> impl Iterator<Item = Place> {
        self.partners.keys().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.partners.is_empty()
    }
}
