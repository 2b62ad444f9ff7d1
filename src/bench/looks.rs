//! What a frame costs under the looks that show time, beside a plain one, at one step per frame.

use std::ops::ControlFlow;

use super::frames::colonies;
use super::timing::{Figure, Timing, seconds};
use crate::colour::{Look, TimeLook};
use crate::engine::{Backend, Options};
use crate::error::Result;
use crate::field::start::{Generated, Start};
use crate::field::{Size, World};
use crate::gpu::Gpu;
use crate::record::{Cadence, Director, Every, Framing, Keyframe, Script};
use crate::render::Renderer;
use crate::rule::Rule;
use crate::setup::Setup;
use crate::simulation::Simulation;

type MakeRun = fn(&Gpu, Size) -> Result<Simulation>;

pub(super) fn measure(gpu: &Gpu, quick: bool) -> Result<Vec<Figure>> {
    let (resolution, sides, frames): (_, &[u32], _) =
        if quick { (Size::new(160, 90), &[128], 2) } else { (Size::new(1920, 1080), &[1024, 4096], 30) };
    let mut figures = Vec::new();
    for &side in sides {
        for (name, make_run) in [("Life", young_soup as MakeRun), ("pulse", colonies)] {
            let size = Size::new(side, side);
            let timings = time_frames(gpu, || make_run(gpu, size), resolution, frames)?;
            figures.push(Figure::time(
                format!("{name} {size}: a step and a plain {resolution} frame"),
                &timings[0],
            ));
            figures.extend(TimeLook::ALL.iter().zip(&timings).skip(1).map(|(look, timing)| {
                Figure::ratio(
                    format!("{name} {size}: `{}` over plain", look.name()),
                    timing.median / timings[0].median,
                )
            }));
        }
    }
    Ok(figures)
}

/// For each look, the time to take a step and draw a frame. It is not read back or encoded, which all looks would share.
fn time_frames(
    gpu: &Gpu,
    make_run: impl Fn() -> Result<Simulation>,
    resolution: Size,
    frames: u64,
) -> Result<Vec<Timing>> {
    let mut films = Vec::new();
    for &time in TimeLook::ALL {
        let (run, cadence) =
            (make_run()?, Cadence { steps: frames + 1, every: Every::whole(1), double_every: None });
        let first = Keyframe::new(run.step(), Look { time, ..Look::default() });
        let script = Script::with_cadence(resolution, first, Framing::Whole, cadence);
        films.push((run, script, Renderer::new(gpu), Director::default(), Vec::new()));
    }
    // The looks take turns, so that a busy moment slows all. The first two frames compile and fill, and are left out.
    for frame in 0..frames + 2 {
        for (run, script, renderer, director, times) in &mut films {
            let mut capture = None;
            let time = seconds(|| {
                let shot = director.take(script, frame, run, renderer, &mut |_| ControlFlow::Continue(()))?;
                capture = Some(renderer.capture(run, &shot, 0..resolution.height)?);
                gpu.wait()
            })?;
            // Reading it hands its buffer back for the next frame.
            capture.map_or(Ok(()), |capture| capture.read(&mut Vec::new()))?;
            times.extend((frame >= 2).then_some(time));
        }
    }
    Ok(films.into_iter().map(|(.., times)| Timing::from_samples(times)).collect())
}

/// A soup of Life at step 40, while it is still busy everywhere.
fn young_soup(gpu: &Gpu, size: Size) -> Result<Simulation> {
    let rule = Rule::from_rulestring("B3/S23")?;
    let soup = Generated::new(Start::Soup(0.35), size, 1, rule.family().seeds(1)?)?;
    let options =
        Options { backend: Backend::Gpu, gpu: gpu.clone().into(), history: Some(0), ..Options::default() };
    let mut run = Simulation::new(&Setup::new(rule, World::new(size, soup)), &options)?;
    run.advance(40)?;
    run.wait().map(|()| run)
}
