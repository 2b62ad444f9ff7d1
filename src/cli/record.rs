//! `pulsefield record`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::look::LookArgs;
use super::options::SimulationArgs;
use super::{console, signals};
use crate::colour::Look;
use crate::engine::Options;
use crate::error::{Fault, Result};
use crate::field::{Size, Topology};
use crate::format::MAX_STEP;
use crate::format::load::{self, Edges, Loaded, Request};
use crate::format::output::{self, PendingFile};
use crate::gpu::Gpu;
use crate::record::{
    Cadence, Chroma, Compression, Director, Every, Framing, Keyframe, Output, Outset, Rate, Recorded, Script,
    ScriptFile, Video, aim_poster, record_film,
};
use crate::render::{Capturer, Scene};
use crate::run::Run;
use crate::setup::Setup;

const EXAMPLES: &str = "\
Examples:
  pulsefield record --steps 900 --out film.mp4
  pulsefield record life --steps 600 --look trails --glow 0.5 --out life.mp4
  pulsefield record --script film.toml --out film.mp4
  pulsefield record --steps 1200 --every 4 --to-view 480,490,64,36 --counter --out dive.webm
  pulsefield record spark --steps 600 --every 10 --resolution 512 --out spark.gif
  pulsefield record gun.rle --steps 1000000000 --double-every 16 --counter --out gun.mp4
  pulsefield record mosaic --steps 400 --resolution 16384 --out poster.png
  pulsefield record --steps 900 --torus --out - | mpv -";

/// How long after a signal a poster may still replay steps for its look.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Steps to take from where the input stands
    #[arg(long, value_name = "N", required_unless_present = "script")]
    steps: Option<u64>,
    /// A TOML file of keyframes: times, each with a step, a view, a rotation, a look and a caption
    #[arg(long, value_name = "FILE", conflicts_with_all = ["steps", "every", "double_every", "view", "to_view"])]
    script: Option<PathBuf>,
    /// .mp4, .webm, .gif, .y4m, .png (a poster), frames/%05d.png, or - for Y4M on standard output
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
    /// Pixels: WxH, or N for a square [default: the script's, or 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = resolution)]
    resolution: Option<Size>,

    /// Steps from one frame to the next. A fraction such as 0.25 or 1/3 holds each step for several frames
    #[arg(long, value_name = "K", default_value = "1", help_heading = "Film")]
    every: Every,
    /// Speed up, so that the number of steps taken doubles in every N frames
    #[arg(long, value_name = "N", help_heading = "Film")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    double_every: Option<u64>,
    /// Frames per second [default: the script's, or 30]
    #[arg(long, value_name = "F", help_heading = "Film")]
    fps: Option<Rate>,
    /// How finely a video keeps colour [default: 420 for .mp4 and .webm of even sizes]
    #[arg(long, value_enum, help_heading = "Film")]
    chroma: Option<Chroma>,
    /// The encoder's rate factor: higher is smaller and rougher [default: 10 for .mp4, 14 for .webm]
    #[arg(long, value_name = "N", help_heading = "Film")]
    crf: Option<u8>,
    /// One of ffmpeg's encoders, such as h264_nvenc or libx265 [default: libx264 for .mp4, libvpx-vp9 for .webm]
    #[arg(long, value_name = "NAME", help_heading = "Film")]
    encoder: Option<String>,

    /// The cells to show: left, top, width and height; or `whole`; or `follow`, for the live cells
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Camera")]
    view: Option<Framing>,
    /// Pan and zoom smoothly, to end on these cells
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Camera")]
    to_view: Option<Framing>,
    /// Show all worlds side by side
    #[arg(long, conflicts_with_all = ["world", "torus"], help_heading = "Camera")]
    all_worlds: bool,
    /// Show the world as the skin of a 3D torus
    #[arg(long, help_heading = "Camera")]
    torus: bool,
    /// The torus's tilt: 0 is edge on, 90 looks through the hole [default: 43]
    #[arg(long, value_name = "DEGREES", value_parser = degrees, requires = "torus", allow_negative_numbers = true)]
    #[arg(help_heading = "Camera")]
    tilt: Option<f64>,
    /// How far the torus turns in each second of film [default: 12, or 0 with a script]
    #[arg(long, value_name = "DEGREES", value_parser = degrees, requires = "torus", allow_negative_numbers = true)]
    #[arg(help_heading = "Camera")]
    turn: Option<f64>,

    #[command(flatten)]
    look: LookArgs,
    /// Show pulsers' true phases, and a B0 rule's true cells. The film then strobes, which can harm people with photosensitive epilepsy
    #[arg(long, help_heading = "Look")]
    blink: bool,
    /// Show the step's number in a corner
    #[arg(long, help_heading = "Look")]
    counter: bool,
    /// Draw lines between cells that are large enough
    #[arg(long, help_heading = "Look")]
    grid: bool,
    /// Write the state on cells that are large enough
    #[arg(long, help_heading = "Look")]
    letters: bool,
    /// Leave out links' arrows and wormholes' marks
    #[arg(long, help_heading = "Look")]
    no_links: bool,

    #[command(flatten)]
    simulation: SimulationArgs,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let output = Output::named(&args.out)?;
    output.check_settings(&args.compression(), args.chroma)?;
    args.resolution.map_or(Ok(()), |resolution| output.check_size(resolution))?;
    args.fps.map_or(Ok(()), |rate| output.check_rate(rate))?;
    let (setup, script) = args.plan(&output)?;
    let mut options = args.simulation.options();
    match script.need_of_history() {
        Some(need) if options.history == Some(0) => {
            return Err(Fault::input(format!("{need}, which does not go with --history 0")));
        }
        Some(_) => {}
        None => options.history = Some(0),
    }
    match output {
        Output::Poster(path) => args.poster(setup, &script, &options, &path),
        film => args.film(setup, &script, &options, film),
    }
}

impl Args {
    /// What is to be run, and how it is to be shown.
    fn plan(&self, output: &Output) -> Result<(Setup, Script)> {
        let Self { blink, grid, letters, torus, counter, .. } = *self;
        let look = self.look.over(Look {
            blink,
            grid,
            letters,
            links: !self.no_links,
            torus,
            counter,
            ..Look::for_films()
        })?;
        let mut file = self.script.as_deref().map(ScriptFile::read).transpose()?;
        let Loaded { setup, close_up, .. } = match &mut file {
            Some(file) => file.open(self.simulation.request(), |request| self.load(request))?.0,
            None => self.load(&self.simulation.request())?,
        };
        let (outset, first) = (Outset::of_setup(&setup), Keyframe::new(setup.step, look));
        let first = Keyframe {
            world: (!self.all_worlds).then(|| self.simulation.world.unwrap_or(0)),
            view: self.view.unwrap_or_default(),
            tilt: self.tilt.unwrap_or(first.tilt),
            ..first
        };
        let script = match file {
            Some(mut file) => {
                // A key that a flag replaces need not suit the output.
                file.check_resolution(|own| output.check_size(self.resolution.unwrap_or(own)));
                file.check_rate(|own| output.check_rate(self.fps.unwrap_or(own)));
                Script { turning: self.turn.unwrap_or(0.0), ..file.script(&outset, first)? }
            }
            None => {
                let is_film = !matches!(output, Output::Poster(_));
                let chooses_view = self.view.is_none() && self.to_view.is_none() && !torus;
                Script {
                    close_up: close_up.filter(|_| is_film && chooses_view),
                    ..self.script_of_flags(&outset, first, output)?
                }
            }
        };
        let (resolution, rate) =
            (self.resolution.unwrap_or(script.resolution), self.fps.unwrap_or(script.rate));
        Ok((setup, Script { resolution, rate, ..script }))
    }

    /// A pattern that names no edges lies on the open plane, unless it is to be shown on a torus.
    fn load(&self, request: &Request) -> Result<Loaded> {
        let on_torus = Request { edges: request.edges.or(Some(Edges::Torus)), ..request.clone() };
        // Standard input can be read only once, so there is no trying it on the plane first.
        let is_piped = request.input.as_deref() == Some(Path::new("-"));
        let mut loaded = load::load(if self.torus && is_piped { &on_torus } else { request })?;
        if self.torus && !is_piped && loaded.setup.topology == Topology::PLANE {
            loaded = load::load(&on_torus)?;
        }
        console::notes(&loaded.notes);
        Ok(loaded)
    }

    /// The script that the flags stand for.
    fn script_of_flags(&self, outset: &Outset, first: Keyframe, output: &Output) -> Result<Script> {
        let (steps, resolution) =
            (self.steps.unwrap_or(0), self.resolution.unwrap_or(Script::default().resolution));
        if outset.step.saturating_add(steps) > MAX_STEP {
            return Err(Fault::input(format!("--steps {steps} goes past the limit of step {MAX_STEP}")));
        }
        let (last_view, cadence) = (
            self.to_view.unwrap_or(first.view),
            Cadence { steps, every: self.every, double_every: self.double_every },
        );
        let mut script = Script {
            turning: if self.torus { self.turn.unwrap_or(12.0) } else { 0.0 },
            fits_blocks: self.chroma_of(output, resolution) == Chroma::Half,
            ..Script::with_cadence(resolution, first, last_view, cadence)
        };
        script.tile_if_crossing(outset);
        // A poster shows only the end, by which time its world may have been made.
        let shown = usize::from(matches!(output, Output::Poster(_)));
        Script { keyframes: script.keyframes[shown..].into(), ..script.clone() }
            .check(outset)
            .map(|()| script)
    }

    fn compression(&self) -> Compression {
        Compression { encoder: self.encoder.clone(), crf: self.crf }
    }

    fn chroma_of(&self, output: &Output, resolution: Size) -> Chroma {
        self.chroma.unwrap_or(output.usual_chroma(resolution))
    }

    fn film(&self, setup: Setup, script: &Script, options: &Options, output: Output) -> Result<()> {
        let (size, is_encoded) = (script.resolution, matches!(output, Output::Encoded(..)));
        let video = Video { size, rate: script.rate, chroma: self.chroma_of(&output, size) };
        let sink = output.open(video, &self.compression())?;
        if is_encoded && self.chroma.is_none() && video.chroma == Chroma::Full {
            console::note("an odd size needs 4:4:4, which some players refuse: for them, give even sides");
        } else if is_encoded && self.crf == Some(0) && self.encoder.is_none() {
            console::note(
                "--crf 0 can make a lossless film, which some players refuse: for them, give --crf 1",
            );
        }
        let (mut run, mut capturer) = start(setup, options)?;

        let bar = console::progress_bar(script.frames(), "frames");
        let Recorded { frames, own_name, outcome } = record_film(
            &mut run,
            &mut capturer,
            (script, &mut Director::default()),
            sink,
            &|frames| bar.set_position(frames),
            &signals::stop_requested,
        );
        drop(bar);
        if frames > 0 {
            let length = script.rate.time_of(frames);
            self.report(&run, own_name, format!("{frames} frames of {size}, {length:.1} s"));
        }
        outcome
    }

    fn poster(&self, setup: Setup, script: &Script, options: &Options, path: &Path) -> Result<()> {
        output::check(path)?;
        let mut file = PendingFile::create(path)?;
        let (mut run, mut capturer) = start(setup, options)?;

        let (first, last) = (run.step(), &script.keyframes[script.keyframes.len() - 1]);
        let bar = console::progress_bar(last.step - first, "steps");
        let stepped = capturer.renderer.seek(&mut run, last.step, &last.look, &mut |step| {
            bar.set_position(step - first);
            if signals::stop_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        drop(bar);
        let mut signalled = None;
        let (shot, looked) = aim_poster(&mut run, &mut capturer.renderer, script, &mut |_| {
            let is_late =
                signals::stop_requested() && signalled.get_or_insert_with(Instant::now).elapsed() > PATIENCE;
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        // A Ctrl-C that came by now still gets its poster. One that comes while drawing gives it up.
        let cut_short = signals::stop_requested();
        if cut_short {
            let look = if looked.is_err() { ", with the plain look" } else { "" };
            console::note(format!(
                "stopping at step {}{look}; a second Ctrl-C gives up the poster",
                run.step()
            ));
        }
        let own_name = if stepped.is_ok() && looked.is_ok() { None } else { file.set_aside()? };
        let bar = console::progress_bar(script.resolution.height.into(), "rows");
        capturer.stream_png(&Scene::of(&run), &shot, file, |rows| {
            bar.set_position(rows.into());
            if signals::stop_requested() && !cut_short { Err(Fault::interrupted()) } else { Ok(()) }
        })?;
        drop(bar);
        self.report(&run, own_name, format!("step {} at {}", run.step(), script.resolution));
        console::worst_of(vec![stepped, looked, if cut_short { Err(Fault::interrupted()) } else { Ok(()) }])
    }

    fn report(&self, run: &Run, own_name: Option<PathBuf>, contents: String) {
        let path = own_name.as_ref().unwrap_or(&self.out);
        let name = if path == Path::new("-") { "standard output".into() } else { path.to_string_lossy() };
        console::note(format!("wrote {name}: {contents}"));
        own_name.iter().for_each(|own| console::note(output::unfinished_note(&self.out, own)));
        let worlds = run.field().sizes().len();
        if worlds > 1 && !self.all_worlds && self.simulation.world.is_none() && self.script.is_none() {
            console::note(format!("it shows the first of {worlds} worlds: see --world and --all-worlds"));
        }
    }
}

/// Takes the setup, since its cells may be as large as the field. Until this is done, a signal ends the program at once,
/// since there is nothing to keep.
fn start(setup: Setup, options: &Options) -> Result<(Run, Capturer)> {
    let gpu = Gpu::open(options.adapter.as_deref())?;
    if gpu.is_software() {
        console::note(format!("drawing on a software adapter, {}", gpu.name()));
    }
    let capturer = Capturer::new(&gpu);
    let run = Run::new(&setup, &Options { gpu: Some(gpu), ..options.clone() })?;
    signals::defer();
    Ok((run, capturer))
}

fn resolution(text: &str) -> Result<Size, &'static str> {
    text.parse().map_err(|_| "give pixels as 1920x1080, or 512 for a square")
}

fn degrees(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|degrees: &f64| degrees.abs() <= 360.0)
        .ok_or("give degrees from -360 to 360")
}
