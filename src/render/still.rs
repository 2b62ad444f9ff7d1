//! PNG files, written a few rows at a time.

use std::io::Write;
use std::path::Path;

use super::Look;
use super::palette::swaps_phases;
use crate::error::{Error, Result};
use crate::field::{Rect, Size};
use crate::format::output::PendingFile;
use crate::rule::Moment;

/// A PNG with a pixel a cell, in the default look. It needs no adapter, and is written whole or not at all.
pub(crate) fn save_cells_png(path: &Path, moment: Moment, world: u32) -> Result<()> {
    let sizes = moment.field.sizes();
    let size = *sizes.get(world as usize).ok_or_else(|| super::no_such_world(world, sizes.len()))?;
    let look = Look::default();
    let shades = look.palette.shades(moment.rule, swaps_phases(moment.rule, moment.step, look.blink));
    write_png(PendingFile::create(path)?, size, |write_rows| {
        Rect::bands(size).try_for_each(|band| {
            let patch = moment.field.read(world, band)?;
            let mut pixels: Vec<_> = patch.states().iter().map(|&state| shades[usize::from(state)]).collect();
            for (index, _) in patch.wells().iter().enumerate().filter(|(_, well)| **well) {
                pixels[index] = shades[256 + usize::from(patch.states()[index])];
            }
            write_rows(pixels.as_flattened())
        })
    })
}

/// Writes and commits a picture whose rows of RGB bytes `fill` hands over, from the top.
pub(crate) fn write_png(
    mut file: PendingFile,
    size: Size,
    fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>,
) -> Result<()> {
    // The encoder borrows the file, which is what words a failure.
    let preface = file.failure("").to_string();
    let failed = |cause: &dyn std::fmt::Display| Error::run(format!("{preface}{cause}"));
    let mut encoder = png::Encoder::new(&mut file, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    // Cells repeat exactly, which deflate finds best in unfiltered rows.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(|cause| failed(&cause))?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(|cause| failed(&cause))?;
    fill(&mut |rows| stream.write_all(rows).map_err(|cause| failed(&cause)))?;
    stream.finish().map_err(|cause| failed(&cause))?;
    writer.finish().map_err(|cause| failed(&cause))?;
    file.commit()
}
