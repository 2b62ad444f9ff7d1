//! Pictures and films of a simulation, as `pulsefield record` draws them.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Result, Simulation};
use crate::engine::Progress;
use crate::error::{self, Error};
use crate::field::Size;
use crate::format::output::{self, PendingFile};
use crate::gpu::Gpu;
use crate::memory::ensure_room;
use crate::record::{Director, FilmOptions, InitialState, Output, Recorded, Script, aim_poster, record_film};
use crate::render::{Capturer, Scene, Shot};
use crate::run::Run;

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
        let script = self.script(0, options, &Output::Poster(PathBuf::new()))?;
        let size = script.resolution;
        // The device's copy, the host's, and the frame.
        ensure_room(size.cells() * (4 + 4 + 3), format_args!("a picture of {size}"))?;
        let (run, capturer) = self.with_capturer()?;
        let (shot, mut pixels) =
            (last_shot(run, capturer, &script, &mut |_| ControlFlow::Continue(()))?, Vec::new());
        capturer.capture(&Scene::of(run), &shot, 0..size.height)?.read(&mut pixels)?;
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
        let output = Output::named(path.as_ref())?;
        let script = self.script(steps, options, &output)?;
        let (run, capturer) = self.with_capturer()?;
        if let Output::Poster(path) = &output {
            output::check(path)?;
            let file = PendingFile::create(path)?;
            let shot = last_shot(run, capturer, &script, &mut |_| progress(0))?;
            let go_on = |_| if progress(0).is_break() { Err(Error::Interrupted) } else { Ok(()) };
            return Ok(capturer.stream_png(&Scene::of(run), &shot, file, go_on)?);
        }
        let video = options.video(&script, &output);
        let sink = output.open(video, &options.compression())?;
        let (written, progress, is_stopped) = (AtomicU64::new(0), RefCell::new(progress), Cell::new(false));
        let stop = || {
            is_stopped.update(|stopped| {
                stopped || progress.borrow_mut()(written.load(Ordering::Relaxed)).is_break()
            });
            is_stopped.get()
        };
        let count = |frames| written.store(frames, Ordering::Relaxed);
        let Recorded { own_name, outcome, .. } =
            record_film(run, capturer, (&script, &mut Director::default()), sink, &count, &stop);
        let note = own_name.map(|own| format!("; {}", output::unfinished_note(path.as_ref(), &own)));
        Ok(outcome.map_err(|error| error.followed_by(note.unwrap_or_default()))?)
    }

    fn script(&self, steps: u64, options: &FilmOptions, output: &Output) -> error::Result<Script> {
        options.check(output)?;
        let first = options.first_keyframe(self.step(), options.look()?);
        let script = options.script(steps, &InitialState::of_run(&self.run), (first, None), output)?;
        script.check_history(self.options.history).map(|()| script)
    }

    fn with_capturer(&mut self) -> error::Result<(&mut Run, &mut Capturer)> {
        let gpu = self.options.gpu.get_or_open(|| Gpu::open(self.options.adapter.as_deref()))?;
        let capturer = self.capturer.get_or_insert_with(|| Box::new(Capturer::new(gpu)));
        // The field may have been edited since the last picture.
        capturer.renderer.forget_ages();
        Ok((&mut self.run, capturer))
    }
}

/// Takes a run to the end of a script, and aims the camera.
fn last_shot(
    run: &mut Run,
    capturer: &mut Capturer,
    script: &Script,
    progress: Progress,
) -> error::Result<Shot> {
    let last = &script.keyframes[script.keyframes.len() - 1];
    capturer.renderer.seek(run, last.step, &last.look, progress)?;
    let (shot, looked) = aim_poster(run, &mut capturer.renderer, script, progress)?;
    looked.map(|()| shot)
}
