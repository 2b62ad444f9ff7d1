//! The colour of each state, under every rule.

use std::path::PathBuf;
use std::sync::Arc;

use super::Scheme;
use super::apart::Spacing;
use super::scheme::LETTERS;
use super::space::{Lab, Oklch, Rgb, mix};
use crate::rule::Rule;
use crate::rule::pulse::{COLOURS, State};

/// A built-in scheme, and any colours that a user's file sets over it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Palette {
    pub scheme: Scheme,
    pub file: Option<Arc<PaletteFile>>,
}

/// The colours that a user's file sets. The scheme supplies whatever it leaves out.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct PaletteFile {
    pub path: PathBuf,
    pub background: Option<Rgb>,
    /// The live states in the order of their numbers, or the pulse rule's lineages.
    pub live: Vec<Rgb>,
    /// In place of [`Scheme::age_ramp`] and [`Scheme::trail_ramp`], unless they are empty.
    pub age: Vec<Rgb>,
    pub trails: Vec<Rgb>,
}

/// How one state is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swatch {
    /// For a striped state, this is the mean of the stripes.
    pub colour: Rgb,
    /// The primed states of a rules file have these.
    pub stripes: Option<[Rgb; 2]>,
}

impl From<Scheme> for Palette {
    fn from(scheme: Scheme) -> Self {
        Self { scheme, file: None }
    }
}

impl Palette {
    /// The swatch of each of the rule's states. Those that no file has coloured are kept apart from all others.
    pub fn swatches(&self, rule: &Rule) -> Vec<Swatch> {
        let (states, numbered) = ((0..=u8::MAX).take(rule.state_count()), rule.numbered_states());
        let given: Vec<_> = states.clone().map(|state| self.given(rule, &numbered, state)).collect();
        let swatch = |(state, given): (u8, &Option<Rgb>)| match given {
            &Some(colour) => Swatch { colour, stripes: None },
            None => self.proposed(rule, state),
        };
        let mut swatches: Vec<_> = states.zip(&given).map(swatch).collect();

        let background = usize::from(rule.background());
        let live: Vec<_> =
            states_in_use(rule).into_iter().map(usize::from).filter(|&state| state != background).collect();
        let is_gradual = rule.as_pulse().is_some() || rule.has_dying_states();
        let mut spacing = Spacing::new(self.scheme, swatches[background].colour, live.len(), is_gradual);
        live.iter().filter_map(|&state| given[state]).for_each(|colour| spacing.take(colour));
        for state in live.into_iter().filter(|&state| given[state].is_none()) {
            let Swatch { colour, stripes } = swatches[state];
            let placed = spacing.place(colour);
            if placed != colour {
                let moved = |stripe| Lab::of(stripe).moved(Lab::of(colour), Lab::of(placed)).rgb();
                swatches[state] =
                    Swatch { colour: placed, stripes: stripes.map(|stripes| stripes.map(moved)) };
            }
        }
        swatches
    }

    /// One state's colour.
    #[cfg(test)]
    pub fn colour(&self, rule: &Rule, state: u8) -> Rgb {
        self.swatches(rule)[usize::from(state)].colour
    }

    /// Whether the colours that a rule's own file sets are used.
    pub fn keeps_rules_colours(&self) -> bool {
        self.scheme == Scheme::Aurora
    }

    /// The colour of the mark on a well.
    pub fn well(&self) -> Rgb {
        self.scheme.well().rgb()
    }

    /// What lies between worlds.
    pub fn backdrop(&self) -> Rgb {
        let ground = self.ground();
        let lightness =
            if ground.is_light() { ground.lightness - 0.115 } else { (ground.lightness + 0.07).max(0.22) };
        Oklch { lightness, ..ground }.rgb()
    }

    /// The colour that both ends of a wormhole are marked with.
    pub fn pair(&self, index: u32) -> Rgb {
        let lightness = if self.ground().is_light() { 0.5 } else { 0.86 };
        Oklch { lightness, ..self.scheme.accent(index.wrapping_add(2)) }.rgb()
    }

    /// The colour that the user's file or the rule's sets for a state. `numbered` are the rule's numbered states.
    fn given(&self, rule: &Rule, numbered: &[u8], state: u8) -> Option<Rgb> {
        let by_user = self.file.as_ref().and_then(|file| match State::from_number(state) {
            _ if state == rule.background() => file.background,
            State::Pulser { lit, colour } if rule.as_pulse().is_some() => {
                let own = *file.live.get(usize::from(colour))?;
                Some(if lit { own } else { self.dark_phase(Lab::of(own).tone()).rgb() })
            }
            _ if rule.as_pulse().is_some() => None,
            _ => file.live.get(numbered[1..].iter().position(|&live| live == state)?).copied(),
        });
        by_user.or_else(|| rule.colour(state).filter(|_| self.keeps_rules_colours()))
    }

    /// The scheme's swatch for a state, whatever colours the others have.
    fn proposed(&self, rule: &Rule, state: u8) -> Swatch {
        let scheme = self.scheme;
        let tone = match (rule, State::from_number(state)) {
            _ if state == rule.background() => scheme.ground(),
            (Rule::Pulse(_), State::Pulser { lit: true, colour }) => scheme.accent(colour.into()),
            (Rule::Pulse(_), State::Pulser { colour, .. }) => self.dark_phase(scheme.accent(colour.into())),
            (Rule::Pulse(_), State::Null { exposure }) => scheme.exposed(exposure),
            (Rule::RulesFile(_), _) if state >= 2 * LETTERS => {
                let [one, other] =
                    [scheme.letter(state), self.faded(scheme.letter(state), 0.4)].map(Oklch::rgb);
                return Swatch { colour: mix(one, other, 0.5), stripes: Some([one, other]) };
            }
            (Rule::RulesFile(_), _) => scheme.letter(state),
            _ if rule.has_dying_states() => scheme.dying(state, rule.state_count()),
            (Rule::Golly(_) | Rule::Wide(_), _) => scheme.accent(u32::from(state) - 1),
        };
        Swatch { colour: tone.rgb(), stripes: None }
    }

    fn ground(&self) -> Oklch {
        let given = self.file.as_ref().and_then(|file| file.background);
        given.map_or(self.scheme.ground(), |colour| Lab::of(colour).tone())
    }

    fn dark_phase(&self, lit: Oklch) -> Oklch {
        self.faded(lit, 0.66)
    }

    /// A `share` of the way to the ground. Yellows turn towards red as they fade, or they would look muddy.
    fn faded(&self, tone: Oklch, share: f32) -> Oklch {
        let yellowness = (1.0 - (tone.hue.rem_euclid(360.0) - 90.0).abs() / 45.0).max(0.0);
        tone.towards(
            Oklch::new(self.ground().lightness, tone.chroma * 0.4, tone.hue - 55.0 * yellowness),
            share,
        )
    }
}

/// The states that a field under this rule is expected to hold. The earlier ones get first pick of the colours.
pub(super) fn states_in_use(rule: &Rule) -> Vec<u8> {
    let mut states = rule.numbered_states();
    if rule.as_pulse().is_some() {
        // The lit pulsers come first, and then the dark ones.
        states.sort_by_key(|&state| std::cmp::Reverse(state / COLOURS));
    } else if let Some(rules_file) = rule.as_rules_file() {
        let named = rules_file.written_states().union(rules_file.link_states());
        let others: Vec<_> = named.iter().filter(|state| !states.contains(state)).collect();
        states.extend(others);
    }
    states
}
