//! Filling sheets on all cores from bit planes in the host's memory, and sending the rows that have changed.

use std::ops::Range;

use rayon::prelude::*;
use wgpu::{TextureUsages, TextureView};

use super::average::Averager;
use super::pyramid::{Fill, Sheet, Texels};
use crate::colour::space::unpack_light;
use crate::error::Result;
use crate::field::{Place, Size};
use crate::render::commands::Commands;
use crate::render::texels::cutout::{Cutouts, cells_in, texels_of};
use crate::render::texels::texel::{OCCUPIED, texel};
use crate::render::texels::texture::{self, WIDTH};

/// The parts of [`crate::engine::PlaneMemory::Host`].
pub(super) struct HostMemory<'a> {
    pub buffers: &'a [Vec<u32>],
    pub stamps: &'a [u32],
}

pub(super) struct HostTexels {
    /// Whole rows of the texture.
    texels: Vec<u32>,
    /// For each row of the texture, whether it has changed since it was sent.
    unsent: Vec<bool>,
    /// Only a sheet that is shown gets one.
    texture: Option<TextureView>,
    averager: Option<Averager>,
}

/// One row of one world's cutout.
struct Row<'a> {
    world: u32,
    /// Counted in the world's texels.
    y: u32,
    /// Where it begins in the sheet.
    offset: usize,
    texels: &'a mut [u32],
}

impl HostTexels {
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }
}

impl Texels for HostTexels {
    type Memory<'a> = HostMemory<'a>;

    fn new(_: &Commands, cutouts: &Cutouts, replaced: Option<Self>) -> Result<Self> {
        let rows = texture::rows_for(cutouts.texels)? as usize;
        let (texture, averager) = replaced.map_or((None, None), |old| (old.texture, old.averager));
        Ok(Self { texels: vec![0; rows * WIDTH as usize], unsent: vec![true; rows], texture, averager })
    }

    fn fill(
        &mut self,
        _: &mut Commands,
        memory: &HostMemory,
        fill: Fill,
        finer: Option<&Sheet<Self>>,
    ) -> Result<()> {
        let (layout, level) = (&*fill.planes.layout, fill.content.level());
        if finer.is_none() && self.averager.is_none() {
            self.averager = Some(Averager::new(fill.colours, fill.content));
        }
        let fill_row = |Row { world, y, offset, texels }: Row| {
            let size = layout.sizes[world as usize];
            let mut changed = false;
            for (run, start) in fill.cutouts.each[world as usize].runs(0, texels_of(size, level)[0]) {
                for columns in stale_columns(fill, memory.stamps, world, y, run.clone()) {
                    let texels = &mut texels[(start + columns.start - run.start) as usize..][..columns.len()];
                    let first = Place::new(world, columns.start, y);
                    if let Some(finer) = finer {
                        halve(finer, size, level, first, texels);
                    } else if let Some(averager) = &self.averager {
                        averager.fill(layout, memory.buffers, first, texels);
                    }
                    changed = true;
                }
            }
            changed.then(|| offset / WIDTH as usize..(offset + texels.len()).div_ceil(WIDTH as usize))
        };
        let changed: Vec<_> = rows(&mut self.texels, fill).into_par_iter().filter_map(fill_row).collect();
        changed.into_iter().for_each(|rows| self.unsent[rows].fill(true));
        Ok(())
    }

    fn texture(&mut self, commands: &Commands) -> Result<TextureView> {
        let rows = self.unsent.len() as u32;
        let texture = texture::with_rows(&commands.gpu, rows, TextureUsages::COPY_DST, self.texture.take())?;
        let mut first = 0;
        for alike in self.unsent.chunk_by(PartialEq::eq) {
            if alike[0] {
                let texels = &self.texels[first * WIDTH as usize..][..alike.len() * WIDTH as usize];
                texture::write_rows(&commands.gpu, &texture, first as u32, texels);
            }
            first += alike.len();
        }
        self.unsent.fill(false);
        Ok(self.texture.insert(texture).clone())
    }
}

/// Cuts a sheet into the rows of its cutouts.
fn rows<'a>(mut texels: &'a mut [u32], fill: Fill) -> Vec<Row<'a>> {
    let (mut rows, mut offset) = (Vec::new(), 0);
    for ((world, cutout), &size) in (0..).zip(&fill.cutouts.each).zip(&fill.planes.layout.sizes) {
        let width = cutout.size[0] as usize;
        for y in cutout.runs(1, texels_of(size, fill.content.level())[1]).flat_map(|(run, _)| run) {
            let row = texels.split_off_mut(..width).expect("a sheet has room for its cutouts");
            rows.push(Row { world, y, offset, texels: row });
            offset += width;
        }
    }
    rows
}

/// The runs among some `columns` of a row of texels that hold cells of stale tiles.
fn stale_columns(fill: Fill, stamps: &[u32], world: u32, y: u32, columns: Range<u32>) -> Vec<Range<u32>> {
    if fill.since == 0 {
        return vec![columns];
    }
    let (layout, level) = (&fill.planes.layout, fill.content.level());
    let (slab, tile_width) = (&layout.slabs_of(world)[0], 32 * layout.tiling.tile_words);
    // The tiles along one axis that some texels lie on.
    let tiles = |texels: Range<u32>, side: u32, tile_side: u32| {
        (texels.start << level) / tile_side..(texels.end << level).min(side).div_ceil(tile_side)
    };
    let tile_rows = tiles(y..y + 1, slab.height, layout.tiling.tile_rows);
    let mut runs: Vec<Range<u32>> = Vec::new();
    for column in tiles(columns.clone(), slab.width, tile_width) {
        let stamp = |row: u32| stamps[(slab.first_tile + row * slab.tiles_across + column) as usize];
        if tile_rows.clone().any(|row| stamp(row) >= fill.since) {
            let start = ((column * tile_width) >> level).max(columns.start);
            let end = ((column + 1) * tile_width).div_ceil(1 << level).min(columns.end);
            match runs.last_mut() {
                Some(last) if last.end >= start => last.end = end,
                _ => runs.push(start..end),
            }
        }
    }
    runs
}

/// Makes texels of a world, from `first` rightward, out of the four below each. `shaders/render/halve.wgsl` does the
/// same on the device.
fn halve(finer: &Sheet<HostTexels>, size: Size, level: u32, first: Place, texels: &mut [u32]) {
    let cutout = finer.cutouts.each[first.world as usize];
    for (x, coarse) in (first.x..).zip(texels) {
        let (mut sum, mut cells, mut flags) = ([0.0; 3], 0.0, 0);
        for quarter in 0..4 {
            let (x, y) = (2 * x + quarter % 2, 2 * first.y + quarter / 2);
            // Each quarter counts for the cells that it has, which at a world's edge may be few or none.
            let weight =
                cells_in(x, size.width, level - 1) as f32 * cells_in(y, size.height, level - 1) as f32;
            if weight > 0.0 {
                let fine = finer.texels.texels[(cutout.offset + y * cutout.size[0] + x) as usize];
                sum.iter_mut().zip(unpack_light(fine)).for_each(|(sum, part)| *sum += weight * part);
                (cells, flags) = (cells + weight, flags | fine);
            }
        }
        *coarse = texel(sum.map(|part| part / cells), flags & OCCUPIED != 0);
    }
}
