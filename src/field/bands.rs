//! Reads a large rectangle from top to bottom, while other cores work on what has been read.

use rayon::prelude::*;

use super::{Area, Field, Patch, Rect};
use crate::error::{Error, Result};
use crate::platform;

/// The most bands that are read before any is worked on. Each takes 4 MiB, and more with wells or links.
const MAX_BATCH: usize = 8;
/// The most bands in a batch, counting the empty ones.
const MAX_BATCH_WITH_EMPTY: usize = 256;

/// Whole rows of the rectangle that is being read.
pub(crate) struct Band {
    pub area: Area,
    /// `None` if the field is known to have only background here.
    pub patch: Option<Patch>,
}

/// Cuts `area` as [`Rect::bands`] does, converts the bands in parallel, and consumes the results in order. Both
/// overlap with the reading of later bands. The first error ends it.
pub(crate) fn read_bands<T: Send>(
    field: &(impl Field + ?Sized),
    world: u32,
    area: Area,
    convert: impl Fn(Band) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let Some(size) = area.size() else {
        let Area { width, height, .. } = area;
        return Err(Error::input(format!("{width}x{height} cells are too many to read row by row")));
    };
    if size.cells() == 0 {
        return Ok(());
    }
    let mut occupied: Vec<_> =
        field.areas(world)?.iter().filter_map(|part| part.intersection(area)).collect();
    occupied.sort_by_key(|part| part.y);
    let (mut occupied, mut occupied_until) = (occupied.into_iter().peekable(), i64::MIN);
    let mut bands = Rect::bands(size);
    let mut read_batch = || -> Result<Vec<Band>> {
        let (mut batch, mut room) = (Vec::new(), rayon::current_num_threads().min(MAX_BATCH));
        while room > 0
            && batch.len() < MAX_BATCH_WITH_EMPTY
            && let Some(band) = bands.next()
        {
            let area = Area::from(band).moved(area.corner());
            while let Some(part) = occupied.next_if(|part| part.y < area.bottom()) {
                occupied_until = occupied_until.max(part.bottom());
            }
            let patch = (occupied_until > area.y).then(|| field.read_at(world, area.corner(), band.size));
            room -= usize::from(patch.is_some());
            batch.push(Band { area, patch: patch.transpose()? });
        }
        Ok(batch)
    };

    let mut batch = read_batch()?;
    while !batch.is_empty() {
        let mut consumed = Ok(());
        // A field can be read only on the thread that holds it, so the rest of the work is what moves to the pool.
        let convert_and_consume = || {
            let converted: Result<Vec<T>> = batch.into_par_iter().map(&convert).collect();
            consumed = converted.and_then(|converted| converted.into_iter().try_for_each(&mut consume));
        };
        let next = platform::beside(convert_and_consume, &mut read_batch);
        batch = consumed.and(next)?;
    }
    Ok(())
}
