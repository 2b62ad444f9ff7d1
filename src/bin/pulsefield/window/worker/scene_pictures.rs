//! A small picture of each built-in scene, made by running it on the CPU.

use std::ops::ControlFlow;
use std::sync::Arc;

use egui::ColorImage;
use pulsefield::platform;
use pulsefield::{Backend, Result, SceneInfo, Simulation, Size};

use super::messages::Report;
use super::reporter::Reporter;

const SIZE: Size = Size::new(320, 200);

/// Makes them on a thread of its own, and reports each as it is done. A scene that fails just has no picture.
pub(super) fn start(reporter: Reporter) -> Result<()> {
    platform::spawn("scenes", move || {
        for scene in pulsefield::scenes() {
            platform::yield_now();
            match picture(scene) {
                Ok(picture) => reporter.send(Report::ScenePicture(scene.name, Arc::new(picture))),
                Err(error) => log::warn!("the scene {} has no picture: {error}", scene.name),
            }
        }
    })
    .map(drop)
}

fn picture(scene: SceneInfo) -> Result<ColorImage> {
    let mut run = Simulation::builder().input(scene.name).backend(Backend::Cpu).history(0).build()?;
    run.seek(run.step() + scene.typical_step, |_| {
        platform::yield_now();
        ControlFlow::Continue(())
    })?;
    let image = run.image(0)?;
    let pixels = image.around(run.bounds(0)?.unwrap_or(image.area), SIZE).values;
    Ok(ColorImage::from_rgb([SIZE.width as usize, SIZE.height as usize], pixels.as_flattened()))
}
