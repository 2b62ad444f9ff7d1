//! The field at the scale at which it is shown, as a texture, whichever engine holds it.
//!
//! A *sheet* of level `k` has one texel for each *block* of 2^k by 2^k cells, and holds a *cutout* of each world.
//! Once a picture has its sheet, what it costs does not depend on the field's size or engine.
//!
//! | the engine offers | the sheet is filled | between pictures |
//! | --- | --- | --- |
//! | bit planes on the device | by compute shaders (`device`) | a `pyramid` is kept, and only changed tiles are read |
//! | bit planes on the host | on all cores (`host`) | likewise, and only changed rows are sent |
//! | the pages of an open plane | likewise, and then put together (`paged`) | likewise, but all in sight is sent |
//! | a quadtree | from its nodes (`tree`) | the mean of each node is kept |
//! | only its cells | by reading them (`plain`) | nothing is kept |
//!
//! Under a look that shows time, the sheet is painted from the ledger of `ages` instead, whatever the engine.

mod average;
mod device;
mod grid;
mod host;
mod paged;
mod plain;
mod pyramid;
mod tree;

use std::collections::BTreeMap;
use std::sync::Arc;

use device::{DeviceMemory, DeviceTexels};
use grid::Grid;
use host::{HostMemory, HostTexels};
use paged::PagedView;
use plain::Reader;
use pyramid::Pyramid;
#[cfg(test)]
pub(super) use pyramid::base_level;
use tree::NodeMeans;

use super::ages::MAX_LEVEL;
use super::context::Context;
use super::geometry::{Position, Rectangle};
use super::projection::Projection;
use super::scene::Cells;
use super::texels::cutout::{Cutout, Cutouts, block_side};
use super::texels::texel::Content;
use super::texels::texture::{MAX_TEXELS, WIDTH, rows_for};
use crate::engine::{PlaneMemory, Planes};
use crate::error::Result;
use crate::field::Size;

/// The parts of a picture share one sheet of up to this size, so that it need not be filled again for each.
const SHARED_TEXELS: u64 = 40 << 20;

/// A sheet that is ready to be drawn from.
pub(super) struct Shown {
    pub texture: wgpu::TextureView,
    pub cutouts: Arc<Cutouts>,
    pub content: Content,
    /// Where texel 0, 0 of a world begins on the map, counted from the corner of its plot.
    pub corner: Position,
    /// Whether its cutouts are of tori, and so may reach across their edges.
    pub wraps: bool,
}

/// What is kept of the field from one picture to the next.
#[derive(Default)]
pub(super) struct Sheets {
    /// For each of the engine's two sides.
    device: [Option<Pyramid<DeviceTexels>>; 2],
    host: [Option<Pyramid<HostTexels>>; 2],
    nodes: NodeMeans,
    /// The textures that were last painted from a ledger.
    painted: BTreeMap<Content, wgpu::TextureView>,
    /// The sheets drawn from since [`Self::tidy`].
    used: Vec<Content>,
}

impl Sheets {
    /// A sheet for the `part` of a picture, in pixels. It holds shades if `close`, and otherwise the light of the
    /// largest blocks that are no larger than a pixel.
    pub fn show(
        &mut self,
        context: &mut Context,
        projection: Projection,
        part: Rectangle,
        close: bool,
    ) -> Result<Shown> {
        let scene = context.scene;
        if !matches!(scene.cells, Cells::Tree(_)) {
            self.nodes = NodeMeans::default();
        }
        let level = -projection.least_scale().log2() as u32;
        let content = if close { Content::Shades } else { Content::Light(level) };
        let sizes = match &scene.cells {
            _ if let Some(ages) = context.ages => &ages.ledger.coverage.sizes,
            Cells::Planes(planes) if planes.pages.is_none() => &planes.layout.sizes,
            _ if projection.arrangement.topology().is_open() => {
                return self.open(context, projection, part, content);
            }
            _ => scene.field.sizes(),
        };
        self.stored(context, projection, part, content, sizes)
    }

    /// A sheet of just what is in sight of an open world that is not stored as a rectangle of planes.
    fn open(
        &mut self,
        context: &mut Context,
        projection: Projection,
        part: Rectangle,
        content: Content,
    ) -> Result<Shown> {
        let (scene, shades) = (context.scene, context.shades);
        self.device = Default::default();
        if !matches!(scene.cells, Cells::Planes(_)) {
            self.host = Default::default();
        }
        let aligned_with =
            |cell| Grid::showing(projection.anchor, projection.under(part), content.level(), cell);
        let (grid, texels) = match &scene.cells {
            Cells::Planes(
                planes @ Planes { pages: Some(pages), memory: PlaneMemory::Host { buffers, stamps }, .. },
            ) => {
                // Pages begin at multiples of 32.
                let (grid, empty) = (aligned_with([0; 2]), content.uniform(shades, shades.background()));
                let view =
                    PagedView { planes, memory: HostMemory { buffers, stamps }, pages, grid, content, empty };
                self.used.push(content);
                (
                    grid,
                    view.texels(
                        context.commands,
                        Pyramid::kept_in(&mut self.host[planes.side], planes, shades),
                    )?,
                )
            }
            &Cells::Tree(tree) => {
                let grid = aligned_with(tree.centre().into());
                (grid, self.nodes.texels(tree, shades, content, grid))
            }
            _ => {
                let grid = aligned_with([0; 2]);
                (grid, Reader { field: scene.field, shades, content }.grid(grid)?)
            }
        };
        let cutouts = Cutouts::new(vec![Cutout::whole([grid.size.width, grid.size.height])]).into();
        Ok(Shown {
            texture: upload(context, texels)?,
            cutouts,
            content,
            corner: grid.position(projection.anchor),
            wraps: false,
        })
    }

    /// A sheet of worlds that are stored as rectangles of these sizes. It may be of another level than is `wanted`.
    fn stored(
        &mut self,
        context: &mut Context,
        projection: Projection,
        part: Rectangle,
        wanted: Content,
        sizes: &[Size],
    ) -> Result<Shown> {
        let (scene, shades, arrangement) = (context.scene, context.shades, projection.arrangement);
        let first_cell = context.ages.map(|ages| ages.ledger.coverage.corner);
        let corner =
            projection.anchor.position_of(first_cell.map_or(scene.planes_corner, |cell| [cell.x, cell.y]));
        let wraps = arrangement.wraps() && context.ages.is_none_or(|ages| ages.ledger.coverage.is_whole);
        let showing = |area: Rectangle, level| {
            let mut each = vec![Cutout::default(); sizes.len()];
            for (plot, seen) in arrangement.within(area.grown(block_side(level))) {
                let from_corner = [0, 1].map(|axis| seen.corner[axis] - plot.corner[axis] - corner[axis]);
                let (seen, world) = (Rectangle { corner: from_corner, ..seen }, plot.world as usize);
                each[world] = Cutout::showing(seen, sizes[world], wraps, level);
            }
            Cutouts::new(each)
        };

        // At the top level, every world is one texel.
        let longest = sizes.iter().map(|size| size.width.max(size.height)).max().unwrap_or(1);
        let top = longest.next_power_of_two().ilog2();
        let mut level = wanted.level().min(if context.ages.is_some() { top.min(MAX_LEVEL) } else { top });
        let (seen, is_kept) =
            (projection.under(projection.picture), scene.version().is_some() && context.ages.is_none());
        let shared = is_kept && showing(seen, level).texels <= SHARED_TEXELS;
        let area = if shared { seen } else { projection.under(part) };
        while showing(area, level).texels > MAX_TEXELS {
            level += 1;
        }
        let content = if level == wanted.level() { wanted } else { Content::Light(level) };
        let needed = showing(area, level);
        let roomy = || showing(area.grown(area.size[0].min(area.size[1]) / 6.0), level);
        self.used.push(content);

        let (texture, cutouts) = match &scene.cells {
            _ if let Some(ages) = context.ages => {
                (self.device, self.host) = Default::default();
                let sheet = ages.paint(context.commands, self.painted.remove(&content), content, &needed)?;
                self.painted.insert(content, sheet.clone());
                (sheet, needed.into())
            }
            Cells::Planes(planes) => match &planes.memory {
                PlaneMemory::Device { buffers, slabs, tile_slabs, stamps } => {
                    self.host = Default::default();
                    let memory = DeviceMemory { buffers, slabs, tile_slabs, stamps };
                    let pyramid = Pyramid::kept_in(&mut self.device[planes.side], planes, shades);
                    pyramid.sheet(context.commands, (planes, &memory), content, needed, roomy)?
                }
                PlaneMemory::Host { buffers, stamps } => {
                    self.device = Default::default();
                    let pyramid = Pyramid::kept_in(&mut self.host[planes.side], planes, shades);
                    pyramid.sheet(
                        context.commands,
                        (planes, &HostMemory { buffers, stamps }),
                        content,
                        needed,
                        roomy,
                    )?
                }
            },
            Cells::Tree(_) | Cells::Plain => {
                let texels = Reader { field: scene.field, shades, content }.cutouts(&needed)?;
                (upload(context, texels)?, needed.into())
            }
        };
        // An open world that is smaller than a pixel is drawn as one block of the pixel's size, so that it shows.
        let content = if wanted.level() > top && arrangement.topology().is_open() { wanted } else { content };
        Ok(Shown { texture, cutouts, content, corner, wraps })
    }

    /// Frees the fine sheets that the last picture did not draw from, if it drew from any.
    pub fn tidy(&mut self) {
        if !self.used.is_empty() {
            self.device.iter_mut().flatten().for_each(|pyramid| pyramid.keep_fine(&self.used));
            self.host.iter_mut().flatten().for_each(|pyramid| pyramid.keep_fine(&self.used));
            self.painted.retain(|content, _| self.used.contains(content));
            self.used.clear();
        }
    }
}

/// A sheet for one picture only.
fn upload(context: &Context, mut texels: Vec<u32>) -> Result<wgpu::TextureView> {
    let rows = rows_for(texels.len() as u64)?;
    texels.resize((rows * WIDTH) as usize, 0);
    context.commands.gpu.texture_with("a sheet", WIDTH, wgpu::TextureFormat::R32Uint, &texels)
}
