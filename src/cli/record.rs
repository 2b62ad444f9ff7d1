//! `pulsefield record`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::options::SimulationArgs;
use super::{console, signals};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::field::Topology;
use crate::format::load::{self, Edges, Loaded, Request};
use crate::format::output::{self, PendingFile};
use crate::gpu::Gpu;
use crate::record::{
    Chroma, Director, FilmOptions, InitialState, Output, Recorded, Script, ScriptFile, aim_poster,
    record_film,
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

    #[command(flatten)]
    film: FilmOptions,
    #[command(flatten)]
    simulation: SimulationArgs,
}

pub(super) fn execute(mut args: Args) -> Result<()> {
    args.film.world = args.simulation.world;
    let output = Output::named(&args.out)?;
    args.film.check(&output)?;
    let (setup, script) = args.plan(&output)?;
    let mut options = args.simulation.options();
    script.check_history(options.history)?;
    if script.need_of_history().is_none() {
        options.history = Some(0);
    }
    match output {
        Output::Poster(path) => args.poster(setup, &script, &options, &path),
        film => args.film(setup, &script, &options, film),
    }
}

impl Args {
    /// What is to be run, and how it is to be shown.
    fn plan(&self, output: &Output) -> Result<(Setup, Script)> {
        let look = self.film.look()?;
        let mut file = self.script.as_deref().map(ScriptFile::read).transpose()?;
        let Loaded { setup, close_up, .. } = match &mut file {
            Some(file) => file.open(self.simulation.request(), |request| self.load(request))?.0,
            None => self.load(&self.simulation.request())?,
        };
        let (initial, first) = (InitialState::of_setup(&setup), self.film.first_keyframe(setup.step, look));
        let script = match file {
            Some(file) => self.film.script_in(file, &initial, first, output)?,
            None => self.film.script(self.steps.unwrap_or(0), &initial, (first, close_up), output)?,
        };
        Ok((setup, script))
    }

    /// A pattern that names no edges lies on the open plane, unless it is to be shown on a torus.
    fn load(&self, request: &Request) -> Result<Loaded> {
        let on_torus = Request { edges: request.edges.or(Some(Edges::Torus)), ..request.clone() };
        // Standard input can be read only once, so there is no trying it on the plane first.
        let is_piped = request.input.as_deref() == Some(Path::new("-"));
        let mut loaded = load::load(if self.film.torus && is_piped { &on_torus } else { request })?;
        if self.film.torus && !is_piped && loaded.setup.topology == Topology::PLANE {
            loaded = load::load(&on_torus)?;
        }
        console::notes(&loaded.notes);
        Ok(loaded)
    }

    fn film(&self, setup: Setup, script: &Script, options: &Options, output: Output) -> Result<()> {
        let (size, is_encoded) = (script.resolution, matches!(output, Output::Encoded(..)));
        let video = self.film.video(script, &output);
        let sink = output.open(video, &self.film.compression())?;
        if is_encoded && self.film.chroma.is_none() && video.chroma == Chroma::Full {
            console::note("an odd size needs 4:4:4, which some players refuse: for them, give even sides");
        } else if is_encoded && self.film.crf == Some(0) && self.film.encoder.is_none() {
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
            if signals::stop_requested() && !cut_short { Err(Error::Interrupted) } else { Ok(()) }
        })?;
        drop(bar);
        self.report(&run, own_name, format!("step {} at {}", run.step(), script.resolution));
        console::worst_of(vec![stepped, looked, if cut_short { Err(Error::Interrupted) } else { Ok(()) }])
    }

    fn report(&self, run: &Run, own_name: Option<PathBuf>, contents: String) {
        let path = own_name.as_ref().unwrap_or(&self.out);
        let name = if path == Path::new("-") { "standard output".into() } else { path.to_string_lossy() };
        console::note(format!("wrote {name}: {contents}"));
        own_name.iter().for_each(|own| console::note(output::unfinished_note(&self.out, own)));
        let worlds = run.field().sizes().len();
        if worlds > 1 && !self.film.all_worlds && self.simulation.world.is_none() && self.script.is_none() {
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
    let run = Run::new(&setup, &Options { gpu: gpu.into(), ..options.clone() })?;
    signals::defer();
    Ok((run, capturer))
}
