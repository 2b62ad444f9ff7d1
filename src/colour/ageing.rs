//! The colours of cells under the looks that show time.

use super::shades::{STATES, Shades};
use super::space::{Lab, Oklch};
use super::{Look, Rgb, Scheme, TimeLook};
use crate::rule::Rule;

/// A pulse colony has this many growth rings within the span.
const RINGS: f32 = 10.0;

/// Gives each shade a colour for each age, under a look and any that it is fading to.
pub(crate) struct Ageing {
    own: Layer,
    fading_to: Option<(Layer, f32)>,
}

impl Ageing {
    /// Shades are taken to be *steady*: a pulser has the one that it had at the last even step. `step` matters only to a
    /// look that blinks.
    pub fn new(rule: &Rule, step: u64, look: &Look) -> Self {
        let step = if look.blink { step } else { 0 };
        let layer = |of: &Look| Layer::new(rule, step, &Look { blink: false, fading_to: None, ..of.clone() });
        Self {
            own: layer(look),
            fading_to: look.fading_to.as_ref().map(|(other, share)| (layer(other), *share)),
        }
    }

    /// The colour of a cell that has had a shade for `age` steps. If it is `dead`, it lost that shade so long ago, and
    /// has been background since.
    pub fn colour(&self, shade: u16, dead: bool, age: u32) -> Lab {
        let own = self.own.colour(shade, dead, age);
        self.fading_to
            .as_ref()
            .map_or(own, |(other, share)| own.towards(other.colour(shade, dead, age), *share))
    }
}

/// The colours of one look.
struct Layer {
    time: TimeLook,
    span: u32,
    /// The plain colour of each shade.
    plain: Vec<Lab>,
    background: u16,
    /// Whether the colour is free to tell only time, since the rule has one live state.
    has_one_state: bool,
    /// If the rule has phases: for each state that has them, the one that is drawn lit.
    drawn_lit: Option<Vec<Option<u8>>>,
    ring_sweep: f32,
    ramp: Vec<Lab>,
    /// Whether the user has chosen the ramp.
    has_own_ramp: bool,
}

impl Layer {
    fn new(rule: &Rule, step: u64, look: &Look) -> Self {
        let shades = Shades::new(rule, step, look);
        let ground = Lab::of(shades.ground());
        // A rule's own file may have set a ground on which the scheme's ramps would be lost.
        let scheme = match (look.palette.scheme, ground.tone().is_light()) {
            (_, true) => Scheme::Paper,
            (Scheme::Paper, false) => Scheme::Aurora,
            (scheme, false) => scheme,
        };
        let is_age = look.time == TimeLook::Age;
        let given: &[Rgb] =
            look.palette.file.as_ref().map_or(&[], |file| if is_age { &file.age } else { &file.trails });
        let mut ramp: Vec<_> = match given {
            [] if is_age => scheme.age_ramp().map(Oklch::lab).into(),
            [] => scheme.trail_ramp().map(Oklch::lab).into(),
            given => given.iter().copied().map(Lab::of).collect(),
        };
        ramp.extend((!is_age).then_some(ground));
        let drawn_lit = |state| rule.phases(state).map(|phases| phases[usize::from(shades.swaps_phases())]);
        Self {
            time: look.time,
            span: look.own_span(),
            plain: (0..2 * STATES)
                .map(|shade| Lab::of(shades.colour(shade as u8, shade >= STATES)))
                .collect(),
            background: shades.background(),
            has_one_state: rule.states_in_use().len() == 2,
            drawn_lit: rule.has_phases().then(|| (0..=u8::MAX).map(drawn_lit).collect()),
            ring_sweep: scheme.ring_sweep(),
            ramp,
            has_own_ramp: !given.is_empty(),
        }
    }

    fn colour(&self, shade: u16, dead: bool, age: u32) -> Lab {
        let (plain, ground) = (self.plain[usize::from(shade)], self.plain[usize::from(self.background)]);
        let (age, span) = (age.min(self.span) as f32, self.span as f32);
        match (self.time, dead) {
            _ if shade == self.background => ground,
            (TimeLook::Plain | TimeLook::Age, true) => ground,
            (TimeLook::Plain, false) => plain,
            (TimeLook::Age, false) if let Some(drawn_lit) = &self.drawn_lit => {
                drawn_lit[usize::from(shade as u8)].map_or(plain, |lit| self.ring(shade, lit, age / span))
            }
            (TimeLook::Age, false) => {
                // Most changes are soon undone, so the first steps get most of the ramp.
                let share = age.ln_1p() / span.ln_1p();
                let aged = along(&self.ramp, share);
                if self.has_one_state {
                    return aged;
                }
                // With several states, a young cell shows which it is in. An old one takes the ramp's hue, but keeps
                // most of its lightness, so that what stands still does not merge into one colour.
                let strength = (2.5 * share).min(0.72);
                let lightness = plain.towards(aged, 0.3 * strength).tone().lightness;
                Oklch { lightness, ..plain.towards(aged, strength).tone() }.lab()
            }
            (TimeLook::Trails, false) if self.has_one_state => self.ramp[0],
            (TimeLook::Trails, false) => plain,
            (TimeLook::Trails, true) => {
                let share = (age / span).powf(0.6);
                let trail = along(&self.ramp[1..], share);
                if self.has_one_state {
                    return trail;
                }
                // The trail begins in the state's own hue, and never stands out more than the state did.
                let tinted =
                    ground.towards(plain, 0.66 * (1.0 - share)).towards(trail, (0.25 + share).min(1.0));
                let most = plain.distance(ground).max(0.3) * (1.0 - share * share);
                ground.towards(tinted, (most / tinted.distance(ground).max(1e-6)).min(1.0))
            }
        }
    }

    /// A cell whose age is this `share` of the span, and which is drawn lit in the state `lit`. Its phase hardly shows, so
    /// that the rings do.
    fn ring(&self, shade: u16, lit: u8, share: f32) -> Lab {
        let (is_lit, is_well) = (shade as u8 == lit, u32::from(shade) >= STATES);
        let lineage = self.plain[usize::from(super::shades::shade(lit, is_well))].tone();
        let turned = Oklch::new(
            lineage.lightness,
            lineage.chroma * (1.0 + 0.5 * share),
            lineage.hue + self.ring_sweep * share,
        )
        .lab();
        let colour = if self.has_own_ramp { turned.towards(along(&self.ramp, share), 0.8) } else { turned };
        let trough = 0.5 - 0.5 * (share * RINGS * std::f32::consts::TAU).cos();
        let dimming = 0.5 * trough + 0.24 * share + if is_lit { 0.0 } else { 0.1 };
        colour.towards(self.plain[usize::from(self.background)], dimming)
    }
}

/// A `share` of the way along a ramp of one colour or more.
fn along(ramp: &[Lab], share: f32) -> Lab {
    let place = share * (ramp.len() - 1) as f32;
    ramp[place as usize].towards(ramp[(place as usize + 1).min(ramp.len() - 1)], place.fract())
}
