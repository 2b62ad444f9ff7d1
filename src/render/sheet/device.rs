//! Filling sheets with compute shaders, straight from the GPU engine's buffers.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, Buffer, TextureFormat, TextureUsages, TextureView};

use super::pyramid::{Fill, Sheet, Texels};
use crate::error::Result;
use crate::gpu::shader::{Shader, wgsl};
use crate::render::commands::{Commands, LANES, MAX_GROUPS, buffers};
use crate::render::texels::cutout::Cutouts;
use crate::render::texels::texel::Content;
use crate::render::texels::texture::{self, with_sheet};

/// Texels in a row of the table of means.
const TABLE_WIDTH: u32 = 256;

/// The parts of [`crate::engine::PlaneMemory::Device`].
pub(super) struct DeviceMemory<'a> {
    pub buffers: &'a [Buffer],
    pub slabs: &'a Buffer,
    pub tile_slabs: &'a Buffer,
    pub stamps: &'a Buffer,
}

/// The tiles that `shaders/render/stale.wgsl` is to look through.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Search {
    first_tile: u32,
    tiles: u32,
    since: u32,
}

pub(super) struct DeviceTexels {
    texture: TextureView,
    cutouts: Buffer,
    /// The table of means, once the sheet has been filled from the planes.
    means: Option<TextureView>,
}

impl Texels for DeviceTexels {
    type Memory<'a> = DeviceMemory<'a>;

    fn new(commands: &Commands, cutouts: &Cutouts, replaced: Option<Self>) -> Result<Self> {
        let (old, means) = replaced.map_or((None, None), |old| (Some(old.texture), old.means));
        let rows = texture::rows_for(cutouts.texels)?;
        let texture = texture::with_rows(&commands.gpu, rows, TextureUsages::STORAGE_BINDING, old)?;
        Ok(Self { texture, cutouts: commands.gpu.storage_with("cutouts", &cutouts.each)?, means })
    }

    fn fill(
        &mut self,
        commands: &mut Commands,
        memory: &DeviceMemory,
        fill: Fill,
        finer: Option<&Sheet<Self>>,
    ) -> Result<()> {
        let (shader, source_name, source) = match finer {
            Some(finer) => (halve_shader(fill), "finer", finer.texels.texture.clone()),
            None => (average_shader(fill), "means", self.means(commands, fill)?),
        };
        let find_stale =
            tiles_shader("stale", fill).constant("LANES", LANES).include(wgsl!("render/stale.wgsl"));
        let plans = &fill.planes.layout.buffers;
        let most_tiles = plans.iter().map(|plan| plan.tiles.len() as u32).max().unwrap_or(0);
        let stale = commands.gpu.storage("stale tiles", most_tiles.min(MAX_GROUPS).into())?;

        for (index, plan) in plans.iter().enumerate() {
            for first_tile in plan.tiles.clone().step_by(MAX_GROUPS as usize) {
                let tiles = (plan.tiles.end - first_tile).min(MAX_GROUPS);
                let search = commands
                    .gpu
                    .uniform_with("a search", &Search { first_tile, tiles, since: fill.since })?;
                let dispatch = commands.indirect([0, 1, 1, 0])?;
                let mut resources = buffers([
                    ("slabs", memory.slabs),
                    ("tile_slabs", memory.tile_slabs),
                    ("stamps", memory.stamps),
                    ("cells_above", &memory.buffers[index.saturating_sub(1)]),
                    ("cells", &memory.buffers[index]),
                    ("cells_below", &memory.buffers[(index + 1).min(plans.len() - 1)]),
                    ("cutouts", &self.cutouts),
                    ("search", &search),
                    ("stale", &stale),
                    ("dispatch", &dispatch),
                ]);
                resources.push(("sheet", BindingResource::TextureView(&self.texture)));
                resources.push((source_name, BindingResource::TextureView(&source)));
                resources
                    .extend(finer.map(|finer| ("finer_cutouts", finer.texels.cutouts.as_entire_binding())));
                commands.compute(&find_stale, &resources)?.dispatch_workgroups(tiles.div_ceil(LANES), 1, 1);
                commands.compute(&shader, &resources)?.dispatch_workgroups_indirect(&dispatch, 0);
            }
            // A whole huge field in one submission could take long enough for a driver to reset the device.
            if plans.len() > 1 && finer.is_none() {
                commands.submit();
            }
        }
        Ok(())
    }

    fn texture(&mut self, _: &Commands) -> Result<TextureView> {
        Ok(self.texture.clone())
    }
}

impl DeviceTexels {
    fn means(&mut self, commands: &Commands, fill: Fill) -> Result<TextureView> {
        let make = || {
            let mut means = fill.colours.means(fill.content);
            means.resize(means.len().max(TABLE_WIDTH as usize), [0; 4]);
            commands.gpu.texture_with("a table of colours", TABLE_WIDTH, TextureFormat::Rgba16Uint, &means)
        };
        let means = self.means.take().map_or_else(make, Ok)?;
        Ok(self.means.insert(means).clone())
    }
}

/// The start of a shader that works on the field's tiles.
fn tiles_shader(label: &'static str, fill: Fill) -> Shader {
    with_sheet(Shader::new(label))
        .layout(&fill.planes.encoding, fill.planes.layout.tiling)
        .constant("LEVEL", fill.content.level())
        .include(wgsl!("render/tiles.wgsl"))
}

/// The invocations for one tile: no more than have work, when each word of a row of blocks needs so many.
fn lanes(fill: Fill, per_word: u32) -> u32 {
    let tiling = fill.planes.layout.tiling;
    (tiling.tile_words * per_word * tiling.tile_rows.div_ceil(1 << fill.content.level())).min(LANES)
}

fn halve_shader(fill: Fill) -> Shader {
    let blocks_in_word = 32 >> fill.content.level().min(5);
    tiles_shader("halve", fill)
        .constant("LANES", lanes(fill, blocks_in_word))
        .include(wgsl!("render/halve.wgsl"))
}

fn average_shader(fill: Fill) -> Shader {
    let (block, group) = (1 << fill.content.level(), fill.colours.group(fill.content));
    let straddles = fill.planes.layout.slabs.iter().any(|slab| slab.top % block != 0);
    tiles_shader("average", fill)
        .constants([("GROUP", group), ("GROUPS_IN_BLOCK", block / group), ("BLOCKS_IN_WORD", 32 / block)])
        .constants([("LANES", lanes(fill, 1)), ("TABLE_WIDTH", TABLE_WIDTH)])
        .constant("EMPTY_CODE", fill.colours.empty_code)
        .constants([("SHADES", (fill.content == Content::Shades).into()), ("STRADDLES", straddles.into())])
        .include(wgsl!("render/average.wgsl"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;
    use crate::render::sheet::Cutout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader = with_sheet(Shader::new("stale"))
            .layout(&crate::render::tests::ENCODING, crate::render::tests::TILING)
            .constants([("LEVEL", 0), ("LANES", LANES)])
            .include(wgsl!("render/tiles.wgsl"))
            .include(wgsl!("render/stale.wgsl"));
        assert_same_layout!(shader, Search { first_tile, tiles, since });
        assert_same_layout!(shader, Cutout { origin, size, offset });
    }
}
