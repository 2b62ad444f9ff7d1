//! A hash of a whole field that does not depend on how it is stored. Users keep these values, so what is hashed may
//! never change.

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::bands::{Band, read_bands};
use super::quadtree::{PartialDigest, Tree};
use super::{Area, Field, Link, Patch};
use crate::error::Result;

/// Hashes all cells, links and wormholes. An open world is hashed by its live cells, so empty space costs nothing.
pub(crate) fn digest(field: &(impl Field + ?Sized)) -> Result<u64> {
    if field.topology().is_open() { of_live_cells(field) } else { of_whole_worlds(field) }
}

/// The same digest for one bounded world that has no wells, links or wormholes. It uses no other thread.
pub(crate) fn of_plain_world(cells: &Patch) -> u64 {
    let mut shape = Xxh3::new();
    hash_words(&mut shape, &[cells.size().width, cells.size().height]);
    for stream in [cells.states(), &[], &[]] {
        shape.update(&xxh3_64(stream).to_le_bytes());
    }
    shape.digest()
}

fn of_whole_worlds(field: &(impl Field + ?Sized)) -> Result<u64> {
    // Separate streams keep the result independent of where the bands are cut.
    let [mut shape, mut states, mut wells, mut links] = std::array::from_fn(|_| Xxh3::new());
    // Empty space is not read, but it must still be hashed. This much of it stays in the fastest cache.
    let empty = [field.background(); 1 << 14];
    let mut first_cell = 0;
    for (world, &size) in (0..).zip(field.sizes()) {
        hash_words(&mut shape, &[size.width, size.height]);
        let find_marks = |band: Band| {
            let first = first_cell + band.area.y as u64 * band.area.width;
            Ok((band.patch.as_ref().map(|patch| marks(patch, first)).unwrap_or_default(), band))
        };
        read_bands(field, world, size.into(), find_marks, |([well_bytes, link_bytes], band)| {
            match band.patch {
                Some(patch) => states.update(patch.states()),
                None => {
                    let cells = band.area.cells() as usize;
                    (0..cells / empty.len()).for_each(|_| states.update(&empty));
                    states.update(&empty[..cells % empty.len()]);
                }
            }
            wells.update(&well_bytes);
            links.update(&link_bytes);
            Ok(())
        })?;
        first_cell += size.cells();
    }
    for end in field.wormholes().pairs().flatten() {
        hash_words(&mut shape, &[end.world, end.x, end.y]);
    }
    for stream in [states, wells, links] {
        shape.update(&stream.digest().to_le_bytes());
    }
    Ok(shape.digest())
}

/// The bytes to hash for a patch's wells, and for its links. Its cells are numbered from `first_cell`.
fn marks(patch: &Patch, first_cell: u64) -> [Vec<u8>; 2] {
    let wells = (first_cell..).zip(patch.wells()).filter(|&(_, &well)| well);
    let links = (first_cell..).zip(patch.links()).filter(|&(_, &link)| link != Link::default());
    let link_bytes = |(index, link): (u64, &Link)| {
        index.to_le_bytes().into_iter().chain(link.to_words().into_iter().flat_map(u32::to_le_bytes))
    };
    [wells.flat_map(|(index, _)| index.to_le_bytes()).collect(), links.flat_map(link_bytes).collect()]
}

/// Hashes the states and the wells of an open world, with Golly's positions for them.
fn of_live_cells(field: &(impl Field + ?Sized)) -> Result<u64> {
    let (origin, background) = (field.origin(), field.background());
    let digests = if let Some(trees) = field.tree().zip(field.well_tree()) {
        <[_; 2]>::from(trees).map(Tree::digest)
    } else {
        let mut digests = [PartialDigest::default(); 2];
        for (corner, size) in field.areas(0)?.into_iter().flat_map(Area::readable_pieces) {
            let patch = field.read_at(0, corner, size)?;
            let wells: Vec<u8> = patch.wells().iter().map(|&well| u8::from(well)).collect();
            let (area, width) = (Area::at(corner, size).moved(origin), size.width as usize);
            for (digest, (states, background)) in
                digests.iter_mut().zip([(patch.states(), background), (&wells, 0)])
            {
                let rows = (1usize << 16).div_ceil(width);
                let parts = states.par_chunks(rows * width).enumerate().map(|(index, states)| {
                    PartialDigest::of_rows(area.x, area.y + (index * rows) as i64, states, width, background)
                });
                *digest = digest.with(parts.reduce(PartialDigest::default, PartialDigest::with));
            }
        }
        digests.map(PartialDigest::finish)
    };
    let mut hasher = Xxh3::new();
    digests.iter().for_each(|digest| hasher.update(&digest.to_le_bytes()));
    Ok(hasher.digest())
}

fn hash_words(hasher: &mut Xxh3, words: &[u32]) {
    words.iter().for_each(|word| hasher.update(&word.to_le_bytes()));
}
