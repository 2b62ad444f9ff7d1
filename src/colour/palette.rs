//! The colour of each state, under every rule.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Scheme;
use super::apart::Spacing;
use super::space::{Lab, Oklch, Rgb, mix};
use crate::platform::output::Inputs;
use crate::rule::{Rule, Tint};

/// A built-in scheme, and any colours that a user's file sets over it. It is parsed from the name of either.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Palette {
    pub(crate) scheme: Scheme,
    pub(crate) file: Option<Arc<PaletteFile>>,
}

/// The colours that a user's file sets. The scheme supplies whatever it leaves out.
#[derive(Debug, Default)]
pub(crate) struct PaletteFile {
    /// It is empty if the colours came in a link.
    pub path: PathBuf,
    /// The same file, under the name that the user gave it.
    pub inputs: Inputs,
    pub background: Option<Rgb>,
    /// The live states in the order of their numbers, or the pulse rule's lineages.
    pub live: Vec<Rgb>,
    /// In place of [`Scheme::age_ramp`] and [`Scheme::trail_ramp`], unless they are empty.
    pub age: Vec<Rgb>,
    pub trails: Vec<Rgb>,
}

/// How the file was named makes no difference.
impl PartialEq for PaletteFile {
    fn eq(&self, other: &Self) -> bool {
        let Self { path, inputs: _, background, live, age, trails } = self;
        (path, background, live, age, trails)
            == (&other.path, &other.background, &other.live, &other.age, &other.trails)
    }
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

/// The scheme's name, or the path of the file.
impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(f),
            None => self.scheme.fmt(f),
        }
    }
}

impl Palette {
    /// The file that it was read from, if it was.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path).filter(|path| !path.as_os_str().is_empty())
    }

    /// Adds its file, if it has one, to those that no output may replace.
    pub fn protect(&self, inputs: &mut Inputs) {
        self.file.iter().for_each(|file| inputs.add_all(&file.inputs));
    }

    /// The swatch of each of the rule's states. Those that no file has coloured are kept apart from all others.
    pub(crate) fn swatches(&self, rule: &Rule) -> Vec<Swatch> {
        let states = (0..=u8::MAX).take(rule.state_count());
        let given: Vec<_> = states.clone().map(|state| self.given(rule, state)).collect();
        let swatch = |(state, given): (u8, &Option<Rgb>)| match given {
            &Some(colour) => Swatch { colour, stripes: None },
            None => self.proposed(rule, state),
        };
        let mut swatches: Vec<_> = states.zip(&given).map(swatch).collect();

        let background = usize::from(rule.background());
        let live: Vec<_> =
            rule.states_in_use().into_iter().map(usize::from).filter(|&state| state != background).collect();
        let is_gradual = live
            .iter()
            .any(|&state| matches!(rule.family().tint(state as u8), Tint::Dying | Tint::Brightness(_)));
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
    pub(crate) fn colour(&self, rule: &Rule, state: u8) -> Rgb {
        self.swatches(rule)[usize::from(state)].colour
    }

    /// Whether the colours that a rule's own file sets are used.
    pub(crate) fn keeps_rules_colours(&self) -> bool {
        self.scheme == Scheme::Aurora
    }

    /// The colour of the mark on a well.
    pub(crate) fn well(&self) -> Rgb {
        self.scheme.well().rgb()
    }

    /// What lies between worlds.
    pub(crate) fn backdrop(&self) -> Rgb {
        let ground = self.ground();
        let lightness =
            if ground.is_light() { ground.lightness - 0.115 } else { (ground.lightness + 0.07).max(0.22) };
        Oklch { lightness, ..ground }.rgb()
    }

    /// The colour that both ends of a wormhole are marked with.
    pub(crate) fn pair(&self, index: u32) -> Rgb {
        let lightness = if self.ground().is_light() { 0.5 } else { 0.86 };
        Oklch { lightness, ..self.scheme.accent(index.wrapping_add(2)) }.rgb()
    }

    /// The colour that the user's file or the rule's sets for a state.
    fn given(&self, rule: &Rule, state: u8) -> Option<Rgb> {
        let by_user = self.file.as_ref().and_then(|file| {
            if state == rule.background() {
                return file.background;
            }
            let own = *file.live.get(rule.family().place_in_palette(state)?)?;
            let is_dark = matches!(rule.family().tint(state), Tint::DarkAccent(_));
            Some(if is_dark { self.dark_phase(Lab::of(own).tone()).rgb() } else { own })
        });
        by_user.or_else(|| rule.family().colour(state).filter(|_| self.keeps_rules_colours()))
    }

    /// The scheme's swatch for a state, whatever colours the others have.
    fn proposed(&self, rule: &Rule, state: u8) -> Swatch {
        let scheme = self.scheme;
        let tone = match (state != rule.background()).then(|| rule.family().tint(state)) {
            None => scheme.ground(),
            Some(Tint::Accent(index)) => scheme.accent(index),
            Some(Tint::DarkAccent(index)) => self.dark_phase(scheme.accent(index)),
            Some(Tint::Brightness(share)) => scheme.brightness(share),
            Some(Tint::Dying) => scheme.dying(state, rule.state_count()),
            Some(Tint::Letter(letter)) => scheme.letter(letter),
            Some(Tint::StripedLetter(letter)) => {
                let [one, other] =
                    [scheme.letter(letter), self.faded(scheme.letter(letter), 0.4)].map(Oklch::rgb);
                return Swatch { colour: mix(one, other, 0.5), stripes: Some([one, other]) };
            }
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
