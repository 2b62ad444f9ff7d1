//! The stages of making a film, which run side by side.
//!
//! One thread steps the field and has the device draw it, a second reads the frames back, and a third encodes
//! them. The queues between them are short, so memory does not grow with the film's length.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::{self, ScopedJoinHandle};

use super::director::Director;
use super::script::Script;
use super::sink::Sink;
use crate::error::{Error, Result};
use crate::format::output::PendingFile;
use crate::render::{Capture, Capturer, Scene};
use crate::run::Run;

type Pixels = Vec<[u8; 4]>;

/// Frames on the host: one being read back while another is encoded.
const HOST_FRAMES: usize = 2;

/// What came of a recording.
pub(crate) struct Recorded {
    /// The frames in the film that was written, or 0 if none was.
    pub frames: u64,
    /// The name that an unfinished film was given, to keep an earlier file.
    pub own_name: Option<PathBuf>,
    /// Why the film is unfinished or missing, if it is.
    pub outcome: Result<()>,
}

/// Runs a script into a sink. `progress` is told how many frames are encoded.
///
/// If `stop` comes true, or the run fails, the frames so far still make a film that plays. A reader that closes a stream
/// ends the film too, and that is no failure.
pub(crate) fn record_film(
    run: &mut Run,
    capturer: &mut Capturer,
    (script, director): (&Script, &mut Director),
    mut sink: Box<dyn Sink>,
    progress: &(dyn Fn(u64) + Sync),
    stop: &dyn Fn() -> bool,
) -> Recorded {
    let (to_reader, captures) = mpsc::sync_channel(1);
    let (to_encoder, frames) = mpsc::channel::<Pixels>();
    let (back_to_reader, spare) = mpsc::channel();
    (0..HOST_FRAMES).for_each(|_| drop(back_to_reader.send(Pixels::new())));

    // A stage that fails closes its queues, which makes its neighbours stop with no error of their own.
    let staged = thread::scope(|scope| {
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
        let drawn =
            step_and_draw(run, capturer, (script, director), to_reader, &|| stop() || encoder.is_finished());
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
    run: &mut Run,
    capturer: &mut Capturer,
    (script, director): (&Script, &mut Director),
    to_reader: SyncSender<Capture>,
    stop: &dyn Fn() -> bool,
) -> Result<()> {
    for frame in 0..script.frames() {
        if frame > 0 && stop() {
            return Err(Error::Interrupted);
        }
        // A film that is stopped at once still gets its first frame, unless there are steps to take before that.
        let mut go_on = |_| if stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let shot = director.take(script, frame, run, &mut capturer.renderer, &mut go_on)?;
        let capture = capturer.capture(&Scene::of(run), &shot, 0..script.resolution.height)?;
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
