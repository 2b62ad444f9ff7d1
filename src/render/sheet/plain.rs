//! Making a sheet's texels from any engine's cells, by reading them.

use super::grid::Grid;
use crate::colour::shades::{Shades, shade};
use crate::error::Result;
use crate::field::{Field, Size};
use crate::render::texels::cutout::{Cutouts, block_side, cells_in, texels_of};
use crate::render::texels::texel::{Content, texel};

/// The cells of a block that are not background.
#[derive(Clone, Copy, Default)]
struct Block {
    cells: u64,
    /// The sum of their light, in 65535ths.
    light: [u64; 3],
    /// The shade of the last one.
    shade: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub field: &'a dyn Field,
    pub shades: &'a Shades,
    pub content: Content,
}

impl Reader<'_> {
    /// The texels of a grid on an open world, in row order.
    pub fn grid(self, grid: Grid) -> Result<Vec<u32>> {
        let cells = block_side(grid.level).powi(2);
        Ok(self.blocks(0, grid)?.into_iter().map(|block| self.texel(block, cells)).collect())
    }

    /// The texels of these cutouts of bounded worlds, in the sheet's order.
    pub fn cutouts(self, cutouts: &Cutouts) -> Result<Vec<u32>> {
        let (mut texels, level) = (vec![0; cutouts.texels as usize], self.content.level());
        for ((world, cutout), &size) in (0..).zip(&cutouts.each).zip(self.field.sizes()) {
            let [across, down] = texels_of(size, level);
            for (rows, top) in cutout.runs(1, down) {
                for (columns, left) in cutout.runs(0, across) {
                    let corner = [columns.start, rows.start].map(|texel| i128::from(texel) << level);
                    let grid =
                        Grid { corner, level, size: Size::new(columns.len() as u32, rows.len() as u32) };
                    for (index, block) in (0..).zip(self.blocks(world, grid)?) {
                        let (x, y) = (index % grid.size.width, index / grid.size.width);
                        let width = cells_in(columns.start + x, size.width, level);
                        let height = cells_in(rows.start + y, size.height, level);
                        let at = cutout.offset + (top + y) * cutout.size[0] + left + x;
                        texels[at as usize] = self.texel(block, f64::from(width) * f64::from(height));
                    }
                }
            }
        }
        Ok(texels)
    }

    fn blocks(self, world: u32, grid: Grid) -> Result<Vec<Block>> {
        let mut blocks = vec![Block::default(); grid.size.cells() as usize];
        let occupied = self.field.areas(world)?.into_iter().filter_map(|area| area.intersection(grid.area()));
        for (corner, size) in occupied.flat_map(|area| area.readable_pieces()) {
            let patch = self.field.read_at(world, corner, size)?;
            let shades = patch.cells().map(|cell| shade(cell.state, cell.well));
            for (index, shade) in (0..).zip(shades).filter(|&(_, shade)| shade != self.shades.background()) {
                let cell =
                    [corner.x + i64::from(index % size.width), corner.y + i64::from(index / size.width)];
                let (block, light) = (&mut blocks[grid.index_of(cell)], self.shades.light(shade));
                let light = [0, 1, 2].map(|part| block.light[part] + u64::from(light[part]));
                *block = Block { cells: block.cells + 1, light, shade };
            }
        }
        Ok(blocks)
    }

    /// The texel of a block that has so many cells in all.
    fn texel(self, block: Block, cells: f64) -> u32 {
        let (background, empty) = (self.shades.light(self.shades.background()), cells - block.cells as f64);
        let mean = |part: usize| {
            (block.light[part] as f64 + empty * f64::from(background[part])) / (65535.0 * cells)
        };
        match block.cells {
            0 => self.content.uniform(self.shades, self.shades.background()),
            _ if self.content.level() == 0 => self.content.uniform(self.shades, block.shade),
            _ => texel([0, 1, 2].map(|part| mean(part) as f32), true),
        }
    }
}
