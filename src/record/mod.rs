//! Films and posters of a run, with no display.
//!
//! A [`Script`] says which steps are drawn and how, and a [`Director`] turns that into shots. A film's frames pass
//! through the stages of `film` into a [`Sink`], of which there is one for each kind of [`Output`].

mod director;
mod encoder;
mod ffmpeg;
mod film;
mod gif;
mod look_options;
mod numbered;
mod options;
mod output;
mod poster;
mod quality;
mod rate;
mod script;
mod sink;
mod values;
mod y4m;
mod yuv;

pub(crate) use director::Director;
pub(crate) use film::{Recorded, record_film};
pub(crate) use look_options::LookOptions;
pub use options::FilmOptions;
pub(crate) use output::Output;
pub(crate) use poster::aim_poster;
pub(crate) use rate::Rate;
pub(crate) use script::{Cadence, Ease, Every, Framing, InitialState, Keyframe, Script, ScriptFile};
pub(crate) use sink::{Chroma, Compression, Sink, Video};
