//! The choices of how a field is drawn.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::space::Lab;
use super::{Palette, Rgb};

/// How time shows in a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TimeLook {
    /// Each cell has the colour of its state.
    #[default]
    Plain,
    /// A cell's colour tells how long it has held its state.
    Age,
    /// Cells that have died fade.
    Trails,
}

impl TimeLook {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Age, Self::Trails];

    /// Its name as users type it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Age => "age",
            Self::Trails => "trails",
        }
    }
}

/// How a field is drawn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    pub palette: Palette,
    pub time: TimeLook,
    /// The steps over which cells age or trails fade, in place of the default.
    pub span: Option<u32>,
    /// How strongly live cells light their surroundings.
    pub glow: f32,
    /// How many times the light of a sparse field may be doubled when cells are smaller than pixels.
    pub exposure: f32,
    /// Shows each pulser's true phase and a B0 rule's true cells, which strobe, in place of the steady picture.
    pub blink: bool,
    /// Lines between cells, once cells are large enough.
    pub grid: bool,
    /// Each cell's state as text, once cells are large enough.
    pub letters: bool,
    /// The icons in a rule's file, once cells are large enough.
    pub icons: bool,
    /// Links as arrows, once cells are large enough, and marks that pair the ends of wormholes.
    pub links: bool,
    /// Square cells, even under a hexagonal rule.
    pub squares: bool,
    /// A lone torus fills the picture with copies of itself.
    pub tile: bool,
    /// The first world shown, as the skin of a 3D torus.
    pub torus: bool,
    /// The step's number in a corner.
    pub counter: bool,
    /// Another look, and the share of the way that the colours have gone towards it.
    pub fading_to: Option<(Arc<Self>, f32)>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            palette: Palette::default(),
            time: TimeLook::Plain,
            span: None,
            glow: 0.0,
            exposure: 3.0,
            blink: false,
            grid: true,
            letters: true,
            icons: true,
            links: true,
            squares: false,
            tile: false,
            torus: false,
            counter: false,
            fading_to: None,
        }
    }
}

impl Look {
    pub const SPANS: RangeInclusive<u32> = 1..=100_000;
    pub const GLOWS: RangeInclusive<f32> = 0.0..=1.0;
    pub const EXPOSURES: RangeInclusive<f32> = 0.0..=10.0;

    /// What a film has unless it asks for more.
    pub fn for_films() -> Self {
        Self { grid: false, letters: false, ..Self::default() }
    }

    /// The steps over which cells age or trails fade. It is 0 for the plain look.
    pub fn own_span(&self) -> u32 {
        match self.time {
            TimeLook::Plain => 0,
            TimeLook::Age => self.span.unwrap_or(500),
            TimeLook::Trails => self.span.unwrap_or(60),
        }
    }

    /// How many steps of the past show in the picture, under this look or the one that it is fading to.
    pub fn steps_shown(&self) -> u32 {
        self.own_span().max(self.fading_to.as_ref().map_or(0, |(other, _)| other.own_span()))
    }

    /// What lies between worlds.
    pub fn backdrop(&self) -> Rgb {
        self.faded(|look| Lab::of(look.palette.backdrop())).rgb()
    }

    /// A colour that each look has, as far as it has faded from this look's to the other's.
    pub(super) fn faded(&self, colour: impl Fn(&Self) -> Lab) -> Lab {
        let own = colour(self);
        self.fading_to.as_ref().map_or(own, |(other, share)| own.towards(colour(other), *share))
    }

    /// A `share` of the way to another look. What is either on or off stays as it is in this one.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        let same_colours =
            (&self.palette, self.time, self.own_span()) == (&other.palette, other.time, other.own_span());
        Self {
            glow: between(self.glow, other.glow),
            exposure: between(self.exposure, other.exposure),
            fading_to: (!same_colours && share > 0.0).then(|| (Arc::new(other.clone()), share)),
            ..self.clone()
        }
    }
}
