//! A small picture of each built-in scene, made by running it on the CPU.

use std::sync::Arc;
use std::thread;

use egui::ColorImage;

use super::messages::Report;
use super::reporter::Reporter;
use crate::colour::space::{from_light, to_light};
use crate::engine::{Backend, Options};
use crate::error::Result;
use crate::format::load::{self, Request, SceneInfo};
use crate::format::save;
use crate::run::Run;

const SIZE: [usize; 2] = [320, 200];
/// A picture shows at most this many cells across, so that they can be made out.
const MOST_CELLS: f64 = 800.0;

/// Makes them on a thread of its own, and reports each as it is done. A scene that fails just has no picture.
pub(super) fn start(reporter: Reporter) {
    thread::spawn(move || {
        for scene in load::scenes() {
            picture(scene)
                .into_iter()
                .for_each(|picture| reporter.send(Report::ScenePicture(scene.name, Arc::new(picture))));
        }
    });
}

fn picture(scene: SceneInfo) -> Result<ColorImage> {
    let setup = load::load(&Request { input: Some(scene.name.into()), ..Request::default() })?.setup;
    let mut run =
        Run::new(&setup, &Options { backend: Backend::Cpu, history: Some(0), ..Options::default() })?;
    run.advance(scene.typical_step)?;
    let cells = save::pixels(run.run_state()?, 0)?;
    let live = run.field().bounds(0)?.unwrap_or(cells.area);

    // The picture is centred on the live cells, and shows as many of them as it can without passing the world's sides.
    let (world, shape) = ([cells.size.width, cells.size.height].map(f64::from), SIZE.map(|side| side as f64));
    let needed = 1.1 * (live.width as f64 / shape[0]).max(live.height as f64 / shape[1]);
    let pitch = needed.min(world[0].min(MOST_CELLS) / shape[0]).min(world[1] / shape[1]);
    let middle = [
        (live.x - cells.area.x) as f64 + live.width as f64 / 2.0,
        (live.y - cells.area.y) as f64 + live.height as f64 / 2.0,
    ];
    let under = |axis: usize, pixel: usize| {
        let span = pitch * shape[axis];
        let start = (middle[axis] - span / 2.0).min(world[axis] - span).max(0.0) + pitch * pixel as f64;
        // Two cells are averaged even where one would do, or stripes would beat against the pixels.
        let count = if pitch > 0.7 { 2 * (pitch / 2.0).ceil() as usize } else { 1 };
        start as usize..(start as usize + count).min(world[axis] as usize)
    };
    let mut pixels = Vec::new();
    for (rows, columns) in (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (under(1, y), under(0, x)))) {
        let count = (rows.len() * columns.len()) as f32;
        let colours = rows.flat_map(|y| &cells.values[y * cells.size.width as usize..][columns.clone()]);
        let add = |sum: [f32; 3], light: [f32; 3]| [0, 1, 2].map(|part| sum[part] + light[part] / count);
        pixels.extend(from_light(colours.copied().map(to_light).fold([0.0; 3], add)));
    }
    Ok(ColorImage::from_rgb(SIZE, &pixels))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scene_has_a_picture_with_something_in_it() {
        for scene in load::scenes() {
            let picture = picture(scene).unwrap();
            let pixels: &[egui::Color32] = bytemuck::cast_slice(picture.as_raw());
            let bright = pixels.iter().filter(|pixel| pixel.intensity() > 0.2).count();
            assert!(
                bright > pixels.len() / 200 && pixels.iter().any(|&pixel| pixel != pixels[0]),
                "{}",
                scene.name
            );
        }
    }
}
