//! What every kind of film is given: its settings, and then its frames.

use super::rate::Rate;
use crate::error::Result;
use crate::field::Size;
use crate::platform::output::PendingFile;
use crate::settings::typed::choice_of_names;

/// Where a film's frames go.
pub(crate) trait Sink: Send {
    /// Takes a frame of opaque RGBA pixels.
    fn write(&mut self, pixels: &[[u8; 4]]) -> Result<()>;

    /// The file that holds the film, if one file does.
    fn file(&mut self) -> Option<&mut PendingFile>;

    /// Whether the film goes to a pipe whose reader has closed it.
    fn reader_has_left(&mut self) -> bool {
        self.file().is_some_and(|file| file.reader_has_left())
    }

    /// Completes the output. A sink that is dropped instead leaves any earlier file as it was.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// How finely a video keeps colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Chroma {
    /// For each two by two pixels, which every player takes
    #[strum(serialize = "420")]
    #[cfg_attr(feature = "cli", value(name = "420"))]
    Half,
    /// For each pixel
    #[strum(serialize = "444")]
    #[cfg_attr(feature = "cli", value(name = "444"))]
    Full,
}

choice_of_names!(Chroma);

impl Chroma {
    /// Half, which every player takes, unless the size rules it out.
    pub(crate) fn usual(size: Size) -> Self {
        if is_odd(size) { Self::Full } else { Self::Half }
    }
}

/// What a sink must know of a film.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Video {
    pub size: Size,
    pub rate: Rate,
    pub chroma: Chroma,
}

/// What a user may choose about how ffmpeg encodes. Each is in place of a default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Compression {
    /// One of the names that `ffmpeg -encoders` lists.
    pub encoder: Option<String>,
    /// The constant rate factor, or the nearest thing that the encoder has.
    pub crf: Option<u8>,
}

pub(super) fn is_odd(size: Size) -> bool {
    (size.width | size.height) % 2 == 1
}
