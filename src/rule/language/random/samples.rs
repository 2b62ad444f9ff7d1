//! Small random rules files, and fields for them.

use std::convert::Infallible;
use std::sync::Arc;

use super::{Dice, Style};
use crate::field::{Cell, Field, Link, Patch, Place, Point, Rect, Size, Vector, World, Wormholes};
use crate::rule::language::RulesFile;
use crate::rule::language::cursor::Cursor;
use crate::rule::resolve::{Cells, places};
use crate::rule::{Rule, RuleInfo, Tally};
use crate::setup::Setup;

/// How much of the language a file uses. Each flavour includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flavour {
    States,
    Links,
    Chains,
    Mirrors,
    Wormholes,
}

impl Flavour {
    pub const ALL: [Self; 5] = [Self::States, Self::Links, Self::Chains, Self::Mirrors, Self::Wormholes];
}

/// The states written in a text.
pub(crate) fn states(text: &str) -> Vec<u8> {
    let mut cursor = Cursor::new(text, 0..text.len());
    std::iter::from_fn(|| cursor.state()).collect()
}

/// A file without places, counts, chances, `[me]` or written vectors.
pub(crate) fn rules(flavour: Flavour, dice: &mut Dice) -> String {
    file(flavour, false, dice)
}

/// A file that may have those too.
pub(crate) fn rules_of_any_form(flavour: Flavour, dice: &mut Dice) -> String {
    file(flavour, true, dice)
}

fn file(flavour: Flavour, brackets: bool, dice: &mut Dice) -> String {
    let mut text = String::new();
    let mut style = Style { states: states("x a B c'"), sets: 2, brackets, ..Style::default() };
    if flavour >= Flavour::Links {
        text += dice.pick(&["!links L Z'\n", "!links L Z'\n", "!links L Z' x\n"]);
        style.states.extend(states("L Z'"));
        style.links = true;
    }
    style.chains = flavour >= Flavour::Chains;
    if flavour >= Flavour::Mirrors {
        text += "!mirror o\n";
        style.states.extend(states("o"));
        style.limits.push('|');
    }
    if flavour >= Flavour::Wormholes {
        text += dice.pick(&["!wormhole W w\n!world 3x4\n", "!wormhole W w\n!world 5x1\n"]);
        style.states.extend(states("W w"));
        style.limits.push('$');
        style.wormhole_results = vec!["@", "@W", "@w"];
    }
    text += &format!(
        "!states {}\n",
        style.states[1..].iter().map(|&state| super::state_name(state)).collect::<String>()
    );
    let count = 3 + dice.below(10);
    text + &style.sets(dice, 3) + &style.rules(dice, count)
}

pub(crate) fn parsed(text: &str) -> RulesFile {
    RulesFile::parse("sample", "sample.rules", text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Worlds of these sizes in which one cell in `sparseness` has a random state, with links and wormholes.
pub(crate) fn setup(rules_file: RulesFile, sizes: &[Size], sparseness: usize, dice: &mut Dice) -> Setup {
    let mut worlds: Vec<_> = sizes.iter().map(|&size| Patch::filled(size, rules_file.background())).collect();
    let mut wormholes = Wormholes::default();
    let mut waiting: [Option<Place>; 2] = [None; 2];
    let mut live = Vec::new();
    for place in places(sizes).filter(|_| dice.one_in(sparseness)).collect::<Vec<_>>() {
        let state = dice.pick(&rules_file.numbered_states());
        live.push((place, state));
        let kind =
            rules_file.wormhole_states().and_then(|states| states.iter().position(|&end| end == state));
        if let Some(kind) = kind.filter(|_| dice.one_in(2)) {
            match waiting[kind].take_if(|_| dice.one_in(3)) {
                Some(other) => wormholes.join(place, other),
                None => _ = waiting[kind].get_or_insert(place),
            }
        }
    }
    let ends: Vec<_> = wormholes.ends().collect();
    for (place, state) in live {
        let has_link = rules_file.link_states().contains(state);
        let link =
            if has_link { link(place, sizes[place.world as usize], &ends, dice) } else { Link::default() };
        worlds[place.world as usize].set(place.x, place.y, Cell::linked(state, link));
    }
    let worlds = worlds.into_iter().map(Into::into).collect();
    Setup {
        rule: Rule::new(rules_file),
        step: 0,
        tally: Tally::default(),
        worlds,
        topology: crate::field::Topology::TORUS,
        wormholes,
        plane: None,
        chance_origin: Point::default(),
        corner_in_0_2: None,
        corner: Point::default(),
        description: Arc::default(),
        b0_cells: Default::default(),
        next_row: None,
    }
}

fn link(from: Place, size: Size, ends: &[Place], dice: &mut Dice) -> Link {
    let reach = dice.pick(&[2, 4, 100]);
    let mut offset = || dice.below(2 * reach + 1) as i64 - reach as i64;
    let (first, second) = (size.reduce(offset(), offset()), Vector::new(offset() as i16, offset() as i16));
    match (!ends.is_empty() && dice.one_in(2)).then(|| dice.pick(ends)) {
        Some(end) if end.world == from.world => {
            let first =
                size.reduce(i64::from(end.x) - i64::from(from.x), i64::from(end.y) - i64::from(from.y));
            Link { first, second: Some(second) }
        }
        Some(_) if dice.one_in(4) => Link { first, second: Some(second) },
        _ => Link::direct(first),
    }
}

/// A field held whole, to compare or for the matcher to read.
#[derive(Debug, PartialEq)]
pub(crate) struct Worlds {
    pub sizes: Vec<Size>,
    pub patches: Vec<Patch>,
    pub wormholes: Wormholes,
}

impl Worlds {
    /// Each world must be one band.
    pub fn of_setup(setup: &Setup) -> Self {
        let patch = |world: &World| {
            let drawn = world.source.band(Rect::whole(world.size)).unwrap();
            drawn.unwrap_or_else(|| Patch::filled(world.size, setup.rule.background()))
        };
        let sizes = setup.worlds.iter().map(|world| world.size).collect();
        Self { sizes, patches: setup.worlds.iter().map(patch).collect(), wormholes: setup.wormholes.clone() }
    }

    pub fn of_field(field: &dyn Field) -> Self {
        let patches =
            (0..).zip(field.sizes()).map(|(world, &size)| field.read(world, Rect::whole(size)).unwrap());
        Self { sizes: field.sizes().into(), patches: patches.collect(), wormholes: field.wormholes().clone() }
    }

    pub fn at(&self, place: Place) -> Cell {
        self.patches[place.world as usize].get(place.x, place.y)
    }

    /// Names the first difference, where `assert_eq!` would print every cell.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, context: &str) {
        assert_eq!((&self.sizes, &self.wormholes), (&expected.sizes, &expected.wormholes), "{context}");
        if let Some(place) = places(&self.sizes).find(|&place| self.at(place) != expected.at(place)) {
            panic!("{place:?} is {:?}, not {:?}: {context}", self.at(place), expected.at(place));
        }
    }
}

impl Cells for Worlds {
    type Missing = Infallible;

    fn sizes(&self) -> &[Size] {
        &self.sizes
    }

    fn wormholes(&self) -> &Wormholes {
        &self.wormholes
    }

    fn cell(&self, place: Place) -> Result<Cell, Infallible> {
        Ok(self.at(place))
    }
}
