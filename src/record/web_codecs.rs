//! MP4 and WebM, encoded by the browser.

use std::io::Write;
use std::path::Path;

use super::encoder::Container;
use super::sink::{Sink, Video, is_odd};
use crate::error::{Error, Result};
use crate::platform::output::PendingFile;
use crate::platform::video::VideoWriter;

pub(super) struct WebCodecs(Encoder, PendingFile);

/// It is freed if it is dropped.
struct Encoder(VideoWriter);

impl WebCodecs {
    pub fn start(path: &Path, container: Container, Video { size, rate, .. }: Video) -> Result<Self> {
        let refusal = |cause: &dyn std::fmt::Display| {
            Error::input(format!("cannot record {}: {cause}. A .gif needs no encoder", path.display()))
        };
        if is_odd(size) {
            return Err(refusal(&format!("a browser's encoders need even sides, not {size}")));
        }
        let container = if container == Container::Mp4 { "mp4" } else { "webm" };
        let writer = VideoWriter::start(container, [size.width, size.height], rate.time_of(1).recip());
        Ok(Self(Encoder(writer.map_err(|cause| refusal(&cause))?), PendingFile::create(path)?))
    }
}

impl Sink for WebCodecs {
    fn write(&mut self, pixels: &[[u8; 4]]) -> Result<()> {
        let Self(Encoder(writer), file) = self;
        writer.add(pixels.as_flattened()).map_err(|cause| file.failure(cause))
    }

    fn file(&mut self) -> Option<&mut PendingFile> {
        Some(&mut self.1)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self(encoder, mut file) = *self;
        encoder.0.finish().and_then(|bytes| file.write_all(&bytes)).map_err(|cause| file.failure(cause))?;
        file.commit()
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
