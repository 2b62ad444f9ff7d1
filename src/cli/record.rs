//! `pulsefield record`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::options::SimulationArgs;
use super::{console, signals};
use crate::colour::{Look, Palette};
use crate::engine::Options;
use crate::error::{Fault, Result};
use crate::field::{Size, Topology};
use crate::format::MAX_STEP;
use crate::format::load::{self, Edges, Request};
use crate::format::output::PendingFile;
use crate::gpu::Gpu;
use crate::record::{Chroma, Output, Rate, Script, Video, draw_poster, record_film};
use crate::render::{Capturer, Orbit, Rectangle, View};
use crate::run::Run;
use crate::setup::Setup;

const EXAMPLES: &str = "\
Examples:
  pulsefield record --steps 900 --out film.mp4
  pulsefield record --steps 1200 --every 4 --to-view 480,490,64,36 --counter --out dive.webm
  pulsefield record spark --steps 600 --every 10 --resolution 512 --out spark.gif
  pulsefield record gun.rle --steps 1000000000 --double-every 16 --counter --out gun.mp4
  pulsefield record mosaic --steps 400 --resolution 16384 --out poster.png
  pulsefield record --steps 900 --torus --out - | mpv -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Steps to take from where the input stands
    #[arg(long, value_name = "N")]
    steps: u64,
    /// .mp4, .webm, .gif, .y4m, .png (a poster), frames/%05d.png, or - for Y4M on standard output
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
    /// Pixels: WxH, or N for a square
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = resolution)]
    resolution: Size,

    /// Steps from one frame to the next
    #[arg(long, value_name = "K", default_value_t = 1, help_heading = "Film")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Speed up, so that the number of steps taken doubles in every N frames
    #[arg(long, value_name = "N", help_heading = "Film")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    double_every: Option<u64>,
    /// Frames per second
    #[arg(long, value_name = "F", default_value = "30", help_heading = "Film")]
    fps: Rate,
    /// How finely a video keeps colour [default: 444 where 420 would mix cells' colours]
    #[arg(long, value_enum, help_heading = "Film")]
    chroma: Option<Chroma>,
    /// The encoder's rate factor: higher is smaller and rougher [default: 10 for .mp4, 14 for .webm]
    #[arg(long, value_name = "N", help_heading = "Film")]
    crf: Option<u8>,

    /// The cells to show: left, top, width and height [default: the whole world, or a plane's live cells]
    #[arg(long, value_name = "X,Y,W,H", value_parser = view, allow_hyphen_values = true, help_heading = "Camera")]
    view: Option<View>,
    /// Pan and zoom smoothly, to end on these cells
    #[arg(long, value_name = "X,Y,W,H", value_parser = view, allow_hyphen_values = true, help_heading = "Camera")]
    to_view: Option<View>,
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
    /// How far the torus turns in each second of film
    #[arg(long, value_name = "DEGREES", value_parser = degrees, requires = "torus", allow_negative_numbers = true)]
    #[arg(default_value = "12", help_heading = "Camera")]
    turn: f64,

    /// The colours
    #[arg(long, value_enum, ignore_case = true, default_value_t, help_heading = "Look")]
    palette: Palette,
    /// Show pulsers' true phases. The film then strobes, which can harm people with photosensitive epilepsy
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
    let options = Options { history: Some(0), ..args.simulation.options() };
    let output = Output::named(&args.out)?;
    output.check_size(args.resolution)?;
    let setup = args.load()?;
    if setup.step.saturating_add(args.steps) > MAX_STEP {
        return Err(Fault::input(format!("--steps {} goes past the limit of step {MAX_STEP}", args.steps)));
    }
    match output {
        Output::Poster(path) => args.poster(setup, &options, &path),
        film => args.film(setup, &options, film),
    }
}

impl Args {
    /// A pattern that names no edges lies on the open plane, unless it is to be shown on a torus.
    fn load(&self) -> Result<Setup> {
        let request = self.simulation.request();
        let on_torus = Request { edges: request.edges.or(Some(Edges::Torus)), ..request.clone() };
        // Standard input can be read only once, so there is no trying it on the plane first.
        let is_piped = request.input.as_deref() == Some(Path::new("-"));
        let mut loaded = load::load(if self.torus && is_piped { &on_torus } else { &request })?;
        if self.torus && !is_piped && loaded.setup.topology == Topology::PLANE {
            loaded = load::load(&on_torus)?;
        }
        console::notes(&loaded.notes);
        Ok(loaded.setup)
    }

    fn script(&self) -> Script {
        let Self { palette, blink, grid, letters, torus, counter, .. } = *self;
        Script {
            every: self.every,
            double_every: self.double_every,
            rate: self.fps,
            world: (!self.all_worlds).then(|| self.simulation.world.unwrap_or(0)),
            view: self.view,
            to_view: self.to_view,
            look: Look { palette, blink, grid, letters, links: !self.no_links, torus, counter },
            tilt: self.tilt.map_or(Orbit::default().tilt, f64::to_radians),
            turning: self.turn.to_radians(),
            ..Script::new(self.resolution, self.steps)
        }
    }

    fn film(&self, setup: Setup, options: &Options, output: Output) -> Result<()> {
        let script = self.script();
        let suited = Chroma::suited_to(&script, &sizes(&setup), setup.topology)?;
        let is_encoded = matches!(output, Output::Encoded(..));
        let chroma = self.chroma.unwrap_or(if is_encoded { suited } else { Chroma::Full });
        signals::defer();
        let sink = output.open(Video { size: self.resolution, rate: self.fps, chroma, crf: self.crf })?;
        if is_encoded && self.chroma.is_none() && chroma == Chroma::Full {
            console::note(
                "this film keeps a colour for each pixel (4:4:4); if a player refuses it, use --chroma 420",
            );
        }
        let (mut run, mut capturer) = start(setup, options)?;

        let (bar, written) = (console::progress_bar(script.frames(), "frames"), AtomicU64::new(0));
        let progress = |frames| {
            written.store(frames, Ordering::Relaxed);
            bar.set_position(frames);
        };
        let recorded =
            record_film(&mut run, &mut capturer, &script, sink, &progress, &signals::stop_requested);
        drop(bar);
        if recorded.as_ref().err().is_none_or(Fault::is_interruption) {
            let frames = written.into_inner();
            let length = self.fps.time_of(frames);
            self.report(&run, format!("{frames} frames of {}, {length:.1} s", self.resolution));
        }
        recorded
    }

    fn poster(&self, setup: Setup, options: &Options, path: &Path) -> Result<()> {
        let script = self.script();
        // Under a rule with wormholes, the world may yet be made, so the first stands in for it.
        let world = script.world.filter(|_| setup.rule.wormhole_states().is_none());
        Script { world, ..script.clone() }.arrangement(&sizes(&setup), setup.topology)?;
        signals::defer();
        let file = PendingFile::create(path)?;
        let (mut run, mut capturer) = start(setup, options)?;

        let (first, bar) = (run.step(), console::progress_bar(self.steps, "steps"));
        let stepped = run.seek(first + self.steps, &mut |step| {
            bar.set_position(step - first);
            if signals::stop_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        drop(bar);
        // A Ctrl-C that cut the run short still gets its poster. One that comes while drawing gives it up.
        let cut_short = signals::stop_requested();
        if cut_short {
            console::note(format!("stopping at step {}; a second Ctrl-C gives up the poster", run.step()));
        }
        let bar = console::progress_bar(self.resolution.height.into(), "rows");
        draw_poster(&run, &mut capturer, &script, file, |rows| {
            bar.set_position(rows.into());
            if signals::stop_requested() && !cut_short { Err(Fault::interrupted()) } else { Ok(()) }
        })?;
        drop(bar);
        self.report(&run, format!("step {} at {}", run.step(), self.resolution));
        stepped
    }

    fn report(&self, run: &Run, contents: String) {
        let name =
            if self.out == Path::new("-") { "standard output".into() } else { self.out.to_string_lossy() };
        console::note(format!("wrote {name}: {contents}"));
        let worlds = run.field().sizes().len();
        if worlds > 1 && !self.all_worlds && self.simulation.world.is_none() {
            console::note(format!("it shows the first of {worlds} worlds: see --world and --all-worlds"));
        }
    }
}

fn sizes(setup: &Setup) -> Vec<Size> {
    setup.worlds.iter().map(|world| world.size).collect()
}

/// Takes the setup, since its cells may be as large as the field.
fn start(setup: Setup, options: &Options) -> Result<(Run, Capturer)> {
    let gpu = Gpu::open(options.adapter.as_deref())?;
    if gpu.is_software() {
        console::note(format!("drawing on a software adapter, {}", gpu.name()));
    }
    let capturer = Capturer::new(&gpu);
    Ok((Run::new(&setup, &Options { gpu: Some(gpu), ..options.clone() })?, capturer))
}

fn resolution(text: &str) -> Result<Size, &'static str> {
    text.parse().map_err(|_| "give pixels as 1920x1080, or 512 for a square")
}

fn view(text: &str) -> Result<View, &'static str> {
    let number = |part: &str| part.parse().ok().filter(|number: &f64| number.abs() <= 2f64.powi(63));
    // A whole number is read exactly, since a float would round a place that is far out on the plane.
    let start = |part: &str| match part.parse::<i64>() {
        Ok(cell) => Some((cell, 0.0)),
        Err(_) => number(part).map(|at| (at.floor() as i64, at - at.floor())),
    };
    let side = |part: &str| number(part).filter(|&side| side >= 1.0);
    let parse = || {
        let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>().try_into().ok()?;
        let ((x, across), (y, down)) = (start(x)?, start(y)?);
        let View { anchor, area } = View::at([x, y], [side(width)?, side(height)?]);
        let corner = [area.corner[0] + across, area.corner[1] + down];
        Some(View { anchor, area: Rectangle { corner, ..area } })
    };
    parse().ok_or("give left, top, width and height in cells, such as 0,0,640,360, with sides of 1 or more")
}

fn degrees(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|degrees: &f64| degrees.abs() <= 360.0)
        .ok_or("give degrees from -360 to 360")
}
