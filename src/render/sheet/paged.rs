//! Making a sheet of an open plane from the sheet that is kept of its pages.

use super::grid::Grid;
use super::host::{HostMemory, HostTexels};
use super::pyramid::{Pyramid, Sheet};
use crate::colour::space::unpack_light;
use crate::engine::Planes;
use crate::error::Result;
use crate::field::pages::Pages;
use crate::render::commands::Commands;
use crate::render::texels::cutout::{Cutout, Cutouts, block_side, texels_of};
use crate::render::texels::texel::{Content, OCCUPIED, texel};

/// The coarsest level at which a page is a whole number of blocks.
const TOP_LEVEL: u32 = 5;

/// The pages of a plane, and what is to be shown of them.
pub(super) struct PagedView<'a> {
    pub planes: &'a Planes<'a>,
    pub memory: HostMemory<'a>,
    pub pages: &'a Pages,
    /// It is aligned with the pages.
    pub grid: Grid,
    pub content: Content,
    /// The texel of a block with nothing in it.
    pub empty: u32,
}

impl PagedView<'_> {
    /// The grid's texels, in row order.
    pub fn texels(&self, commands: &mut Commands, pyramid: &mut Pyramid<HostTexels>) -> Result<Vec<u32>> {
        let level = self.grid.level.min(TOP_LEVEL);
        let content = if level == self.grid.level { self.content } else { Content::Light(level) };
        let mut each = vec![Cutout::default(); self.planes.layout.sizes.len()];
        for (page, _) in self.in_sight() {
            each[page as usize] = Cutout::whole(texels_of(self.pages.grid.size, level));
        }
        let needed = Cutouts::new(each);
        let sheet =
            pyramid.refreshed(commands, (self.planes, &self.memory), content, needed.clone(), || needed)?;
        Ok(if level == self.grid.level { self.copied(sheet) } else { self.averaged(sheet) })
    }

    /// The pages in the grid, each with its top left cell as counted from the grid's.
    fn in_sight(&self) -> impl Iterator<Item = (u32, [i128; 2])> {
        let (seen, [left, top]) = (self.grid.area(), self.grid.corner);
        let pages = self.pages.in_use().filter(move |(_, area)| area.intersection(seen).is_some());
        pages.map(move |(page, area)| (page, [i128::from(area.x) - left, i128::from(area.y) - top]))
    }

    /// Visits each row of each page in sight, with the column and the row of its first texel. Those count the sheet's
    /// texels from the grid's corner.
    fn for_each_row(&self, sheet: &Sheet<HostTexels>, level: u32, mut visit: impl FnMut(i128, i128, &[u32])) {
        for (page, [x, y]) in self.in_sight() {
            let cutout = sheet.cutouts.each[page as usize];
            let texels = &sheet.texels.texels()[cutout.offset as usize..][..cutout.texels() as usize];
            for (row, texels) in (y >> level..).zip(texels.chunks(cutout.size[0] as usize)) {
                visit(x >> level, row, texels);
            }
        }
    }

    fn copied(&self, sheet: &Sheet<HostTexels>) -> Vec<u32> {
        let [width, height] = [self.grid.size.width, self.grid.size.height].map(i128::from);
        let mut texels = vec![self.empty; self.grid.size.cells() as usize];
        self.for_each_row(sheet, self.grid.level, |x, y, row| {
            let (first, end) = (x.max(0), width.min(x + row.len() as i128));
            if (0..height).contains(&y) {
                texels[(y * width + first) as usize..(y * width + end) as usize]
                    .copy_from_slice(&row[(first - x) as usize..(end - x) as usize]);
            }
        });
        texels
    }

    fn averaged(&self, sheet: &Sheet<HostTexels>) -> Vec<u32> {
        let [width, height] = [self.grid.size.width, self.grid.size.height].map(i128::from);
        let (levels_up, background) = (self.grid.level - TOP_LEVEL, unpack_light(self.empty));
        let share = block_side(levels_up).powi(-2) as f32;
        // Few of so coarse a grid's blocks are occupied, unless the pattern is larger than any memory.
        let mut means = rustc_hash::FxHashMap::default();
        self.for_each_row(sheet, TOP_LEVEL, |first, y, row| {
            for (x, &fine) in (first..).zip(row).filter(|&(_, fine)| fine & OCCUPIED != 0) {
                let (x, y, light) = (x >> levels_up, y >> levels_up, unpack_light(fine));
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    let mean = means.entry((y * width + x) as usize).or_insert(background);
                    *mean = std::array::from_fn(|part| mean[part] + share * (light[part] - background[part]));
                }
            }
        });
        let mut texels = vec![self.empty; self.grid.size.cells() as usize];
        means.into_iter().for_each(|(index, mean)| texels[index] = texel(mean, true));
        texels
    }
}
