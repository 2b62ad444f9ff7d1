//! Taking a film's frames from the device to a sink.
//!
//! One thread steps the field and has the device draw it, a second reads the frames back, and a third encodes them. The queues
//! between them are short, so memory does not grow with the film's length. A browser does all three in turn.

use super::sink::Sink;
use crate::error::Result;
use crate::render::Capture;

/// Makes the frames. It hands each to its first argument, which answers whether more are wanted. Its second tells whether the sink
/// has ended meanwhile.
pub(super) trait Source:
    FnOnce(&mut dyn FnMut(Capture) -> bool, &dyn Fn() -> bool) -> Result<()>
{
}
impl<F: FnOnce(&mut dyn FnMut(Capture) -> bool, &dyn Fn() -> bool) -> Result<()>> Source for F {}

/// A sink that can still be finished, the frames that it has, and whatever ended them early.
type Staged = (Box<dyn Sink>, u64, Result<()>);

/// `progress` is told how many frames are encoded.
#[cfg(not(target_family = "wasm"))]
pub(super) fn run(
    mut sink: Box<dyn Sink>,
    progress: &(dyn Fn(u64) + Sync),
    source: impl Source,
) -> Result<Staged> {
    use std::sync::mpsc;
    use std::thread::ScopedJoinHandle;

    /// Frames on the host: one being read back while another is encoded.
    const HOST_FRAMES: usize = 2;

    fn joined<T>(stage: ScopedJoinHandle<Result<T>>) -> Result<T> {
        stage.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    let (to_reader, captures) = mpsc::sync_channel::<Capture>(1);
    let ((to_encoder, frames), (back_to_reader, spare)) = (mpsc::channel(), mpsc::channel());
    (0..HOST_FRAMES).for_each(|_| drop(back_to_reader.send(Vec::new())));

    // A stage that fails closes its queues, which makes its neighbours stop with no error of their own.
    crate::platform::with_threads(|scope| {
        let reader = scope.spawn(move || {
            for (mut pixels, capture) in spare.into_iter().zip(captures) {
                capture.read(&mut pixels)?;
                drop(to_encoder.send(pixels));
            }
            Ok(())
        });
        let encoder = scope.spawn(move || {
            let mut written = 0;
            for pixels in frames {
                sink.write(&pixels)?;
                written += 1;
                progress(written);
                if sink.reader_has_left() {
                    break;
                }
                drop(back_to_reader.send(pixels));
            }
            Ok((sink, written))
        });
        let drawn = source(&mut move |capture| to_reader.send(capture).is_ok(), &|| encoder.is_finished());
        let (encoded, read) = (joined(encoder), joined(reader));
        encoded.map(|(sink, frames)| (sink, frames, read.and(drawn)))
    })
}

/// `progress` is told how many frames are encoded.
#[cfg(target_family = "wasm")]
pub(super) fn run(
    mut sink: Box<dyn Sink>,
    progress: &(dyn Fn(u64) + Sync),
    source: impl Source,
) -> Result<Staged> {
    let (mut pixels, mut written, mut read, mut encoded) = (Vec::new(), 0, Ok(()), Ok(()));
    let mut deliver = |capture: Capture| {
        read = capture.read(&mut pixels);
        if read.is_ok() {
            encoded = sink.write(&pixels);
            written += 1;
            progress(written);
        }
        read.is_ok() && encoded.is_ok()
    };
    let drawn = source(&mut deliver, &|| false);
    encoded.map(|()| (sink, written, read.and(drawn)))
}
