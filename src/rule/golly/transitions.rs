//! What the lines of a `@TABLE` mean, as plain code.

use std::sync::Arc;

use crate::field::{CENTRE, StateSet};
use crate::rule::table::Neighbourhood;

#[derive(Debug)]
pub(super) struct Transitions {
    pub states: usize,
    /// The places that a line's inputs stand for: the centre, then the neighbours in turn around it.
    pub places: &'static [u8],
    pub transitions: Vec<Transition>,
}

#[derive(Debug)]
pub(super) struct Transition {
    pub number: usize,
    pub text: String,
    /// The states that each input allows. Those of a bound variable must also be equal.
    pub inputs: Vec<StateSet>,
    /// The variables that are used twice or more. The last varies fastest.
    pub bound: Vec<Bound>,
    pub output: Output,
    pub symmetry: Symmetry,
}

#[derive(Debug)]
pub(super) struct Bound {
    /// In the order listed.
    pub values: Arc<[u8]>,
    pub inputs: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Output {
    State(u8),
    /// The value of the bound variable that stands in this input.
    Input(usize),
}

/// The ways that a line's neighbours may be rearranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// This many equal rotations make a whole one. The mirror, if any, passes through the first neighbour.
    Rotations {
        rotations: usize,
        mirrored: bool,
    },
    Permute,
}

/// For each way to turn and mirror a ring of neighbours, which of them comes to each position.
pub(super) fn arrangements(
    rotations: usize,
    mirrored: bool,
    neighbours: usize,
) -> impl Iterator<Item = impl Fn(usize) -> usize> {
    (0..rotations << usize::from(mirrored)).map(move |way| {
        let shift = way % rotations * (neighbours / rotations);
        move |position| (shift + if way < rotations { position } else { neighbours - position }) % neighbours
    })
}

impl Transitions {
    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        self.first_match(cells).map_or(cells[CENTRE], |(_, next)| next)
    }

    pub fn explain(&self, cells: &Neighbourhood) -> String {
        match self.first_match(cells) {
            Some((line, next)) => format!("line {}: {} gives {next}", line.number, line.text),
            None => "no line of the table matches, so the cell stays as it is".into(),
        }
    }

    fn first_match(&self, cells: &Neighbourhood) -> Option<(&Transition, u8)> {
        let states: Vec<u8> = self.places.iter().map(|&place| cells[usize::from(place)]).collect();
        let mut candidates = self.transitions.iter().filter(|line| line.inputs[0].contains(states[0]));
        candidates.find_map(|line| Some((line, line.try_values(&states, 0, &mut [None; 9])?)))
    }
}

impl Transition {
    /// The output for the first values that match, of the bound variables from `variable` on. `chosen` has the
    /// value of each input that an earlier variable stands in.
    fn try_values(&self, states: &[u8], variable: usize, chosen: &mut [Option<u8>; 9]) -> Option<u8> {
        let Some(Bound { values, inputs }) = self.bound.get(variable) else {
            return self.matches(states, chosen).then(|| self.result(chosen));
        };
        // Only a value that is there often enough can match.
        let is_there = |value: &&u8| states.iter().filter(|state| state == value).count() >= inputs.len();
        values.iter().filter(is_there).find_map(|&value| {
            inputs.iter().for_each(|&input| chosen[input] = Some(value));
            self.try_values(states, variable + 1, chosen)
        })
    }

    /// The output, once every bound variable has its value.
    pub fn result(&self, chosen: &[Option<u8>]) -> u8 {
        match self.output {
            Output::State(state) => state,
            Output::Input(input) => chosen[input].expect("a bound variable stands in that input"),
        }
    }

    fn matches(&self, states: &[u8], chosen: &[Option<u8>; 9]) -> bool {
        let allows = |input: usize, state: u8| match chosen[input] {
            Some(value) => value == state,
            None => self.inputs[input].contains(state),
        };
        let ring = &states[1..];
        let fits = |input: usize, position: usize| allows(1 + input, ring[position]);
        allows(0, states[0])
            && match self.symmetry {
                Symmetry::Rotations { rotations, mirrored } => arrangements(rotations, mirrored, ring.len())
                    .any(|input_at| (0..ring.len()).all(|position| fits(input_at(position), position))),
                Symmetry::Permute => {
                    let seated = &mut [None; 8][..ring.len()];
                    (0..ring.len()).all(|input| seat(input, &fits, seated, &mut [false; 8]))
                }
            }
    }
}

/// Finds an input a position that it fits, moving others aside if need be: Kuhn's bipartite matching.
fn seat(
    input: usize,
    fits: &impl Fn(usize, usize) -> bool,
    seated: &mut [Option<usize>],
    tried: &mut [bool; 8],
) -> bool {
    for position in 0..seated.len() {
        if fits(input, position)
            && !std::mem::replace(&mut tried[position], true)
            && seated[position].is_none_or(|other| seat(other, fits, seated, tried))
        {
            seated[position] = Some(input);
            return true;
        }
    }
    false
}
