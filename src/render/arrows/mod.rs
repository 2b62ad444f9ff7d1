//! Links as arrows. They are found where the field lies: by a shader on the device, or else on the host.
//!
//! Thousands of long arrows would hide the field and each other. So a first pass measures how much ink the links of each
//! length would take. The shortest are then drawn whole, as far as an allowance goes, and each longer one as a *pointer*: a
//! small arrow within its own cell, which gives only the direction.

mod device;
mod host;
mod search;

use super::commands::Target;
use super::context::Context;
use super::geometry::Axes;
use super::marks;
use super::scene::Cells;
use super::shot::Shot;
use crate::engine::{PlaneMemory, Planes};
use crate::error::Result;
use search::Search;

/// Room on the device for the arrows of one picture, kept for the next.
#[derive(Default)]
pub(super) struct Arrows(Option<wgpu::Buffer>);

impl Arrows {
    pub fn draw(&mut self, context: &mut Context, shot: &Shot, target: Target) -> Result<()> {
        let scene = context.scene;
        let searches = [Search::measured(shot), target.part].map(|part| Search::new(context, shot, part));
        let [Some(measure), Some(search)] = &searches else { return Ok(()) };
        let once = shot.arrangement.lone_torus().filter(|_| shot.arrangement.repeating().is_none());
        let clip = once.map(|plot| {
            let (axes, [width, height]) = (shot.camera.axes(), plot.area().size);
            (
                shot.camera.to_pixel(plot.corner),
                Axes { across: axes.apply([width, 0.0]), down: axes.apply([0.0, height]) },
            )
        });
        match &scene.cells {
            Cells::Planes(planes) if planes.encoding.link_words == 0 => Ok(()),
            Cells::Planes(planes @ Planes { memory: PlaneMemory::Device { buffers, slabs, .. }, .. }) => {
                let found = self.0.take().map_or_else(|| device::room(&context.commands.gpu), Ok)?;
                let found = self.0.insert(found);
                let count =
                    device::find(context.commands, [measure, search], planes, (buffers, slabs), found)?;
                marks::draw(context, found, |pass| pass.draw_indirect(&count, 0), clip, target)
            }
            _ => marks::draw_all(context, &host::find([measure, search], scene.field)?, clip, target),
        }
    }
}
