//! Rectangles of blocks anywhere on the plane, for the sheets that are made afresh for each picture.

use crate::field::{Area, Size};
use crate::render::geometry::{Anchor, Position, Rectangle};
use crate::render::texels::cutout::{BORDER, block_side};

/// Blocks of one level, in rows. Far zoomed out they reach past the end of the plane, so positions are 128 bits.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The top left cell of the first block.
    pub corner: [i128; 2],
    pub level: u32,
    /// Blocks across and down.
    pub size: Size,
}

impl Grid {
    /// What it takes to draw an area of the map, when one block's corner lies at the cell `aligned`.
    pub fn showing(anchor: Anchor, area: Rectangle, level: u32, aligned: [i64; 2]) -> Self {
        let corner = [0, 1].map(|axis| {
            let cell = i128::from(anchor.0[axis]) + area.corner[axis].floor() as i128;
            let block = ((cell - i128::from(aligned[axis])) >> level) - BORDER as i128;
            i128::from(aligned[axis]) + (block << level)
        });
        let [across, down] = area.size.map(|side| (side / block_side(level) + 2.0 * BORDER + 2.0) as u32);
        Self { corner, level, size: Size::new(across, down) }
    }

    /// Where it begins on the map.
    pub fn position(&self, anchor: Anchor) -> Position {
        [0, 1].map(|axis| (self.corner[axis] - i128::from(anchor.0[axis])) as f64)
    }

    /// The cells that it covers, as far as the plane goes.
    pub fn area(&self) -> Area {
        let side = |axis: usize, blocks: u32| {
            (self.corner[axis] + (i128::from(blocks) << self.level)).clamp(i64::MIN.into(), i64::MAX.into())
                as i64
        };
        Area::between(side(0, 0), side(1, 0), side(0, self.size.width), side(1, self.size.height))
    }

    /// The index of the block that holds a cell which it covers.
    pub fn index_of(&self, cell: [i64; 2]) -> usize {
        let [x, y] = [0, 1].map(|axis| ((i128::from(cell[axis]) - self.corner[axis]) >> self.level) as usize);
        y * self.size.width as usize + x
    }
}
