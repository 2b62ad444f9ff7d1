//! The YUV4MPEG2 stream that encoders and players read.

use std::io::{self, Write};

use super::sink::{Chroma, Sink, Video};
use super::yuv::{self, Matrix};
use crate::error::Result;
use crate::platform;
use crate::platform::output::PendingFile;

/// Turns frames into a Y4M stream. Each frame is written while the next is being converted.
pub(super) struct Y4m {
    video: Video,
    matrix: Matrix,
    /// The stream's header, until it is written.
    header: String,
    /// The frame that has been converted and not yet written. It is empty if there is none.
    unwritten: Vec<u8>,
    spare: Vec<u8>,
}

impl Y4m {
    pub fn new(video: Video, matrix: Matrix) -> Self {
        let Video { size, rate, chroma, .. } = video;
        let layout = if chroma == Chroma::Full { "444" } else { "420jpeg" };
        let header = format!(
            "YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C{layout} XCOLORRANGE=LIMITED\n",
            size.width, size.height, rate.frames, rate.seconds
        );
        Self { video, matrix, header, unwritten: Vec::new(), spare: Vec::new() }
    }

    pub fn write(&mut self, pixels: &[[u8; 4]], stream: &mut impl Write) -> io::Result<()> {
        let (video, matrix, mut converted) = (self.video, self.matrix, std::mem::take(&mut self.spare));
        platform::beside(|| yuv::convert(pixels, video, matrix, &mut converted), || self.write_last(stream))?;
        self.spare = std::mem::replace(&mut self.unwritten, converted);
        Ok(())
    }

    /// Writes the frame that was given last. It must be called once more after the film's last frame.
    pub fn write_last(&mut self, stream: &mut impl Write) -> io::Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        stream.write_all((std::mem::take(&mut self.header) + "FRAME\n").as_bytes())?;
        stream.write_all(&self.unwritten)
    }
}

/// A `.y4m` file, or standard output.
pub(super) struct Y4mFile(Y4m, PendingFile);

impl Y4mFile {
    pub fn new(file: PendingFile, video: Video) -> Self {
        Self(Y4m::new(video, Matrix::BT601), file)
    }
}

impl Sink for Y4mFile {
    fn write(&mut self, pixels: &[[u8; 4]]) -> Result<()> {
        let Self(y4m, file) = self;
        // A player at the end of a pipe should not wait for the rest of a frame.
        y4m.write(pixels, file).and_then(|()| file.flush()).map_err(|cause| file.failure(cause))
    }

    fn file(&mut self) -> Option<&mut PendingFile> {
        Some(&mut self.1)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self(mut y4m, mut file) = *self;
        y4m.write_last(&mut file).map_err(|cause| file.failure(cause))?;
        file.commit()
    }
}
