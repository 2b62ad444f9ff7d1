//! Links as arrows. They are found where the field lies: by a shader on the device, or else on the host.

mod device;
mod host;
mod search;

use super::context::Context;
use super::marks;
use super::scene::Cells;
use super::shot::Shot;
use super::toolkit::Target;
use crate::engine::{PlaneMemory, Planes};
use crate::error::Result;
use search::Search;

/// Room on the device for the arrows of one picture, kept for the next.
#[derive(Default)]
pub(super) struct Arrows(Option<wgpu::Buffer>);

impl Arrows {
    pub fn draw(&mut self, context: &mut Context, shot: &Shot, target: Target) -> Result<()> {
        let scene = context.scene;
        let Some(search) = Search::new(context, shot, target) else { return Ok(()) };
        match &scene.cells {
            Cells::Planes(planes) if planes.encoding.link_words == 0 => Ok(()),
            Cells::Planes(planes @ Planes { memory: PlaneMemory::Device { buffers, slabs, .. }, .. }) => {
                let found = self.0.take().map_or_else(|| device::room(&context.kit.gpu), Ok)?;
                let found = self.0.insert(found);
                let count = device::find(context.kit, &search, planes, (buffers, slabs), found)?;
                marks::draw(context, found, &count, target)
            }
            _ => marks::draw_all(context, &host::find(&search, scene.field)?, target),
        }
    }
}
