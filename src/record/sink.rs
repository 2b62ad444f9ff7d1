//! What every kind of film is given: its settings, and then its frames.

use super::rate::Rate;
use super::script::Script;
use crate::error::Result;
use crate::field::{Size, Topology};
use crate::render::Camera;

/// Where a film's frames go.
pub(crate) trait Sink: Send {
    /// Takes a frame of opaque RGBA pixels.
    fn write(&mut self, pixels: &[[u8; 4]]) -> Result<()>;

    /// Completes the output. A sink that is dropped instead leaves any earlier file as it was.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// How finely a video keeps colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Chroma {
    /// For each two by two pixels, which every player takes
    #[value(name = "420")]
    Half,
    /// For each pixel
    #[value(name = "444")]
    Full,
}

impl Chroma {
    /// Half, unless the size rules it out, or cells are so small that it would mix the colours of neighbours.
    pub fn suited_to(script: &Script, sizes: &[Size], topology: Topology) -> Result<Self> {
        let arrangement = script.arrangement(sizes, topology)?;
        let whole = Camera::fitted(script.resolution, &arrangement, None);
        let camera = |frame| script.shot(frame, arrangement.clone(), whole).camera;
        let (first, last) = (camera(0), camera(script.frames() - 1));
        // A camera that is fitted to a pattern may come to any scale.
        if topology.is_open() && script.view.is_none() {
            return Ok(Self::Full);
        }
        let small_cells = first.scale.max(last.scale) > 0.5 && first.scale.min(last.scale) < 8.0;
        let in_whole_blocks = first == last
            && first.to_pixel([0.0; 2]).into_iter().chain([first.scale]).all(|at| at % 2.0 == 0.0);
        let mixes_cells = small_cells && !in_whole_blocks && !script.look.torus;
        Ok(if mixes_cells || is_odd(script.resolution) { Self::Full } else { Self::Half })
    }
}

/// What a sink must know of a film.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Video {
    pub size: Size,
    pub rate: Rate,
    pub chroma: Chroma,
    /// The encoder's constant rate factor, in place of the default.
    pub crf: Option<u8>,
}

pub(super) fn is_odd(size: Size) -> bool {
    (size.width | size.height) % 2 == 1
}
