//! A hash of a whole field that does not depend on how it is stored.

use xxhash_rust::xxh3::Xxh3;

use super::{Field, Link, Rect};
use crate::error::Result;

/// Hashes all cells, links and wormholes. Users keep these values, so what is hashed may never change.
pub(crate) fn digest(field: &(impl Field + ?Sized)) -> Result<u64> {
    // Separate streams keep the result independent of where the bands are cut.
    let [mut shape, mut states, mut wells, mut links] = std::array::from_fn(|_| Xxh3::new());
    let mut first_cell = 0;
    for (world, &size) in (0..).zip(field.sizes()) {
        hash_words(&mut shape, &[size.width, size.height]);
        for band in Rect::bands(size) {
            let patch = field.read(world, band)?;
            states.update(patch.states());
            for (index, _) in (first_cell..).zip(patch.wells()).filter(|&(_, &well)| well) {
                wells.update(&u64::to_le_bytes(index));
            }
            for (index, link) in
                (first_cell..).zip(patch.links()).filter(|&(_, &link)| link != Link::default())
            {
                links.update(&u64::to_le_bytes(index));
                hash_words(&mut links, &link.to_words());
            }
            first_cell += band.size.cells();
        }
    }
    for end in field.wormholes().pairs().flatten() {
        hash_words(&mut shape, &[end.world, end.x, end.y]);
    }
    for stream in [states, wells, links] {
        shape.update(&stream.digest().to_le_bytes());
    }
    Ok(shape.digest())
}

fn hash_words(hasher: &mut Xxh3, words: &[u32]) {
    words.iter().for_each(|word| hasher.update(&word.to_le_bytes()));
}
