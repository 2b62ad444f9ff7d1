//! Keeps the picture of a B0 rule from strobing.
//!
//! Under such a rule empty space goes round a [`Cycle`] of states, and much of a field may go round with it. The
//! picture turns the cycle back until the commonest state is drawn as empty space. Under two states, that is the
//! complement of a field that is mostly alive.
//!
//! The cells decide, and not the step's parity. Most soups under B0 keep a steady density, so swapping their states at
//! odd steps would make them strobe. It also makes no difference whether a field holds true cells or their complement.

mod cycle;

use std::cmp::Reverse;

use cycle::{Cycle, StateMap};

use crate::engine::Version;
use crate::error::Result;
use crate::field::{Encoding, Field, Patch, Rect, Size, Topology, Wormholes};
use crate::rule::Rule;
use crate::simulation::{Simulation, occurring};

/// The side of the *sample*: the middle of the first world, by which two pictures are compared.
const SAMPLE_SIDE: u32 = 128;
/// They are compared by the mean of squares with this side, since a flash is a change over an area.
const SQUARE_SIDE: u32 = 8;

/// Chooses how each of a series of pictures shows the states.
#[derive(Default)]
pub(crate) struct Steadier {
    cycle: Option<(Rule, Option<Cycle>)>,
    last: Option<Choice>,
}

struct Choice {
    /// The position in the cycle that was drawn as empty space.
    position: usize,
    /// For each square of the sample, its cells at that position.
    squares: Vec<u32>,
    /// The version of the planes, if the engine has any, and the step. The version alone stands still in a field
    /// that only alternates.
    version: Option<(Version, u64)>,
}

/// A field with other states in place of its own.
pub(crate) struct SteadyField<'a> {
    field: &'a dyn Field,
    shown: StateMap,
}

impl Steadier {
    /// The cells to draw, unless they are the run's own. An open field's empty space never changes.
    pub fn field<'a>(&mut self, run: &'a Simulation) -> Result<Option<SteadyField<'a>>> {
        let field = run.field();
        if field.topology().is_open() {
            return Ok(None);
        }
        let rule = &run.rule().on_field(field.sizes()[0], field.topology());
        if self.cycle.as_ref().is_none_or(|(held, _)| held != rule) {
            *self = Self { cycle: Some((rule.clone(), Cycle::of(rule))), last: None };
        }
        let Some((_, Some(cycle))) = &self.cycle else { return Ok(None) };
        let version = run.planes().map(|planes| (planes.version, run.step()));
        let choice = match self.last.take() {
            Some(last) if version.is_some() && last.version == version => last,
            last => Choice { version, ..choose(run, cycle, last)? },
        };
        let position = self.last.insert(choice).position;
        Ok((position > 0).then(|| SteadyField { field, shown: cycle.turned_back(position) }))
    }
}

/// Where states are about equally common, counts cannot tell a still maze from domains that flash in turn. Of those
/// states, the one whose picture is nearest to the last is taken.
fn choose(run: &Simulation, cycle: &Cycle, last: Option<Choice>) -> Result<Choice> {
    let (field, counts) = (run.field(), run.count_states()?);
    let all: u128 = field.sizes().iter().map(|size| u128::from(size.cells())).sum();
    let mut cells = vec![0; cycle.length];
    cells[0] = all - counts.iter().sum::<u128>();
    for (state, count) in occurring(&counts) {
        cycle.position(state).into_iter().for_each(|position| cells[position] += count);
    }
    let most = cells.iter().copied().max().unwrap_or(0);

    let world = field.sizes()[0];
    let size = Size::new(world.width.min(SAMPLE_SIDE), world.height.min(SAMPLE_SIDE));
    let sample =
        field.read(0, Rect::new((world.width - size.width) / 2, (world.height - size.height) / 2, size))?;
    let choice = |position| Choice { position, squares: squares(&sample, cycle, position), version: None };
    let change = |choice: &Choice| {
        last.as_ref()
            .map(|last| (difference(&choice.squares, &last.squares), choice.position != last.position))
    };
    let common = (0..cycle.length).filter(|&position| 3 * cells[position] >= 2 * most);
    let best = common.map(choice).min_by_key(|choice| (change(choice), Reverse(cells[choice.position])));
    Ok(best.expect("the commonest state is among them"))
}

/// For each square of a sample, its cells at this position in the cycle.
fn squares(sample: &Patch, cycle: &Cycle, position: usize) -> Vec<u32> {
    const ACROSS: u32 = SAMPLE_SIDE / SQUARE_SIDE;
    let (mut squares, width) = (vec![0; ACROSS.pow(2) as usize], sample.size().width);
    for (index, &state) in (0..).zip(sample.states()) {
        let square = index / width / SQUARE_SIDE * ACROSS + index % width / SQUARE_SIDE;
        squares[square as usize] += u32::from(cycle.position(state) == Some(position));
    }
    squares
}

/// How much two samples differ. In chaos the squares differ by chance whichever state is drawn as empty, so the change
/// in the whole sample's mean counts too, and for more.
fn difference(one: &[u32], other: &[u32]) -> u32 {
    let in_squares: u32 = one.iter().zip(other).map(|(one, other)| one.abs_diff(*other)).sum();
    in_squares + 2 * one.iter().sum::<u32>().abs_diff(other.iter().sum())
}

impl SteadyField<'_> {
    /// What the codes of the field's planes stand for in the picture. The background need not be code 0.
    pub(super) fn encoding(&self, own: &Encoding) -> Encoding {
        let states = own.states.iter().map(|&state| self.shown[usize::from(state)]).collect();
        Encoding::new(states, own.wells, own.link_words)
    }
}

impl Field for SteadyField<'_> {
    fn sizes(&self) -> &[Size] {
        self.field.sizes()
    }

    fn wormholes(&self) -> &Wormholes {
        self.field.wormholes()
    }

    fn topology(&self) -> Topology {
        self.field.topology()
    }

    fn background(&self) -> u8 {
        self.field.background()
    }

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        let mut patch = self.field.read(world, rect)?;
        patch.states_mut().iter_mut().for_each(|state| *state = self.shown[usize::from(*state)]);
        Ok(patch)
    }
}
