//! Small pictures of a field, made on the host: for a notebook, a survey's sheet, or a list of scenes.

use std::ops::Range;
use std::path::Path;

use super::Array;
use crate::colour::Rgb;
use crate::colour::space::{from_light, to_light};
use crate::error::Result;
use crate::field::{Area, Size};
use crate::format::png::encode_png;
use crate::platform::output::PendingFile;

impl Array<Rgb> {
    /// The largest picture that fits a square with this side, at a whole number of pixels per cell or of cells per
    /// pixel. Any other scale would draw a regular pattern with false stripes.
    #[must_use]
    pub fn fitted(&self, side: u32) -> Self {
        let (Size { width, height }, side) = (self.size, side.max(1));
        let (zoom, block) = ((side / width.max(height)).max(1), width.max(height).div_ceil(side));
        let size = Size::new(width.div_ceil(block) * zoom, height.div_ceil(block) * zoom);
        self.resampled(size, |_, pixel| pixel / zoom * block..(pixel / zoom + 1) * block)
    }

    /// A picture of this size that is centred on the `live` cells, and shows as many of them as it can without passing the
    /// sides of this one.
    #[must_use]
    pub fn around(&self, live: Area, size: Size) -> Self {
        /// No more cells than this are shown across, so that they can be made out.
        const MOST_CELLS: f64 = 800.0;
        let [own, shape] = [self.size, size].map(|size| [size.width, size.height].map(f64::from));
        let needed = 1.1 * (live.width as f64 / shape[0]).max(live.height as f64 / shape[1]);
        let pitch = needed.min(own[0].min(MOST_CELLS) / shape[0]).min(own[1] / shape[1]);
        let middle = [
            (live.x - self.area.x) as f64 + live.width as f64 / 2.0,
            (live.y - self.area.y) as f64 + live.height as f64 / 2.0,
        ];
        // Two cells are averaged even where one would do, or stripes would beat against the pixels.
        let count = if pitch > 0.7 { 2 * (pitch / 2.0).ceil() as u32 } else { 1 };
        self.resampled(size, |axis, pixel| {
            let span = pitch * shape[axis];
            let first = (middle[axis] - span / 2.0).min(own[axis] - span).max(0.0) + pitch * f64::from(pixel);
            first as u32..first as u32 + count
        })
    }

    /// The bytes of a PNG file.
    ///
    /// # Errors
    /// If the encoder fails.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        PendingFile::capture(Path::new("a PNG"), |file| {
            encode_png(file, self.size, |png| png.write_rgb(&self.values))
        })
    }

    /// Each new pixel is the mean light of the old ones that `under` gives for its column (axis 0) and its row (axis 1).
    fn resampled(&self, size: Size, under: impl Fn(usize, u32) -> Range<u32>) -> Self {
        let within = |range: Range<u32>, side: u32| range.start as usize..range.end.min(side) as usize;
        let pixel = |x, y| {
            let (columns, rows) =
                (within(under(0, x), self.size.width), within(under(1, y), self.size.height));
            let count = (columns.len() * rows.len()) as f32;
            let old = rows.flat_map(|y| &self.values[y * self.size.width as usize..][columns.clone()]);
            let add = |sum: [f32; 3], light: [f32; 3]| [0, 1, 2].map(|part| sum[part] + light[part] / count);
            from_light(old.copied().map(to_light).fold([0.0; 3], add))
        };
        let values = (0..size.height).flat_map(|y| (0..size.width).map(move |x| pixel(x, y))).collect();
        Self { area: self.area, size, values }
    }
}
