//! Animated GIFs that loop. A frame of up to 256 colours is exact.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use gif::{Encoder, Frame, Repeat};
use rustc_hash::FxHashMap;

use super::rate::Rate;
use super::sink::{Sink, Video};
use crate::error::{Error, Result};
use crate::platform::output::{self, PendingFile};

/// Browsers slow down frames that are shorter than this, in seconds.
const SHORTEST_FRAME: f64 = 0.02;

pub(super) struct Gif {
    encoder: Encoder<PendingFile>,
    path: PathBuf,
    video: Video,
    written: u64,
}

impl Gif {
    pub fn check_rate(rate: Rate) -> Result<()> {
        if rate.time_of(1) < SHORTEST_FRAME {
            return Err(Error::input("a GIF plays at 50 frames a second at most: lower the rate"));
        }
        Ok(())
    }

    pub fn start(path: &Path, video: Video) -> Result<Self> {
        Self::check_rate(video.rate)?;
        let failed = |cause| output::failure(path, cause);
        let (width, height) = (video.size.width as u16, video.size.height as u16);
        let mut encoder = Encoder::new(PendingFile::create(path)?, width, height, &[]).map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        Ok(Self { encoder, path: path.to_owned(), video, written: 0 })
    }
}

impl Sink for Gif {
    fn write(&mut self, pixels: &[[u8; 4]]) -> Result<()> {
        let (palette, indices) = indexed(pixels);
        // Delays are whole hundredths of a second. Rounding the times, not the delays, keeps the rate true.
        let hundredths = |frame| (self.video.rate.time_of(frame) * 100.0).round();
        let frame = Frame {
            width: self.video.size.width as u16,
            height: self.video.size.height as u16,
            delay: (hundredths(self.written + 1) - hundredths(self.written)) as u16,
            palette,
            buffer: Cow::Owned(indices),
            ..Frame::default()
        };
        self.written += 1;
        self.encoder.write_frame(&frame).map_err(|cause| output::failure(&self.path, cause))
    }

    fn file(&mut self) -> Option<&mut PendingFile> {
        Some(self.encoder.get_mut())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.encoder.into_inner().map_err(|cause| output::failure(&self.path, cause))?.commit()
    }
}

/// A palette, and each pixel's place in it. The quantiser is slow, so it is given each colour once, and a
/// sample of the pixels to tell it which matter most.
fn indexed(pixels: &[[u8; 4]]) -> (Option<Vec<u8>>, Vec<u8>) {
    const SAMPLES: usize = 1 << 15;
    const ROW: usize = 1 << 12;
    let runs = || pixels.chunk_by(|one, next| one == next);
    let mut places = FxHashMap::default();
    let mut colours = Vec::new();
    for run in runs() {
        places.entry(u32::from_ne_bytes(run[0])).or_insert_with(|| {
            colours.push(run[0]);
            colours.len() - 1
        });
    }
    // The stride is odd, so that the sample does not pick the same colour out of every stripe.
    colours.extend(pixels.iter().step_by((pixels.len() / SAMPLES) | 1));
    colours.resize(colours.len().next_multiple_of(ROW), pixels[0]);
    let quantised =
        Frame::from_rgba_speed(ROW as u16, (colours.len() / ROW) as u16, colours.as_flattened_mut(), 1);

    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs() {
        indices.resize(indices.len() + run.len(), quantised.buffer[places[&u32::from_ne_bytes(run[0])]]);
    }
    (quantised.palette, indices)
}
