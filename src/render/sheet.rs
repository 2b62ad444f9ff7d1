//! Where block averages lie in a texture.
//!
//! A *sheet* of level `k` has a texel for each block of 2^k by 2^k cells. It holds a *window* of each world: a
//! rectangle of texels, which may be empty, be the whole world, or reach across the wrapped edges. Windows lie
//! one after another, row by row, in a run that is folded to the texture's width. So worlds of any number and
//! shape share one texture.

use bytemuck::{Pod, Zeroable};

use super::{Area, Arrangement};
use crate::field::Size;
use crate::gpu::shader::{Shader, wgsl};

/// WebGPU's default limit on a texture's side.
pub(super) const WIDTH: u32 = 8192;
pub(super) const MAX_TEXELS: u64 = WIDTH as u64 * WIDTH as u64;

/// Texels kept around what is in sight, for the footprints of the outermost pixels.
const BORDER: f64 = 3.0;

/// The texels of one world that a sheet holds. `shaders/render/tiles.wgsl` has its twin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Window {
    pub origin: [u32; 2],
    pub size: [u32; 2],
    /// Where it begins in the sheet.
    pub offset: u32,
    padding: u32,
}

/// A window for each world, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Windows {
    pub each: Vec<Window>,
    pub texels: u64,
}

impl Windows {
    pub fn whole(sizes: &[Size], level: u32) -> Self {
        Self::pack(
            sizes.iter().map(|&size| Window { size: texels_of(size, level), ..Window::default() }).collect(),
        )
    }

    /// What it takes to draw an area of the plane.
    pub fn showing(area: Area, arrangement: &Arrangement, sizes: &[Size], level: u32) -> Self {
        let block = f64::from(1u32 << level);
        let mut each = vec![Window::default(); sizes.len()];
        for (plot, seen) in arrangement.within(area.grown(block)) {
            let window = &mut each[plot.world as usize];
            for (axis, whole) in texels_of(plot.size, level).into_iter().enumerate() {
                let start =
                    (seen.corner[axis] - plot.corner[axis]).rem_euclid(plot.area().size[axis]) / block;
                // One more for each end's rounding, and for the world's last texel, which may be narrow.
                let count = seen.size[axis] / block + 2.0 * BORDER + 3.0;
                if count < whole.into() {
                    window.origin[axis] = (start - BORDER - 1.0).floor().rem_euclid(whole.into()) as u32;
                }
                window.size[axis] = (count as u32).min(whole);
            }
        }
        Self::pack(each)
    }

    /// Whether these hold every texel that `needed` does.
    pub fn cover(&self, needed: &Self, sizes: &[Size], level: u32) -> bool {
        let covers = |((held, needed), &size): ((&Window, &Window), &Size)| {
            texels_of(size, level).into_iter().enumerate().all(|(axis, whole)| {
                let start = (needed.origin[axis] + whole - held.origin[axis]) % whole;
                needed.size[axis] == 0
                    || held.size[axis] == whole
                    || start + needed.size[axis] <= held.size[axis]
            })
        };
        self.each.iter().zip(&needed.each).zip(sizes).all(covers)
    }

    fn pack(mut each: Vec<Window>) -> Self {
        let mut texels = 0;
        for window in &mut each {
            window.offset = texels as u32;
            texels += u64::from(window.size[0]) * u64::from(window.size[1]);
        }
        Self { each, texels }
    }
}

/// The texels across and down a world.
pub(super) fn texels_of(world: Size, level: u32) -> [u32; 2] {
    [world.width, world.height].map(|side| side.div_ceil(1 << level))
}

/// Adds what a shader needs to read or write a sheet.
pub(super) fn with_sheet(shader: Shader) -> Shader {
    shader
        .constant("SHEET_WIDTH", WIDTH)
        .include(wgsl!("common/colour.wgsl"))
        .include(wgsl!("render/sheet.wgsl"))
}
