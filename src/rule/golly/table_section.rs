//! Reads a `@TABLE` section.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::section::{Section, state_count};
use super::transitions::{Bound, Output, Symmetry, Transition, Transitions};
use crate::error::{Result, quoted};
use crate::field::StateSet;

/// The most transitions and variables in a table. The longest table that Golly ships has about a thousand.
const MAX_LINES: usize = 1 << 18;

/// A table's `neighborhood`.
struct NeighbourhoodKind {
    name: &'static str,
    slots: &'static [u8],
    /// Its symmetries other than `none` and `permute`. Each has a name, a number of rotations, and whether it mirrors.
    symmetries: &'static [(&'static str, usize, bool)],
}

const KINDS: [NeighbourhoodKind; 4] = [
    NeighbourhoodKind {
        name: "vonNeumann",
        slots: &[8, 0, 2, 4, 6],
        symmetries: &[("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true)],
    },
    NeighbourhoodKind {
        name: "Moore",
        slots: &[8, 0, 1, 2, 3, 4, 5, 6, 7],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("rotate8", 8, false),
            ("rotate8reflect", 8, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    NeighbourhoodKind {
        name: "hexagonal",
        slots: &[8, 0, 2, 3, 4, 6, 7],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    // Swapping the two neighbours is the same as rotating their ring by half.
    NeighbourhoodKind { name: "oneDimensional", slots: &[8, 6, 2], symmetries: &[("reflect", 2, false)] },
];

impl NeighbourhoodKind {
    fn named(name: &str) -> Result<&'static Self, String> {
        KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = KINDS.map(|kind| kind.name).join(", ");
            format!("the neighborhood {} is not supported: use one of {known}", quoted(name))
        })
    }

    fn symmetry(&self, name: &str) -> Result<Symmetry, String> {
        let own = self.symmetries.iter().chain(&[("none", 1, false)]);
        let mut all = own
            .map(|&(name, rotations, mirrored)| (name, Symmetry::Rotations { rotations, mirrored }))
            .chain([("permute", Symmetry::Permute)]);
        let known: Vec<_> = all.clone().map(|(name, _)| name).collect();
        all.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, symmetry)| symmetry).ok_or_else(
            || format!("{} has no symmetry {}: use one of {}", self.name, quoted(name), known.join(", ")),
        )
    }
}

/// The states that a word stands for.
#[derive(Clone)]
struct Values {
    listed: Arc<[u8]>,
    set: StateSet,
}

#[derive(Default)]
struct Parser<'a> {
    states: Option<usize>,
    kind: Option<&'static NeighbourhoodKind>,
    /// The symmetry's name and line. It is looked up later, since it may come before the neighbourhood is known.
    symmetry: Option<(&'a str, usize)>,
    variables: HashMap<&'a str, Values>,
    transitions: Vec<Transition>,
}

pub(super) fn parse(section: Section) -> Result<Transitions> {
    let mut parser = Parser::default();
    let mut symmetry = None;
    for (count, (number, text)) in section.lines().enumerate() {
        if count == MAX_LINES {
            return Err(section.error(number, format!("the table is past the limit of {MAX_LINES} lines")));
        }
        let first_word = text.split_once(char::is_whitespace);
        match (first_word.filter(|(word, _)| word.eq_ignore_ascii_case("var")), text.split_once([':', '='])) {
            (Some((_, definition)), _) => parser.variable(definition),
            (None, Some((key, value))) => parser.setting(number, key.trim(), value.trim()),
            (None, None) => parser.transition(number, text, symmetry),
        }
        .map_err(|cause| section.error(number, cause))?;
        if let Some(kind) = parser.kind
            && let Some((name, line)) = parser.symmetry.take()
        {
            symmetry = Some(kind.symmetry(name).map_err(|cause| section.error(line, cause))?);
        }
    }
    match (parser.states, parser.kind) {
        (Some(states), Some(kind)) => {
            Ok(Transitions { states, slots: kind.slots, transitions: parser.transitions })
        }
        _ => Err(section.error(section.line, "a table needs n_states and neighborhood")),
    }
}

impl<'a> Parser<'a> {
    fn setting(&mut self, line: usize, key: &str, value: &'a str) -> Result<(), String> {
        let changed = match key.to_ascii_lowercase().as_str() {
            "n_states" => {
                let states = state_count(value)?;
                *self.states.get_or_insert(states) != states
            }
            "neighborhood" | "neighbourhood" => {
                let kind = NeighbourhoodKind::named(value)?;
                self.kind.get_or_insert(kind).name != kind.name
            }
            "symmetries" => {
                self.symmetry = Some((value, line));
                false
            }
            _ => return Err(format!("{} is no setting of a table", quoted(key))),
        };
        if changed { Err(format!("{key} already has another value")) } else { Ok(()) }
    }

    fn variable(&mut self, definition: &'a str) -> Result<(), String> {
        let mut words = words(definition, &['=', '{', '}', ',']);
        let name = words.next().unwrap_or("");
        let (mut listed, mut set) = (Vec::new(), StateSet::default());
        for word in words {
            let values = self.values(word)?;
            if set.union(values.set) != set {
                listed.extend(values.listed.iter().filter(|&&state| !set.contains(state)));
                set = set.union(values.set);
            }
        }
        if listed.is_empty() {
            return Err("write a variable as `var a={0,1}`".into());
        }
        self.variables.insert(name, Values { listed: listed.into(), set });
        Ok(())
    }

    fn values(&self, word: &str) -> Result<Values, String> {
        let states = self.states.ok_or("n_states comes before the first variable")?;
        match (self.variables.get(word), word.parse::<u8>()) {
            (Some(values), _) => Ok(values.clone()),
            (None, Ok(state)) if usize::from(state) < states => {
                Ok(Values { listed: [state].into(), set: [state].into_iter().collect() })
            }
            _ => Err(format!("{} is neither a variable nor a state from 0 to {}", quoted(word), states - 1)),
        }
    }

    fn transition(&mut self, number: usize, text: &str, symmetry: Option<Symmetry>) -> Result<(), String> {
        let (Some(states), Some(kind), Some(symmetry)) = (self.states, self.kind, symmetry) else {
            return Err("n_states, neighborhood and symmetries come before the first transition".into());
        };
        let count = kind.slots.len();
        let mut fields: Vec<&str> = words(text, &[',']).take(count + 2).collect();
        if fields.len() == 1 && states <= 10 {
            fields = text.split_inclusive(|_| true).take(count + 2).collect();
        }
        if fields.len() != count + 1 {
            let commas = if states > 10 { ", with commas between them" } else { "" };
            return Err(format!("a {} transition has {} fields{commas}", kind.name, count + 1));
        }
        let values: Vec<Values> = fields.iter().map(|field| self.values(field)).collect::<Result<_, _>>()?;
        let uses = |name: &str| (0..count).filter(|&input| fields[input] == name).collect::<Vec<_>>();
        let is_bound = |name: &&str| {
            self.variables.contains_key(name) && fields.iter().filter(|&f| f == name).count() > 1
        };
        let names: BTreeSet<&str> = fields.iter().copied().filter(is_bound).collect();
        let bound = names.iter().rev().map(|name| uses(name));
        let bound = bound.map(|inputs| Bound { values: values[inputs[0]].listed.clone(), inputs }).collect();
        let output = match (&values[count].listed[..], uses(fields[count]).first()) {
            (&[state], _) => Output::State(state),
            (_, Some(&input)) => Output::Input(input),
            (_, None) => {
                return Err(format!(
                    "the output {} is not among the inputs, so it has no value",
                    quoted(fields[count])
                ));
            }
        };
        let inputs = values[..count].iter().map(|values| values.set).collect();
        self.transitions.push(Transition { number, text: text.to_owned(), inputs, bound, output, symmetry });
        Ok(())
    }
}

fn words<'a>(text: &'a str, separators: &'static [char]) -> impl Iterator<Item = &'a str> {
    text.split(|c: char| c.is_whitespace() || separators.contains(&c)).filter(|word| !word.is_empty())
}
