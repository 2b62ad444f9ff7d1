//! The picture that a notebook shows for a simulation.

use pulsefield::{Result, Simulation};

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
    // A notebook would blur the cells if it enlarged them itself.
    let is_small = image.size.width.max(image.size.height) <= SIDE;
    if is_small { image.fitted(SIDE) } else { image }.to_png().map(Some)
}
