//! Saves one world as a PNG with one pixel per cell, in the default look. It needs no graphics adapter.

use std::sync::OnceLock;

use crate::colour::shades::Shades;
use crate::colour::space::{from_light, mix, to_light};
use crate::colour::{Look, Rgb};
use crate::error::{Message, Result};
use crate::field::bands::{Band, read_bands};
use crate::field::quadtree::Averages;
use crate::field::{Area, Field, Patch, Rect, Size};
use crate::format::output::PendingFile;
use crate::format::png::{CompressedRows, write_compressed_png};
use crate::setup::RunState;

/// Live cells that are spread over more than this are drawn at a reduced scale.
const MAX_PIXELS: u128 = 1 << 28;
/// The longest side of a picture at a reduced scale, give or take a pixel.
const REDUCED_SIDE: u64 = 4096;

/// Shows the world, or on the plane the first field. Once cells have left that, it shows the rectangle that they
/// are in, and gives a note that says where that is.
pub(super) fn write(file: &mut PendingFile, run_state: RunState, world: u32) -> Result<Vec<Message>> {
    let RunState { rule, step, field, .. } = run_state;
    let shades = Shades::new(rule, step, Look::default());
    let size = field.sizes()[world as usize];
    let bounds = if field.topology().is_open() { field.bounds(world)? } else { None };
    let Some(bounds) = bounds.filter(|&bounds| !Area::from(size).contains(bounds)) else {
        return write_cells(file, field, world, size.into(), size, &shades).map(|()| Vec::new());
    };
    let (shown, reduction) = match Size::checked(bounds.width, bounds.height) {
        Ok(size) if bounds.cells() <= MAX_PIXELS => {
            write_cells(file, field, world, bounds, size, &shades)?;
            (bounds, String::new())
        }
        _ => {
            let (shown, scale) = write_reduced(file, field, bounds, &shades)?;
            (shown, format!(", with {0}x{0} cells in each pixel", 1u64 << scale))
        }
    };
    let Area { width, height, .. } = shown;
    let (path, corner) = (file.path().display(), shown.moved(field.origin()).corner());
    Ok(vec![format!("{path} shows the {width}x{height} cells from position {corner}{reduction}").into()])
}

/// `size` is that of `area`.
fn write_cells(
    file: &mut PendingFile,
    field: &dyn Field,
    world: u32,
    area: Area,
    size: Size,
    shades: &Shades,
) -> Result<()> {
    let background = field.background();
    let colours: [Rgb; 256] = std::array::from_fn(|state| shades.colour(state as u8, false));
    let compress = |patch: &Patch| {
        CompressedRows::new(patch.size(), |y, pixels| {
            let states = patch.row(y);
            pixels.iter_mut().zip(states).for_each(|(pixel, &state)| *pixel = colours[usize::from(state)]);
            let wells = patch.wells().chunks(states.len()).nth(y as usize).unwrap_or_default();
            for (x, _) in wells.iter().enumerate().filter(|&(_, &well)| well) {
                pixels[x] = shades.colour(states[x], true);
            }
        })
    };
    // All bands but the last are of one size, so the empty ones among them compress to the same bytes.
    let (usual_size, usual_empty) = (Rect::bands(size).next().map(|band| band.size), OnceLock::new());
    let convert = |band: Band| {
        let size = Size::new(size.width, band.area.height as u32);
        let empty = || compress(&Patch::filled(size, background));
        Ok(match &band.patch {
            Some(patch) => compress(patch),
            None if Some(size) == usual_size => usual_empty.get_or_init(empty).clone(),
            None => empty(),
        })
    };
    write_compressed_png(file, size, |append| read_bands(field, world, area, convert, append))
}

/// Each pixel is the mean light of a block of `2^scale` cells on a side. Gives the area shown, and that scale.
fn write_reduced(
    file: &mut PendingFile,
    field: &dyn Field,
    area: Area,
    shades: &Shades,
) -> Result<(Area, u32)> {
    // A true mean would hide a thin stream of gliders, so the live cells of a block get at least this share of it.
    const LEAST_SHARE: f32 = 0.4;
    let scale = area.width.max(area.height).div_ceil(REDUCED_SIDE).next_power_of_two().ilog2();
    let (cells, origin) = (field.quadtree(0)?, field.origin());
    let tree = cells.tree().moved(-origin.x, -origin.y);
    let (first, last) =
        (tree.block_at(scale, area.x, area.y), tree.block_at(scale, area.right() - 1, area.bottom() - 1));
    let size = Size::new((last.0 - first.0 + 1) as u32, (last.1 - first.1 + 1) as u32);
    let light_if_live = std::array::from_fn(|state| {
        let [red, green, blue] = to_light(shades.colour(state as u8, false));
        if state == usize::from(tree.background()) { [0.0; 4] } else { [red, green, blue, 1.0] }
    });
    let (means, ground) = (Averages::new(light_if_live).blocks(tree, scale, first, size), shades.ground());
    let rows = CompressedRows::new(size, |y, pixels| {
        for (pixel, &[red, green, blue, live]) in
            pixels.iter_mut().zip(&means[y as usize * size.width as usize..])
        {
            let colour = || from_light([red, green, blue].map(|part| part / live));
            *pixel = if live > 0.0 { mix(ground, colour(), live.max(LEAST_SHARE)) } else { ground };
        }
    });
    write_compressed_png(file, size, |append| append(rows))?;
    let (x, y) = (tree.centre().0 + (first.0 << scale), tree.centre().1 + (first.1 << scale));
    Ok((Area { x, y, width: u64::from(size.width) << scale, height: u64::from(size.height) << scale }, scale))
}
