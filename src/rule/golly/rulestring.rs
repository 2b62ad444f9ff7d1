//! Life-like and Generations rules, in which the ring of live neighbours decides birth and survival.

use std::fmt;

use super::hensel::{self, Clause, HEXAGONAL, MOORE, VON_NEUMANN};
use super::section::state_count;
use super::{counts, map};
use crate::field::CENTRE;
use crate::rule::table::tabulate;
use crate::rule::table::{Diagram, Neighbourhood};

/// The longest text that is read. It is several times the longest spelling of any rule.
const MAX_LENGTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    Counts,
    Map,
}

#[derive(Debug)]
pub(super) struct Rulestring {
    pub states: usize,
    /// The slots of the ring that are neighbours under this rule, one bit for each.
    pub neighbours: u8,
    birth: Clause,
    survival: Clause,
    notation: Notation,
    /// Whether a hexagonal MAP is numbered from its top row. Golly does that for any rule of more than two states.
    is_top_down: bool,
}

/// The name of the rule of two states in which a cell lives in just these neighbourhoods.
pub(crate) fn simplest_rulestring(will_live: impl Fn(&Neighbourhood) -> bool) -> String {
    Rulestring::simplest(2, will_live).to_string()
}

impl Rulestring {
    /// `has_history` says that the suffix `History` followed the text.
    pub fn parse(text: &str, has_history: bool) -> Result<Self, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!("it is past the limit of {MAX_LENGTH} characters"));
        }
        let Some((digits, states)) = text.strip_prefix(map::PREFIX).map(map::split_states) else {
            let (states, neighbours, [birth, survival]) = counts::parse(text)?;
            return Ok(Self {
                states,
                neighbours,
                birth,
                survival,
                notation: Notation::Counts,
                is_top_down: false,
            });
        };
        let (neighbours, [birth, survival]) = map::parse(digits, has_history || states.is_some())?;
        let states = states.map_or(Ok(2), state_count)?;
        let is_top_down = has_history || states > 2;
        Ok(Self { states, neighbours, birth, survival, notation: Notation::Map, is_top_down })
    }

    /// The same rule, to be spelled with the suffix `History`.
    pub fn for_history(self) -> Self {
        Self { is_top_down: true, ..self }
    }

    /// The rule that takes the same step on cells of two states that are complemented before it, after it, or both.
    pub fn between(&self, [before, after]: [bool; 2]) -> Self {
        let [birth, survival] = [false, true].map(|is_live| {
            std::array::from_fn(|ring| {
                let ring = if before { !ring as u8 } else { ring as u8 } & self.neighbours;
                (self.outcome(u8::from(is_live != before), ring) == 1) != after
            })
        });
        Self { birth, survival, ..*self }
    }

    /// The rule in the simplest notation that can express it. `will_live` is asked about neighbourhoods of 0 and 1.
    pub fn simplest(states: usize, will_live: impl Fn(&Neighbourhood) -> bool) -> Self {
        let [birth, survival]: [Clause; 2] = [0, 1].map(|centre| {
            let cells =
                |ring: usize| std::array::from_fn(|slot| ((ring | centre << CENTRE) >> slot & 1) as u8);
            std::array::from_fn(|ring| will_live(&cells(ring)))
        });
        let whole = Self {
            states,
            neighbours: MOORE,
            birth,
            survival,
            notation: Notation::Map,
            is_top_down: states > 2,
        };
        let by_counts = [MOORE, VON_NEUMANN, HEXAGONAL].map(|neighbours| whole.by_counts(neighbours));
        let by_map = [VON_NEUMANN, HEXAGONAL].map(|neighbours| Self { neighbours, ..whole });
        let is_same = |other: &Self| {
            let agree =
                |centre, ring| other.outcome(centre, ring & other.neighbours) == whole.outcome(centre, ring);
            (0..=u8::MAX).all(|ring| agree(0, ring) && agree(1, ring))
        };
        let shortest = by_counts.into_iter().filter(is_same).min_by_key(|rule| rule.to_string().len());
        shortest.or_else(|| by_map.into_iter().find(is_same)).unwrap_or(whole)
    }

    /// The rule that treats all rings of a class as this one treats one member of it.
    fn by_counts(&self, neighbours: u8) -> Self {
        let [birth, survival] = [&self.birth, &self.survival].map(|clause| {
            std::array::from_fn(|ring| clause[usize::from(hensel::member(ring as u8, neighbours))])
        });
        Self { neighbours, birth, survival, notation: Notation::Counts, ..*self }
    }

    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        self.outcome(cells[CENTRE], self.ring_of(1, cells))
    }

    /// See [`crate::rule::LocalRule::totalistic_counts`].
    pub fn totalistic_counts(&self) -> Option<[u16; 2]> {
        let counts = |clause: &Clause| {
            // The ring of the first `count` slots stands for all rings with that many live cells.
            let holds = |count: u32| clause[(1 << count) - 1];
            let is_totalistic = (0..clause.len()).all(|ring| clause[ring] == holds(ring.count_ones()));
            is_totalistic.then(|| (0..=8).map(|count| u16::from(holds(count)) << count).sum())
        };
        (self.neighbours == MOORE).then_some([counts(&self.birth)?, counts(&self.survival)?])
    }

    pub fn explain(&self, cells: &Neighbourhood) -> String {
        let ring = self.ring_of(1, cells);
        let next = self.next(cells);
        let (label, clause, outcome) = match (cells[CENTRE], next) {
            (0, 0) => ('B', &self.birth, "stays 0".to_owned()),
            (0, _) => ('B', &self.birth, "is born".to_owned()),
            (1, 1) => ('S', &self.survival, "survives".to_owned()),
            (1, _) => ('S', &self.survival, format!("becomes {next}")),
            (state, _) => return format!("state {state} ages to {next}, whatever is around it"),
        };
        if self.notation == Notation::Map {
            let entry = self.numbering().entry(cells[CENTRE] == 1, ring);
            let bit = u8::from(clause[usize::from(ring)]);
            return format!(
                "the live cells pick entry {entry} of the map, which is {bit}, so the cell {outcome}"
            );
        }
        let count = ring.count_ones();
        let spelled = counts::spell(clause, self.neighbours);
        let has_letters = spelled.contains(char::is_alphabetic);
        let letter = hensel::letter(ring).filter(|_| has_letters).map(String::from).unwrap_or_default();
        let verb = if clause[usize::from(ring)] { "is" } else { "is not" };
        format!("live neighbours: {count}{letter}, which {verb} in {label}{spelled}, so the cell {outcome}")
    }

    pub fn diagram(&self) -> Diagram {
        // A dying cell ages whatever is around it.
        let alike = |centre, _, state| u8::from(centre <= 1 && state == 1);
        tabulate(self.states, alike, |cells| self.next(cells))
    }

    /// The neighbours that are in this state, one bit for each.
    pub fn ring_of(&self, state: u8, cells: &Neighbourhood) -> u8 {
        (0..8).fold(0, |ring, slot| ring | u8::from(cells[slot] == state) << slot) & self.neighbours
    }

    fn numbering(&self) -> map::Numbering {
        map::Numbering { neighbours: self.neighbours, is_top_down: self.is_top_down }
    }

    fn outcome(&self, centre: u8, ring: u8) -> u8 {
        match centre {
            0 => self.birth[usize::from(ring)].into(),
            1 if self.survival[usize::from(ring)] => 1,
            _ => ((usize::from(centre) + 1) % self.states) as u8,
        }
    }
}

impl fmt::Display for Rulestring {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clauses = [&self.birth, &self.survival];
        if self.notation == Notation::Map {
            let states = if self.states > 2 { format!("/{}", self.states) } else { String::new() };
            return write!(f, "{}{states}", map::spell(self.numbering(), clauses));
        }
        let [birth, survival] = clauses.map(|clause| counts::spell(clause, self.neighbours));
        let suffix = match self.neighbours {
            VON_NEUMANN => "V",
            HEXAGONAL => "H",
            _ => "",
        };
        match self.states {
            2 => write!(f, "B{birth}/S{survival}{suffix}"),
            states => write!(f, "{survival}/{birth}/{states}{suffix}"),
        }
    }
}
