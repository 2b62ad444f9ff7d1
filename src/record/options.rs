//! The options of a film or a poster, and the script that they stand for. The flags of `record` and the library's callers
//! fill in the same ones.

use std::fmt::Display;

use super::look_options::LookOptions;
use super::output::Output;
use super::rate::Rate;
use super::script::{Cadence, Every, Framing, InitialState, Keyframe, Script, ScriptFile};
use super::sink::{Chroma, Compression, Video};
use super::values::{choice, degrees, frames, parsed, resolution, within};
use crate::colour::Look;
use crate::error::{Error, Result, Setting, message, quoted};
use crate::field::Size;
use crate::format::MAX_STEP;
use crate::format::load::CloseUp;

/// How a film or a picture is drawn. By default it shows all of the first world at 1920x1080, with one step in each frame.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct FilmOptions {
    /// Pixels: WxH, or N for a square [default: the script's, or 1920x1080]
    #[cfg_attr(feature = "cli", arg(long, value_name = "WxH", value_parser = resolution))]
    pub(crate) resolution: Option<Size>,

    /// Steps from one frame to the next. A fraction such as 0.25 or 1/3 holds each step for several frames
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value = "1", help_heading = "Film"))]
    every: Every,
    /// Speed up, so that the number of steps taken doubles in every N frames
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "Film"))]
    #[cfg_attr(feature = "cli", arg(value_parser = frames))]
    double_every: Option<u64>,
    /// Frames per second [default: the script's, or 30]
    #[cfg_attr(feature = "cli", arg(long, value_name = "F", help_heading = "Film"))]
    pub(crate) fps: Option<Rate>,
    /// How finely a video keeps colour [default: 420 for .mp4 and .webm of even sizes]
    #[cfg_attr(feature = "cli", arg(long, value_enum, help_heading = "Film"))]
    pub(crate) chroma: Option<Chroma>,
    /// The encoder's rate factor: higher is smaller and rougher [default: 10 for .mp4, 14 for .webm]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "Film"))]
    pub(crate) crf: Option<u8>,
    /// One of ffmpeg's encoders, such as h264_nvenc or libx265 [default: libx264 for .mp4, libvpx-vp9 for .webm]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "Film"))]
    pub(crate) encoder: Option<String>,

    /// The cells to show: left, top, width and height; or `whole`; or `follow`, for the live cells
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Camera")
    )]
    view: Option<Framing>,
    /// Pan and zoom smoothly, to end on these cells
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Camera")
    )]
    to_view: Option<Framing>,
    /// Show all worlds side by side
    #[cfg_attr(feature = "cli", arg(long, conflicts_with_all = ["world", "torus"], help_heading = "Camera"))]
    pub(crate) all_worlds: bool,
    /// Show the world as the skin of a 3D torus
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Camera"))]
    pub(crate) torus: bool,
    /// The torus's tilt: 0 is edge on, 90 looks through the hole [default: 43]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DEGREES", value_parser = degrees, requires = "torus", allow_negative_numbers = true))]
    #[cfg_attr(feature = "cli", arg(help_heading = "Camera"))]
    tilt: Option<f64>,
    /// How far the torus turns in each second of film [default: 12, or 0 with a script]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DEGREES", value_parser = degrees, requires = "torus", allow_negative_numbers = true))]
    #[cfg_attr(feature = "cli", arg(help_heading = "Camera"))]
    turn: Option<f64>,

    #[cfg_attr(feature = "cli", command(flatten))]
    look: LookOptions,
    /// Show pulsers' true phases, and a B0 rule's true cells. The film then strobes, which can harm people with photosensitive epilepsy
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    blink: bool,
    /// Show the step's number in a corner
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    counter: bool,
    /// Draw lines between cells that are large enough
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    grid: bool,
    /// Write the state on cells that are large enough
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    letters: bool,
    /// Leave out links' arrows and wormholes' marks
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    no_links: bool,

    /// The command line has this among the options of its simulation.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) world: Option<u32>,
}

impl FilmOptions {
    /// Sets an option of `pulsefield record` to a value, as it would be typed. A name has `_` for `-`. A switch takes `true`
    /// or `false`, and `links` and `icons` stand for the two that begin with `no`.
    ///
    /// ```
    /// let options = pulsefield::FilmOptions::default().set("look", "trails")?.set("glow", 0.5)?.set("counter", true)?;
    /// assert!(options.set("glow", 2).is_err());
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such option, or it takes no such value.
    pub fn set(mut self, name: &str, value: impl Display) -> Result<Self, Error> {
        let text = value.to_string();
        self.set_typed(name, &text).map(|()| self).map_err(|cause| {
            let message = format!("cannot set {} to {}: {cause}", quoted(name), quoted(&text));
            Error::input(message).in_setting(name)
        })
    }

    fn set_typed(&mut self, name: &str, text: &str) -> Result<(), String> {
        match name {
            "resolution" => self.resolution = Some(resolution(text)?),
            "every" => self.every = parsed(text)?,
            "double_every" => self.double_every = Some(frames(text)?),
            "fps" => self.fps = Some(parsed(text)?),
            "chroma" => self.chroma = Some(choice(text, [("420", Chroma::Half), ("444", Chroma::Full)])?),
            "crf" => self.crf = Some(within(0..=u8::MAX)(text)?),
            "encoder" => self.encoder = Some(text.into()),
            "view" => self.view = Some(parsed(text)?),
            "to_view" => self.to_view = Some(parsed(text)?),
            "world" => self.world = Some(within(0..=u32::MAX)(text)?),
            "all_worlds" => self.all_worlds = parsed(text)?,
            "torus" => self.torus = parsed(text)?,
            "tilt" => self.tilt = Some(degrees(text)?),
            "turn" => self.turn = Some(degrees(text)?),
            "blink" => self.blink = parsed(text)?,
            "counter" => self.counter = parsed(text)?,
            "grid" => self.grid = parsed(text)?,
            "letters" => self.letters = parsed(text)?,
            "links" => self.no_links = !parsed::<bool>(text)?,
            _ => self.look.set(name, text)?,
        }
        Ok(())
    }

    /// Refuses options that do not go with each other, or that this output would not apply.
    pub(crate) fn check(&self, output: &Output) -> Result<()> {
        let refuse = |one, cause, other| {
            Err(Error::input(message![Setting::named(one), cause, Setting::named(other)]))
        };
        if self.all_worlds && (self.torus || self.world.is_some()) {
            return refuse("all_worlds", " does not go with ", if self.torus { "torus" } else { "world" });
        }
        if !self.torus && self.tilt.or(self.turn).is_some() {
            return refuse(if self.tilt.is_some() { "tilt" } else { "turn" }, " goes only with ", "torus");
        }
        output.check_settings(&self.compression(), self.chroma)?;
        self.resolution.map_or(Ok(()), |resolution| output.check_size(resolution))?;
        self.fps.map_or(Ok(()), |rate| output.check_rate(rate))
    }

    pub(crate) fn look(&self) -> Result<Look> {
        let Self { blink, grid, letters, torus, counter, .. } = *self;
        self.look.over(Look {
            blink,
            grid,
            letters,
            links: !self.no_links,
            torus,
            counter,
            ..Look::for_films()
        })
    }

    pub(crate) fn first_keyframe(&self, step: u64, look: Look) -> Keyframe {
        let first = Keyframe::new(step, look);
        Keyframe {
            world: (!self.all_worlds).then(|| self.world.unwrap_or(0)),
            view: self.view.unwrap_or_default(),
            tilt: self.tilt.unwrap_or(first.tilt),
            ..first
        }
    }

    /// The script in a file, with these options in place of its own.
    pub(crate) fn script_in(
        &self,
        mut file: ScriptFile,
        initial: &InitialState,
        first: Keyframe,
        output: &Output,
    ) -> Result<Script> {
        // A key that an option replaces need not suit the output.
        file.check_resolution(|own| output.check_size(self.resolution.unwrap_or(own)));
        file.check_rate(|own| output.check_rate(self.fps.unwrap_or(own)));
        let script = file.script(initial, first)?;
        let (resolution, rate) =
            (self.resolution.unwrap_or(script.resolution), self.fps.unwrap_or(script.rate));
        Ok(Script { resolution, rate, turning: self.turn.unwrap_or(0.0), ..script })
    }

    /// The script that takes so many steps from `first`. A film sets out from `close_up` unless its view has been chosen.
    pub(crate) fn script(
        &self,
        steps: u64,
        initial: &InitialState,
        (first, close_up): (Keyframe, Option<CloseUp>),
        output: &Output,
    ) -> Result<Script> {
        if first.step.saturating_add(steps) > MAX_STEP {
            let cause = format!(" goes past the limit of step {MAX_STEP}");
            return Err(Error::input(message![Setting::with_value("steps", steps), cause]));
        }
        let (usual, is_poster) = (Script::default(), matches!(output, Output::Poster(_)));
        let resolution = self.resolution.unwrap_or(usual.resolution);
        let (last_view, cadence) = (
            self.to_view.unwrap_or(first.view),
            Cadence { steps, every: self.every, double_every: self.double_every },
        );
        let chooses_view = self.view.is_none() && self.to_view.is_none() && !self.torus;
        let mut script = Script {
            rate: self.fps.unwrap_or(usual.rate),
            close_up: close_up.filter(|_| !is_poster && chooses_view),
            turning: if self.torus { self.turn.unwrap_or(12.0) } else { 0.0 },
            fits_blocks: self.chroma_of(output, resolution) == Chroma::Half,
            ..Script::with_cadence(resolution, first, last_view, cadence)
        };
        script.tile_if_crossing(initial);
        // A poster shows only the end, by which time its world may have been made.
        let shown = Script { keyframes: script.keyframes[is_poster.into()..].into(), ..script.clone() };
        shown.check(initial).map(|()| script)
    }

    pub(crate) fn compression(&self) -> Compression {
        Compression { encoder: self.encoder.clone(), crf: self.crf }
    }

    pub(crate) fn video(&self, script: &Script, output: &Output) -> Video {
        Video {
            size: script.resolution,
            rate: script.rate,
            chroma: self.chroma_of(output, script.resolution),
        }
    }

    fn chroma_of(&self, output: &Output, resolution: Size) -> Chroma {
        self.chroma.unwrap_or(output.usual_chroma(resolution))
    }
}
