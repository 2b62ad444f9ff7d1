//! The time of a paused, panning frame of a whole field, small and large.

use super::timing::{Figure, Timing, seconds};
use crate::colour::Look;
use crate::engine::{Backend, Options};
use crate::error::Result;
use crate::field::start::{Generated, Start};
use crate::field::{Size, World};
use crate::gpu::Gpu;
use crate::render::{Arrangement, Renderer, Shot};
use crate::rule::Rule;
use crate::rule::pulse::Pulse;
use crate::setup::Setup;
use crate::simulation::Simulation;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) fn measure(gpu: &Gpu, quick: bool) -> Result<Vec<Figure>> {
    let (viewport, sides, frames) = if quick {
        (Size::new(160, 90), [128, 1024], 2)
    } else {
        (Size::new(1920, 1080), [2048, 16_384], 30)
    };
    let target = gpu.texture("a frame", viewport, 1, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT)?;
    let mut windows = Vec::new();
    for size in sides.map(|side| Size::new(side, side)) {
        let shot = Shot::fitted(viewport, Arrangement::one(0, size).tiled(true), Look::labelled());
        windows.push((colonies(gpu, size)?, Renderer::new(gpu), shot, Vec::new()));
    }
    // The fields take turns, so that a busy moment slows both. The first frame fills the pyramid, and is left out.
    for frame in 0..=frames {
        for (run, renderer, shot, times) in &mut windows {
            shot.drag([7.0, 3.0]);
            let time = seconds(|| renderer.draw(run, shot, &target, FORMAT).and_then(|()| gpu.wait()))?;
            times.extend((frame > 0).then_some(time));
        }
    }
    let timings: Vec<_> = windows.into_iter().map(|(.., times)| Timing::from_samples(times)).collect();
    let name = |side| format!("{viewport} frame of a whole {side}x{side} field, paused and panning");
    Ok(vec![
        Figure::time(name(sides[0]), &timings[0]),
        Figure::time(name(sides[1]), &timings[1]),
        Figure::ratio(
            "frame of the larger field over that of the smaller",
            timings[1].median / timings[0].median,
        ),
    ])
}

/// Young pulse colonies in four colours, all over a field.
pub(super) fn colonies(gpu: &Gpu, size: Size) -> Result<Simulation> {
    let rule = Rule::new(Pulse::default());
    let sparks =
        Generated::new(Start::Sparks(size.cells().div_ceil(2000)), size, 1, rule.family().seeds(4)?)?;
    let options =
        Options { backend: Backend::Gpu, gpu: gpu.clone().into(), history: Some(0), ..Options::default() };
    let mut run = Simulation::new(&Setup::new(rule, World::new(size, sparks)), &options)?;
    run.advance(40)?;
    run.wait().map(|()| run)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_that_of_the_two_times() {
        let [small, large, ratio] = &measure(&Gpu::for_tests(), true).unwrap()[..] else {
            panic!("three figures")
        };
        assert!(small.value > 0.0 && (ratio.value * small.value / large.value - 1.0).abs() < 1e-9);
    }
}
