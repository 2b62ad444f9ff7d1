//! The choices of how a field is drawn.

use super::Palette;

/// How a field is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Look {
    pub palette: Palette,
    /// Shows each pulser's true phase, which strobes, in place of the steady picture.
    pub blink: bool,
    /// Lines between cells, once cells are large enough.
    pub grid: bool,
    /// Each cell's state as text, once cells are large enough.
    pub letters: bool,
    /// Links as arrows, once cells are large enough, and marks that pair the ends of wormholes.
    pub links: bool,
    /// The first world shown, as the skin of a 3D torus.
    pub torus: bool,
    /// The step's number in a corner.
    pub counter: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            palette: Palette::default(),
            blink: false,
            grid: true,
            letters: true,
            links: true,
            torus: false,
            counter: false,
        }
    }
}
