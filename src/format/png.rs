//! PNG files, written a few rows at a time.

use std::io::Write;
use std::path::Path;

use super::output::{self, PendingFile};
use crate::colour::shades::Shades;
use crate::colour::{Look, Rgb};
use crate::error::Result;
use crate::field::{Rect, Size, world_size};
use crate::setup::RunState;

/// A PNG with a pixel a cell, in the default look. It needs no adapter, and is written whole or not at all.
pub(crate) fn save_cells_png(path: &Path, run_state: RunState, world: u32) -> Result<()> {
    let size = world_size(run_state.field.sizes(), world)?;
    let shades = Shades::new(run_state.rule, run_state.step, Look::default());
    write_png(PendingFile::create(path)?, size, |png| {
        Rect::bands(size).try_for_each(|band| {
            let patch = run_state.field.read(world, band)?;
            let mut pixels: Vec<_> =
                patch.states().iter().map(|&state| shades.colour(state, false)).collect();
            for (index, _) in patch.wells().iter().enumerate().filter(|(_, well)| **well) {
                pixels[index] = shades.colour(patch.states()[index], true);
            }
            png.write_rgb(&pixels)
        })
    })
}

/// Takes a PNG's pixels, in row order.
pub(crate) struct PngRows<'a> {
    write: &'a mut dyn FnMut(&[u8]) -> Result<()>,
}

impl PngRows<'_> {
    pub fn write_rgb(&mut self, pixels: &[Rgb]) -> Result<()> {
        (self.write)(pixels.as_flattened())
    }

    /// Leaves out the alpha.
    pub fn write_rgba(&mut self, pixels: &[[u8; 4]]) -> Result<()> {
        let mut opaque = Vec::new();
        pixels.chunks(1 << 14).try_for_each(|pixels| {
            opaque.clear();
            opaque.extend(pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]));
            self.write_rgb(&opaque)
        })
    }
}

/// Writes and commits a picture whose pixels `fill` hands over.
pub(crate) fn write_png(
    mut file: PendingFile,
    size: Size,
    fill: impl FnOnce(&mut PngRows) -> Result<()>,
) -> Result<()> {
    let path = file.path().to_owned();
    let failed = |cause: &dyn std::fmt::Display| output::failure(&path, cause);
    let mut encoder = png::Encoder::new(&mut file, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    // Cells repeat exactly, which deflate finds best in unfiltered rows.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(|cause| failed(&cause))?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(|cause| failed(&cause))?;
    fill(&mut PngRows { write: &mut |bytes| stream.write_all(bytes).map_err(|cause| failed(&cause)) })?;
    stream.finish().map_err(|cause| failed(&cause))?;
    writer.finish().map_err(|cause| failed(&cause))?;
    file.commit()
}
