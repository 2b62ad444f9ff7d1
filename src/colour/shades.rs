//! How each kind of cell looks in one picture. A *shade* is a state's number, plus [`STATES`] for a well.

use super::space::{Lab, LinearRgb, Rgb, ink_on, mix, pack_light, to_light};
use super::{Look, Palette};
use crate::field::Encoding;
use crate::rule::Rule;

pub(crate) const STATES: u32 = 256;

/// The colours of every shade of a rule, at steps of one parity.
pub struct Shades {
    rule: Rule,
    look: Look,
    swaps_phases: bool,
    /// For each shade: its plain colour, then the two colours of the pattern that it shows when it is large.
    colours: Vec<[Rgb; 3]>,
    /// For each shade, the light of its plain colour in 65535ths.
    lights: Vec<[u16; 3]>,
}

impl Shades {
    /// The colours at this step, under this look.
    pub fn new(rule: &Rule, step: u64, look: &Look) -> Self {
        let swaps_phases = swaps_phases(rule, step, look);
        let mut colours = colours_of(rule, &look.palette, swaps_phases);
        if let Some((other, share)) = &look.fading_to {
            let others = colours_of(rule, &other.palette, swaps_phases);
            for (own, &other) in colours.as_flattened_mut().iter_mut().zip(others.as_flattened()) {
                *own = Lab::of(*own).towards(Lab::of(other), *share).rgb();
            }
        }
        let light = |&[plain, ..]: &[Rgb; 3]| to_light(plain).map(|part| (part * 65535.0).round() as u16);
        Self {
            rule: rule.clone(),
            look: look.clone(),
            swaps_phases,
            lights: colours.iter().map(light).collect(),
            colours,
        }
    }

    /// Whether [`Self::new`] would give the same.
    pub fn suit(&self, rule: &Rule, step: u64, look: &Look) -> bool {
        self.rule.same_source(rule)
            && (&self.look.palette, &self.look.fading_to) == (&look.palette, &look.fading_to)
            && self.swaps_phases == swaps_phases(rule, step, look)
    }

    /// Whether each pulser has the colour of its other phase.
    pub(crate) fn swaps_phases(&self) -> bool {
        self.swaps_phases
    }

    /// The colour of a cell that is too small to show a pattern.
    pub fn colour(&self, state: u8, well: bool) -> Rgb {
        self.colours[usize::from(shade(state, well))][0]
    }

    pub(crate) fn ground(&self) -> Rgb {
        self.colour(self.rule.background(), false)
    }

    /// What `shaders/render/close.wgsl` needs of each shade.
    pub(crate) fn styles(&self) -> Vec<[u32; 4]> {
        let style =
            |&[plain, one, other]: &[Rgb; 3]| [plain, one, other, ink_on(one)].map(to_light).map(pack_light);
        self.colours.iter().map(style).collect()
    }

    /// The text on a close cell of each state. It is empty where the colour already tells the state.
    pub(crate) fn labels(&self) -> Vec<String> {
        let is_plain = |state| state == self.rule.background() || self.rule.state_count() == 2;
        let label = |state| if is_plain(state) { String::new() } else { self.rule.state_mark(state) };
        (0..self.rule.state_count()).map(|state| label(state as u8)).collect()
    }

    /// The shade of an empty cell.
    pub(crate) fn background(&self) -> u16 {
        shade(self.rule.background(), false)
    }

    /// A shade's light, in 65535ths.
    pub(crate) fn light(&self, shade: u16) -> [u16; 3] {
        self.lights[usize::from(shade)]
    }

    /// The mean light of the states that are not background. It stands for cells that are too few to see.
    pub(crate) fn live_light(&self) -> LinearRgb {
        let live = self.rule.numbered_states().split_off(1);
        let sum =
            |part: usize| live.iter().map(|&state| f32::from(self.light(state.into())[part])).sum::<f32>();
        [0, 1, 2].map(|part| sum(part) / (65535.0 * live.len().max(1) as f32))
    }
}

/// The colours of [`Shades`] in one palette.
fn colours_of(rule: &Rule, palette: &Palette, swaps_phases: bool) -> Vec<[Rgb; 3]> {
    let swatches = palette.swatches(rule);
    let of_state = |state: u8| {
        let shown = match state {
            _ if swaps_phases => rule.in_other_phase(state),
            _ if usize::from(state) >= rule.state_count() => rule.background(),
            _ => state,
        };
        let swatch = swatches[usize::from(shown)];
        let [one, other] = swatch.stripes.unwrap_or([swatch.colour; 2]);
        [swatch.colour, one, other]
    };
    let (states, well): (Vec<_>, _) = ((0..=u8::MAX).map(of_state).collect(), palette.well());
    let wells = states.iter().map(|&[plain, ..]| [mix(plain, well, 0.5), plain, well]);
    states.iter().copied().chain(wells).collect()
}

pub(crate) fn shade(state: u8, well: bool) -> u16 {
    u16::from(state) + u16::from(well) * STATES as u16
}

/// The shades that a cell's bits in the planes stand for.
pub(crate) struct CodeShades {
    /// The code that is drawn as background. It is 0, except in a steady picture of a B0 rule.
    pub empty_code: u32,
    /// For each pattern of bits, once it has been XORed with that code. So the background comes first.
    pub shades: Vec<u16>,
}

impl CodeShades {
    pub fn new(encoding: &Encoding, background: u16) -> Self {
        let codes = 1 << encoding.state_planes();
        let empty_code =
            encoding.states.iter().position(|&state| background == shade(state, false)).unwrap_or(0);
        let shade_of = |bits: usize| {
            let state = encoding.states.get((bits ^ empty_code) % codes).unwrap_or(&encoding.states[0]);
            shade(*state, bits >= codes)
        };
        Self { empty_code: empty_code as u32, shades: (0..1 << encoding.planes()).map(shade_of).collect() }
    }
}

/// Pulsers change phase at every step. To keep the picture from strobing, odd steps show each in its other phase.
fn swaps_phases(rule: &Rule, step: u64, look: &Look) -> bool {
    !look.blink && step % 2 == 1 && rule.has_phases()
}
