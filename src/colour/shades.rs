//! How each kind of cell looks in one picture. A *shade* is a state's number, plus [`STATES`] for a well.

use std::sync::Arc;

use super::space::{Rgb, ink_on, mix, packed, to_light};
use super::{Look, Palette};
use crate::field::Encoding;
use crate::rule::Rule;
use crate::rule::pulse::State;

pub(crate) const STATES: u32 = 256;

/// The colours of every shade of a rule, at steps of one parity.
pub(crate) struct Shades {
    rule: Rule,
    palette: Palette,
    swaps_phases: bool,
    /// For each shade: its plain colour, then the two colours of its pattern from close by.
    colours: Vec<[Rgb; 3]>,
}

impl Shades {
    pub fn new(rule: &Rule, step: u64, look: Look) -> Self {
        let (palette, swaps_phases) = (look.palette, swaps_phases(rule, step, look));
        let of_state = |state: u8| {
            let shown = match State::from_number(state) {
                State::Pulser { lit, colour } if swaps_phases => State::Pulser { lit: !lit, colour }.number(),
                _ if usize::from(state) >= rule.state_count() => rule.background(),
                _ => state,
            };
            let plain = palette.colour(rule, shown);
            let [one, other] = palette.stripes(rule, shown).unwrap_or([plain; 2]);
            [plain, one, other]
        };
        let states: Vec<_> = (0..=u8::MAX).map(of_state).collect();
        let well = palette.well();
        let wells = states.iter().map(|&[plain, ..]| [mix(plain, well, 0.5), plain, well]);
        Self {
            rule: rule.clone(),
            palette,
            swaps_phases,
            colours: states.iter().copied().chain(wells).collect(),
        }
    }

    /// Whether [`Self::new`] would give the same.
    pub fn suit(&self, rule: &Rule, step: u64, look: Look) -> bool {
        let same_rule = match (&self.rule, rule) {
            (Rule::Pulse(_), Rule::Pulse(_)) => true,
            (Rule::RulesFile(one), Rule::RulesFile(other)) => Arc::ptr_eq(one, other),
            (Rule::Golly(one), Rule::Golly(other)) => Arc::ptr_eq(one, other),
            _ => false,
        };
        same_rule && self.palette == look.palette && self.swaps_phases == swaps_phases(rule, step, look)
    }

    pub fn colour(&self, state: u8, well: bool) -> Rgb {
        self.colours[usize::from(state) + usize::from(well) * STATES as usize][0]
    }

    pub fn ground(&self) -> Rgb {
        self.colour(self.rule.background(), false)
    }

    /// What `shaders/render/close.wgsl` needs of each shade.
    pub fn styles(&self) -> Vec<[u32; 4]> {
        let style = |&[plain, one, other]: &[Rgb; 3]| [plain, one, other, ink_on(one)].map(packed);
        self.colours.iter().map(style).collect()
    }

    /// The text on a close cell of each state. Where colour says it all, there is none.
    pub fn labels(&self) -> Vec<String> {
        let label = |state: u8| match (&self.rule, State::from_number(state)) {
            (rule, _) if state == rule.background() || rule.state_count() == 2 => String::new(),
            (Rule::Pulse(_), State::Pulser { .. }) => String::new(),
            (Rule::RulesFile(_), _) => self.rule.state_name(state),
            _ => state.to_string(),
        };
        (0..self.rule.state_count()).map(|state| label(state as u8)).collect()
    }

    /// For each pattern of a cell's bits in the planes, its light in 65535ths.
    pub fn light_by_code(&self, encoding: &Encoding) -> Vec<[u16; 3]> {
        let light = |shade: u16| {
            to_light(self.colours[usize::from(shade)][0]).map(|part| (part * 65535.0).round() as u16)
        };
        shade_by_code(encoding).map(light).collect()
    }
}

/// For each pattern of a cell's bits in the planes, its shade.
pub(crate) fn shade_by_code(encoding: &Encoding) -> impl Iterator<Item = u16> {
    let codes = 1 << encoding.state_planes();
    (0..1usize << encoding.planes()).map(move |bits| {
        let state = encoding.states.get(bits % codes).unwrap_or(&encoding.states[0]);
        u16::from(*state) + (bits / codes) as u16 * STATES as u16
    })
}

/// The steady picture shows each pulser in the other phase at odd steps.
fn swaps_phases(rule: &Rule, step: u64, look: Look) -> bool {
    matches!(rule, Rule::Pulse(_)) && !look.blink && step % 2 == 1
}
