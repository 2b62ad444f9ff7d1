//! Which texels of each world a sheet holds, and where they lie in it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::field::Size;
use crate::render::geometry::Rectangle;

/// Texels kept around what is in sight, for the footprints of the outermost pixels.
pub(in crate::render) const BORDER: f64 = 3.0;

/// The rectangle of one world's texels that a sheet holds. It may be empty, be the whole world, or reach across
/// the edges of a torus. `shaders/render/tiles.wgsl` has the same struct.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct Cutout {
    pub origin: [u32; 2],
    pub size: [u32; 2],
    /// Where it begins in the sheet.
    pub offset: u32,
    padding: u32,
}

impl Cutout {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { size, ..Self::default() }
    }

    /// What it takes to draw an area, counted from the world's corner, of a world of this size.
    pub fn showing(area: Rectangle, world: Size, wraps: bool, level: u32) -> Self {
        let (block, mut cutout) = (block_side(level), Self::default());
        for (axis, whole) in texels_of(world, level).into_iter().enumerate() {
            let side = f64::from([world.width, world.height][axis]);
            let start = if wraps { area.corner[axis].rem_euclid(side) } else { area.corner[axis] };
            let first = (start / block - BORDER - 1.0).floor();
            // There is one more for the rounding at each end, and one for the world's last texel, which may be narrow.
            let count = area.size[axis] / block + 2.0 * BORDER + 3.0;
            (cutout.origin[axis], cutout.size[axis]) = if !wraps {
                let [first, end] = [first, first + count].map(|at| (at as u32).min(whole));
                (first % whole, end - first)
            } else if count < whole.into() {
                (first.rem_euclid(whole.into()) as u32, count as u32)
            } else {
                (0, whole)
            };
        }
        if cutout.texels() == 0 { Self::default() } else { cutout }
    }

    pub fn texels(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The one or two runs of a world's `whole` texels that it holds along an axis. Each comes with its place in
    /// the cutout.
    pub fn runs(&self, axis: usize, whole: u32) -> impl Iterator<Item = (Range<u32>, u32)> + use<> {
        let (origin, size) = (self.origin[axis], self.size[axis]);
        let before_edge = size.min(whole - origin);
        [(origin..origin + before_edge, 0), (0..size - before_edge, before_edge)]
            .into_iter()
            .filter(|(run, _)| !run.is_empty())
    }
}

/// A cutout for each world, in order. They lie one after another in the sheet, each row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::render) struct Cutouts {
    pub each: Vec<Cutout>,
    pub texels: u64,
}

impl Cutouts {
    pub fn new(mut each: Vec<Cutout>) -> Self {
        let mut texels = 0;
        for cutout in &mut each {
            cutout.offset = texels as u32;
            texels += cutout.texels();
        }
        Self { each, texels }
    }

    pub fn whole(sizes: &[Size], level: u32) -> Self {
        Self::new(sizes.iter().map(|&size| Cutout::whole(texels_of(size, level))).collect())
    }

    /// Whether these hold every texel that `needed` does.
    pub fn cover(&self, needed: &Self, sizes: &[Size], level: u32) -> bool {
        let covers = |((held, needed), &size): ((&Cutout, &Cutout), &Size)| {
            texels_of(size, level).into_iter().enumerate().all(|(axis, whole)| {
                let start = (needed.origin[axis] + whole - held.origin[axis]) % whole;
                needed.size[axis] == 0
                    || held.size[axis] == whole
                    || start + needed.size[axis] <= held.size[axis]
            })
        };
        self.each.iter().zip(&needed.each).zip(sizes).all(covers)
    }
}

/// Cells along the side of a block.
pub(in crate::render) fn block_side(level: u32) -> f64 {
    f64::from(level).exp2()
}

/// The texels across and down a world.
pub(in crate::render) fn texels_of(world: Size, level: u32) -> [u32; 2] {
    [world.width, world.height].map(|side| side.div_ceil(1 << level))
}

/// How many of a world's `side` cells lie in one texel along an axis. The last texel may be narrow.
pub(in crate::render) fn cells_in(texel: u32, side: u32, level: u32) -> u32 {
    side.saturating_sub(texel << level).min(1 << level)
}
