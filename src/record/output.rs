//! The kinds of output, told apart by name.

use std::path::{Path, PathBuf};

use super::encoder::Container;
use super::gif::Gif;
use super::numbered::Numbered;
use super::rate::Rate;
use super::sink::{Chroma, Compression, Sink, Video, is_odd};
use super::y4m::Y4mFile;
use crate::error::{Error, Result, Setting, message};
use crate::field::Size;
use crate::memory::ensure_room;
use crate::platform::fs;
use crate::platform::output::{Inputs, PendingFile};
use crate::platform::paths::extension;

/// The longest side of a film's frame, which is the most that H.264's encoder takes.
const MAX_FILM_SIDE: u32 = 16_384;
/// The longest side of a poster.
const MAX_POSTER_SIDE: u32 = 65_536;
/// About how many bytes the stages of a film hold for each pixel of a frame.
const FILM_BYTES_PER_PIXEL: u64 = 32;

/// What an output's name asks for.
#[derive(Debug)]
pub(crate) enum Output {
    Poster(PathBuf),
    Encoded(PathBuf, Container),
    Gif(PathBuf),
    Numbered(Numbered),
    Y4m(PathBuf),
    /// Y4M on standard output.
    Piped,
}

impl Output {
    pub fn named(path: &Path) -> Result<Self> {
        let owned = path.to_owned();
        Ok(match extension(path).as_str() {
            _ if path == Path::new("-") => Self::Piped,
            "mp4" => Self::Encoded(owned, Container::Mp4),
            "webm" => Self::Encoded(owned, Container::WebM),
            "gif" => Self::Gif(owned),
            "y4m" => Self::Y4m(owned),
            "png" => Numbered::parse(path).map_or(Self::Poster(owned), Self::Numbered),
            _ => {
                return Err(Error::input(format!(
                    "cannot write {}: give .mp4, .webm, .gif, .y4m, .png for a poster, a name such as \
                     frames/%05d.png for numbered frames, or - for Y4M on standard output",
                    path.display()
                )));
            }
        })
    }

    /// Checks a picture's size against the limit for this kind of output.
    pub fn check_size(&self, size: Size) -> Result<()> {
        let (kind, limit) =
            if let Self::Poster(_) = self { ("poster", MAX_POSTER_SIDE) } else { ("film", MAX_FILM_SIDE) };
        if size.width.max(size.height) > limit {
            return Err(Error::input(format!(
                "a {kind} of {size} is past the limit of {limit} pixels on a side"
            )));
        }
        // ffmpeg adds 128 to each side, allows 8 bytes for a pixel, and counts the bytes in 31 bits.
        if matches!(self, Self::Encoded(..))
            && u64::from(size.width + 128) * u64::from(size.height + 128) >= 1 << 28
        {
            return Err(Error::input(format!(
                "a film of {size} has more pixels than ffmpeg takes: the largest square is 16254x16254. \
                 Numbered frames such as frames/%05d.png can be this large"
            )));
        }
        Ok(())
    }

    /// Checks that this kind of output can play at a rate.
    pub fn check_rate(&self, rate: Rate) -> Result<()> {
        if let Self::Gif(_) = self { Gif::check_rate(rate) } else { Ok(()) }
    }

    /// Refuses the settings that this kind of output would not apply.
    pub fn check_settings(&self, compression: &Compression, chroma: Option<Chroma>) -> Result<()> {
        let cause = match self {
            Self::Encoded(..) => return Ok(()),
            _ if compression.encoder.is_some() => {
                message![
                    Setting::named("encoder"),
                    " names one of ffmpeg's, so it goes only with .mp4 and .webm"
                ]
            }
            _ if compression.crf.is_some() => {
                message![
                    Setting::named("crf"),
                    " is for ffmpeg's encoders, so it goes only with .mp4 and .webm"
                ]
            }
            Self::Poster(_) | Self::Gif(_) | Self::Numbered(_) if chroma == Some(Chroma::Half) => message![
                "a PNG or a GIF keeps each pixel's colour, so ",
                Setting::with_value("chroma", 420),
                " goes only with .mp4, .webm and Y4M"
            ],
            _ => return Ok(()),
        };
        Err(Error::input(cause))
    }

    /// How finely it keeps colour unless it is asked otherwise.
    pub fn usual_chroma(&self, size: Size) -> Chroma {
        if let Self::Encoded(..) = self { Chroma::usual(size) } else { Chroma::Full }
    }

    /// Starts a film. Whatever would keep it from being written is found out now, as bad input.
    ///
    /// # Panics
    /// If the output is a poster.
    #[cfg_attr(target_family = "wasm", expect(unused_variables, reason = "`compression` is for ffmpeg"))]
    pub fn open(self, video: Video, compression: &Compression, inputs: &Inputs) -> Result<Box<dyn Sink>> {
        let size = video.size;
        ensure_room(size.cells() * FILM_BYTES_PER_PIXEL, format_args!("a film of {size}"))?;
        if video.chroma == Chroma::Half && is_odd(size) {
            return Err(Error::input(message![
                Setting::with_value("chroma", 420),
                format!(" keeps one colour for each two by two pixels, so it needs even sides, not {size}")
            ]));
        }
        match &self {
            Self::Encoded(path, _) | Self::Gif(path) | Self::Y4m(path) => _ = inputs.check(path)?,
            Self::Piped => _ = inputs.check(Path::new("-"))?,
            Self::Poster(_) | Self::Numbered(_) => {}
        }
        Ok(match self {
            Self::Poster(_) => unreachable!("a poster is no film"),
            #[cfg(target_family = "wasm")]
            Self::Encoded(path, container) => {
                Box::new(super::web_codecs::WebCodecs::start(&path, container, video)?)
            }
            #[cfg(not(target_family = "wasm"))]
            Self::Encoded(path, container) => Box::new(super::ffmpeg::Ffmpeg::start(
                PendingFile::for_child_process(&path)?,
                container,
                video,
                compression,
            )?),
            Self::Gif(path) => Box::new(Gif::start(&path, video)?),
            Self::Numbered(names) => Box::new(names.start(size)?),
            Self::Y4m(path) => Box::new(Y4mFile::new(PendingFile::create(&path)?, video)),
            Self::Piped if fs::prints_to_terminal() => {
                return Err(Error::input("the output - is raw video: pipe it to a player or an encoder"));
            }
            Self::Piped => Box::new(Y4mFile::new(PendingFile::create(Path::new("-"))?, video)),
        })
    }
}
