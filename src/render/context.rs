//! What every pass of one picture works with.

use super::scene::Scene;
use super::toolkit::Toolkit;
use crate::colour::Look;
use crate::colour::shades::Shades;

pub(super) struct Context<'a> {
    pub kit: &'a mut Toolkit,
    pub scene: &'a Scene<'a>,
    pub shades: &'a Shades,
    pub look: Look,
}

/// How strongly a decoration shows at a scale: not at all up to the first scale given, and fully from the second.
pub(super) fn fade(scale: f64, [unseen, full]: [f64; 2]) -> f64 {
    ((scale - unseen) / (full - unseen)).clamp(0.0, 1.0)
}
