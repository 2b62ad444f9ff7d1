//! The stages of making a film, which run side by side.
//!
//! One thread steps the field and has the device draw it, a second reads the frames back, and a third encodes
//! them. The queues between them are short, so memory does not grow with the film's length.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::{self, ScopedJoinHandle};

use super::director::Director;
use super::script::Script;
use super::sink::Sink;
use crate::error::{Fault, FaultKind, Result};
use crate::render::{Capture, Capturer, Scene};
use crate::run::Run;

type Pixels = Vec<[u8; 4]>;

/// Frames on the host: one being read back while another is encoded.
const HOST_FRAMES: usize = 2;

/// Runs a script into a sink. `progress` is told how many frames are encoded.
///
/// If `stop` comes true, or the run fails, the frames so far still make a whole film, and the error follows. A mistake
/// in the script that only the run brings to light makes no film, so that an earlier file is not lost to it.
pub(crate) fn record_film(
    run: &mut Run,
    capturer: &mut Capturer,
    (script, director): (&Script, &mut Director),
    mut sink: Box<dyn Sink>,
    progress: &(dyn Fn(u64) + Sync),
    stop: &dyn Fn() -> bool,
) -> Result<()> {
    let (to_reader, captures) = mpsc::sync_channel(1);
    let (to_encoder, frames) = mpsc::channel::<Pixels>();
    let (back_to_reader, spare) = mpsc::channel();
    (0..HOST_FRAMES).for_each(|_| drop(back_to_reader.send(Pixels::new())));

    // A stage that fails closes its queues, which makes its neighbours stop with no error of their own.
    thread::scope(|scope| {
        let reader = scope.spawn(move || read_back(captures, spare, to_encoder));
        let encoder = scope.spawn(move || {
            let mut written = 0;
            for pixels in frames {
                sink.write(&pixels)?;
                written += 1;
                progress(written);
                drop(back_to_reader.send(pixels));
            }
            Ok((written > 0).then_some(sink))
        });
        let drawn =
            step_and_draw(run, capturer, (script, director), to_reader, &|| stop() || encoder.is_finished());
        let (sink, read) = (joined(encoder)?, joined(reader));
        let is_mistaken = drawn.as_ref().is_err_and(|fault| fault.kind() == FaultKind::Input);
        sink.filter(|_| !is_mistaken).map_or(Ok(()), Sink::finish).and(read).and(drawn)
    })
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
            return Err(Fault::interrupted());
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
