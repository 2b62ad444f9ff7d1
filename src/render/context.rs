//! What every pass of one picture works with.

use super::ages::AgesShown;
use super::commands::Commands;
use super::scene::Scene;
use crate::colour::shades::Shades;
use crate::colour::{Look, Rgb};

pub(super) struct Context<'a> {
    pub commands: &'a mut Commands,
    pub scene: &'a Scene<'a>,
    pub shades: &'a Shades,
    pub look: &'a Look,
    /// If the picture shows time, its cells are read from here.
    pub ages: Option<&'a AgesShown<'a>>,
    /// What lies between worlds.
    pub backdrop: Rgb,
    pub lift: Lift,
}

/// How pixels that hold few live cells are made bright enough to see. `shaders/render/far.wgsl` applies it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lift {
    /// What the light of the sparsest parts is multiplied by.
    pub gain: f32,
    /// The least contrast that a pixel with any live cell gets, as a share of a live cell's.
    pub floor: f32,
}

impl Lift {
    pub const NONE: Self = Self { gain: 1.0, floor: 0.0 };

    /// The gain rises as cells shrink, so that a line one cell wide stays about as bright, until the exposure is spent.
    pub fn new(look: &Look, scale: f64, is_open: bool) -> Self {
        let floor = match scale {
            // Pixels are not made from blocks of cells yet.
            _ if scale > 0.5 => 0.0,
            // Here a pixel may cover billions of cells, and a glider among them must still show.
            _ if is_open => 0.24,
            _ => (0.08 * look.exposure).min(0.24),
        };
        Self { gain: (scale.recip() as f32).clamp(1.0, look.exposure.exp2()), floor }
    }
}

/// How strongly a decoration shows at a scale: not at all up to the first scale given, and fully from the second.
pub(super) fn fade(scale: f64, [unseen, full]: [f64; 2]) -> f64 {
    ((scale - unseen) / (full - unseen)).clamp(0.0, 1.0)
}
