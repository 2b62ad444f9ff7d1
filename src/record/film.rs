//! The stages of making a film, which run side by side.
//!
//! One thread steps the field and has the device draw it, a second reads the frames back, and a third encodes
//! them. The queues between them are short, so memory does not grow with the film's length.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::ScopedJoinHandle;

use super::director::Director;
use super::script::Script;
use super::sink::Sink;
use crate::error::{Error, Result};
use crate::platform;
use crate::platform::output::PendingFile;
use crate::render::{Capture, Renderer};
use crate::simulation::Simulation;

type Pixels = Vec<[u8; 4]>;

/// Frames on the host: one being read back while another is encoded.
const HOST_FRAMES: usize = 2;

/// What came of a recording.
#[derive(Debug)]
#[non_exhaustive]
pub struct Recorded {
    /// The frames in the file that was written, or 0 if none was.
    pub frames: u64,
    /// The name that an unfinished file was given, to keep an earlier one.
    pub own_name: Option<PathBuf>,
    /// Why it is unfinished or missing, if it is.
    pub outcome: Result<()>,
}

/// Runs a script into a sink. `progress` is told how many frames are encoded.
///
/// If `stop` comes true, or the run fails, the frames so far still make a film that plays. A reader that closes a stream
/// ends the film too, and that is no failure.
pub(crate) fn record_film(
    run: &mut Simulation,
    renderer: &mut Renderer,
    script: &Script,
    mut sink: Box<dyn Sink>,
    progress: &(dyn Fn(u64) + Sync),
    stop: &dyn Fn() -> bool,
) -> Recorded {
    let mut director = Director::default();
    let (to_reader, captures) = mpsc::sync_channel(1);
    let (to_encoder, frames) = mpsc::channel::<Pixels>();
    let (back_to_reader, spare) = mpsc::channel();
    (0..HOST_FRAMES).for_each(|_| drop(back_to_reader.send(Pixels::new())));

    // A stage that fails closes its queues, which makes its neighbours stop with no error of their own.
    let staged = platform::with_threads(|scope| {
        let reader = scope.spawn(move || read_back(captures, spare, to_encoder));
        let encoder = scope.spawn(move || {
            let mut written = 0;
            for pixels in frames {
                sink.write(&pixels)?;
                written += 1;
                progress(written);
                if reader_has_left(&mut *sink) {
                    break;
                }
                drop(back_to_reader.send(pixels));
            }
            Ok((sink, written))
        });
        let drawn = step_and_draw(run, renderer, script, &mut director, to_reader, &|| {
            stop() || encoder.is_finished()
        });
        let (encoded, read) = (joined(encoder), joined(reader));
        encoded.map(|(sink, frames)| (sink, frames, read.and(drawn)))
    });
    let finished = staged.and_then(|(mut sink, frames, outcome)| {
        let outcome = outcome.or_else(|error| {
            if error.is_interruption() && reader_has_left(&mut *sink) && !stop() {
                Ok(())
            } else {
                Err(error)
            }
        });
        let outcome = outcome.and(director.check_looks());
        if frames == 0 {
            return Ok(Recorded { frames, own_name: None, outcome });
        }
        let own_name = sink.file().filter(|_| outcome.is_err()).map_or(Ok(None), PendingFile::set_aside)?;
        sink.finish().map(|()| Recorded { frames, own_name, outcome })
    });
    finished.unwrap_or_else(|error| Recorded { frames: 0, own_name: None, outcome: Err(error) })
}

fn reader_has_left(sink: &mut dyn Sink) -> bool {
    sink.file().is_some_and(|file| file.reader_has_left())
}

fn joined<T>(stage: ScopedJoinHandle<Result<T>>) -> Result<T> {
    stage.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn step_and_draw(
    run: &mut Simulation,
    renderer: &mut Renderer,
    script: &Script,
    director: &mut Director,
    to_reader: SyncSender<Capture>,
    stop: &dyn Fn() -> bool,
) -> Result<()> {
    for frame in 0..script.frames() {
        if frame > 0 && stop() {
            return Err(Error::Interrupted);
        }
        // A film that is stopped at once still gets its first frame, unless there are steps to take before that.
        let mut go_on = |_| if stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let shot = director.take(script, frame, run, renderer, &mut go_on)?;
        let capture = renderer.capture(run, &shot, 0..script.resolution.height)?;
        if to_reader.send(capture).is_err() {
            break;
        }
    }
    Ok(())
}

fn read_back(captures: Receiver<Capture>, spare: Receiver<Pixels>, to_encoder: Sender<Pixels>) -> Result<()> {
    for (mut pixels, capture) in spare.into_iter().zip(captures) {
        capture.read(&mut pixels)?;
        drop(to_encoder.send(pixels));
    }
    Ok(())
}
