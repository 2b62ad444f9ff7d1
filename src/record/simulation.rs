//! Pictures and films of a simulation, as `pulsefield record` draws them.

use std::ops::ControlFlow;
use std::path::Path;

use super::recording::{Recording, RecordingProgress, aim_poster};
use super::{FilmOptions, Recorded, Script};
use crate::error::Result;
use crate::field::Size;
use crate::gpu::Gpu;
use crate::memory::ensure_room;
use crate::platform::output::unfinished_note;
use crate::render::Renderer;
use crate::simulation::Simulation;

/// One picture, as a film would have it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Its columns and rows of pixels.
    pub size: Size,
    /// The red, green and blue of each pixel, in row order.
    pub pixels: Vec<[u8; 3]>,
}

impl Simulation {
    /// Draws the field as it stands. The looks `age` and `trails` replay steps for that, and come back to the same step.
    ///
    /// # Errors
    /// If the options do not suit the field, or there is no graphics adapter. A software one will do.
    pub fn render(&mut self, options: &FilmOptions) -> Result<Frame> {
        let script = self.script(0, &Recording::new(Path::new("picture.png"), options.clone())?)?;
        let (size, mut renderer, mut pixels) = (script.resolution, self.renderer()?, Vec::new());
        // The device's copy, the host's, and the frame.
        ensure_room(size.cells() * (4 + 4 + 3), format_args!("a picture of {size}"))?;
        let (shot, looked) = aim_poster(self, &mut renderer, &script, &mut |_| ControlFlow::Continue(()))?;
        looked?;
        renderer.capture(self, &shot, 0..size.height)?.read(&mut pixels)?;
        Ok(Frame {
            size,
            pixels: pixels.into_iter().map(|[red, green, blue, _]| [red, green, blue]).collect(),
        })
    }

    /// Takes steps, and records them in any format of `pulsefield record`. A `.png` is a poster of the last step. After
    /// going back, the film shows each edit as it is reached.
    ///
    /// `progress` is told how many frames are written, and may stop the work.
    ///
    /// # Errors
    /// As for [`Self::render`] and [`Self::seek`], and if the file cannot be written. A film that is cut short still plays,
    /// but it replaces no file: if `a.mp4` exists, it is named `a.unfinished.mp4`.
    pub fn record(
        &mut self,
        path: impl AsRef<Path>,
        steps: u64,
        options: &FilmOptions,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let recording = Recording::new(path.as_ref(), options.clone())?;
        let (script, mut renderer) = (self.script(steps, &recording)?, self.renderer()?);
        let Recorded { own_name, outcome, .. } =
            recording.open(script, self.inputs())?.record(self, &mut renderer, |stage| match stage {
                RecordingProgress::Frames(written, _) => progress(written),
                _ => progress(0),
            });
        let note = own_name.map(|own| format!("; {}", unfinished_note(path.as_ref(), &own)));
        outcome.map_err(|error| error.followed_by(note.unwrap_or_default()))
    }

    fn script(&self, steps: u64, recording: &Recording) -> Result<Script> {
        let script = recording.script_of_steps(steps, &self.into())?;
        script.check_history(self.options().history).map(|()| script)
    }

    fn renderer(&self) -> Result<Renderer> {
        let options = self.options();
        match self.gpu().or(options.gpu.as_ref()) {
            Some(gpu) => Ok(Renderer::new(gpu)),
            None => Gpu::open(options.adapter.as_deref()).map(|gpu| Renderer::new(&gpu)),
        }
    }
}
