//! A small picture of a survey's last field, in the colours that `run` would give it.

use crate::colour::shades::Shades;
use crate::colour::space::{Light, from_light, to_light};
use crate::colour::{Look, Rgb};
use crate::field::Size;
use crate::survey::Finding;

pub(super) struct Thumbnail {
    pub size: Size,
    pub pixels: Vec<Rgb>,
}

impl Thumbnail {
    /// The largest picture that fits a square with this side, at a whole number of pixels per cell or of cells per
    /// pixel. Any other scale would draw a regular pattern with false stripes.
    pub fn new(Finding { rule, step, cells, .. }: &Finding, side: u32) -> Self {
        let shades = Shades::new(rule, *step, &Look::default());
        let lights: [Light; 256] = std::array::from_fn(|state| to_light(shades.colour(state as u8, false)));
        let Size { width, height } = cells.size();
        let (zoom, block) = ((side / width.max(height)).max(1), width.max(height).div_ceil(side));
        let size = Size::new(width.div_ceil(block) * zoom, height.div_ceil(block) * zoom);
        let pixel = |x: u32, y: u32| {
            let (left, top) = (x / zoom * block, y / zoom * block);
            let (mut sum, mut count) = ([0.0; 3], 0.0);
            for y in top..(top + block).min(height) {
                for cell in (left..(left + block).min(width)).map(|x| cells.get(x, y)) {
                    let plain = lights[usize::from(cell.state)];
                    let light = if cell.well { to_light(shades.colour(cell.state, true)) } else { plain };
                    (sum, count) = ([0, 1, 2].map(|part| sum[part] + light[part]), count + 1.0);
                }
            }
            from_light(sum.map(|part| part / count))
        };
        let pixels = (0..size.height).flat_map(|y| (0..size.width).map(move |x| pixel(x, y))).collect();
        Self { size, pixels }
    }
}
