//! The picture that a notebook shows for a simulation.

use pulsefield::{Error, Result, Simulation, Size};

/// A smaller field is enlarged to about this many pixels on its longer side.
const SIDE: u32 = 512;
/// The picture of a larger field would make the notebook's file too large to handle.
const MAX_CELLS: u64 = 1 << 26;

/// A PNG of world 0, unless that is too large.
pub fn picture(simulation: &Simulation) -> Result<Option<Vec<u8>>> {
    let world = simulation.worlds()[0];
    // Along an open axis the world's side is 0, and the picture is as long as the live cells.
    let live = simulation.bounds(0)?.map_or([1; 2], |live| [live.width, live.height]);
    let side = |side: u32, live: u64| if side == 0 { live } else { side.into() };
    if side(world.width, live[0]).saturating_mul(side(world.height, live[1])) > MAX_CELLS {
        return Ok(None);
    }
    let image = simulation.image(0)?;
    let Size { width, height } = image.size;
    // A notebook would blur the cells if it enlarged them itself.
    let zoom = (SIDE / width.max(height)).max(1);
    let mut pixels = Vec::new();
    for row in image.values.chunks(width as usize) {
        let wide: Vec<u8> =
            row.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, zoom as usize)).flatten().collect();
        pixels.extend(wide.repeat(zoom as usize));
    }
    let png = encode(Size::new(width * zoom, height * zoom), &pixels);
    png.map(Some).map_err(|cause| Error::Run(format!("cannot make a PNG: {cause}").into()))
}

fn encode(size: Size, pixels: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    // Cells repeat exactly, which deflate finds best in rows that are not filtered.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
