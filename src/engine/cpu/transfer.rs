//! Moving a tile's rows between the field and the scratch, and reading the results off them on the way back.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::bits::out_of_line;
use super::changes::{Changes, by_grain};
use super::scratch::{Layer, Layers};
use super::strip::{self, HALF_WORDS, Half, OWN_WORDS, STRIP_WORDS, Strip};
use super::tile::Tile;
use crate::rule::Tally;
use crate::rule::pulse::{BORN, FOLDED, VOID};

/// Rows are moved as whole strips or as half ones. In a narrower tile the extra words are overwritten by the next
/// row on the way in, and masked on the way out.
pub(super) struct Transfer<'a, 'b, S: Simd> {
    simd: S,
    tile: &'a mut Tile<'b>,
    /// The planes of the scratch that the field's state planes go to.
    planes: Range<usize>,
    /// A mask of the tile's own cells, as they lie in the field's words.
    own_in_field: Strip<S>,
    /// The same mask, as they lie in a strip.
    own_in_strip: Strip<S>,
    pub changes: Changes<S>,
}

impl<'a, 'b, S: Simd> Transfer<'a, 'b, S> {
    #[inline(always)]
    pub fn new(simd: S, tile: &'a mut Tile<'b>, planes: Range<usize>) -> Self {
        let own: [u32; STRIP_WORDS] = std::array::from_fn(|word| {
            if word < tile.words { tile.slab.own_bits((tile.first_word + word) as u32) } else { 0 }
        });
        let (own_in_field, own_in_strip) = (Strip::load_array(simd, own), strip::load(simd, &own, 0));
        Self { simd, tile, planes, own_in_field, own_in_strip, changes: Changes::new(simd) }
    }

    /// Prefetches one row to be loaded, given where it begins in the front, and one of the tile's rows to be stored.
    #[inline(always)]
    pub fn prefetch(&self, source: usize, row: usize) {
        let Tile { slab, first_word, front, ref back, .. } = *self.tile;
        let (pitch, destination) = (slab.pitch as usize, row * slab.stride as usize + first_word);
        for plane in (0..self.planes.len()).map(|plane| plane * pitch) {
            // The words straddle two cache lines. In the first tile of a row, the west word lies in a third.
            for word in [first_word.saturating_sub(1), first_word + OWN_WORDS] {
                strip::prefetch(front, source + plane + word);
            }
            if first_word == 0 {
                strip::prefetch(front, source + plane + pitch - 1);
            }
            strip::prefetch(back, destination + plane);
            strip::prefetch(back, destination + plane + OWN_WORDS - 1);
        }
    }

    /// Loads the rows that begin at `sources` in the front, from `first_row` of the layers on.
    #[inline(always)]
    pub fn load(&self, layers: &mut Layers, first_row: isize, sources: &[usize]) {
        let (simd, pitch, x) = (self.simd, self.tile.slab.pitch as usize, self.tile.first_word);
        let west_word = if x == 0 { pitch - 1 } else { x - 1 };
        for (index, plane) in self.planes.clone().enumerate() {
            let (front, stride) = (&self.tile.front[index * pitch..], layers.stride);
            let strips = layers.rows_from(Layer::Plane(plane), first_row);
            out_of_line!(simd, {
                if stride <= HALF_WORDS && x > 0 {
                    for (row, &source) in sources.iter().enumerate() {
                        let half = strip::shifted_half(simd, &front[source + west_word..]);
                        half.store_slice(&mut strips[row * stride..][..HALF_WORDS]);
                    }
                    return;
                }
                for (row, &source) in sources.iter().enumerate() {
                    let strip = strip::load(simd, &front[source + x..], front[source + west_word]);
                    strip.store_slice(&mut strips[row * stride..][..STRIP_WORDS]);
                }
            });
        }
    }

    /// Stores some of the tile's rows, from `first_row` of the layers on. If `compare` is set, it notes where that
    /// changes the back.
    #[inline(always)]
    pub fn store(&mut self, layers: &Layers, first_row: isize, rows: Range<usize>, compare: bool) {
        let (simd, mask, first) = (self.simd, self.own_in_field, rows.start);
        let (stride, back_stride) = (layers.stride, self.tile.slab.stride as usize);
        let overwrites = !compare && mask[OWN_WORDS - 1] == u32::MAX;
        for (index, plane) in self.planes.clone().enumerate() {
            let at = self.back_index(first, index);
            let (back, changes, rows) = (&mut self.tile.back[at..], &mut self.changes, rows.clone());
            let strips = &layers.words[layers.start(Layer::Plane(plane), first_row)..];
            out_of_line!(simd, {
                for rows in by_grain(rows) {
                    let (mut changed, mut in_half) = (Strip::splat(simd, 0), Half::splat(simd, 0));
                    for row in rows.start - first..rows.end - first {
                        let (strip, back) = (&strips[row * stride..], &mut back[row * back_stride..]);
                        if let Some(back) = back.first_chunk_mut().filter(|_| stride <= HALF_WORDS) {
                            let old = Half::load_array(simd, *back);
                            let flipped = (old ^ strip::shifted_half(simd, strip)) & mask.split().0;
                            (*back, in_half) = ((old ^ flipped).into(), in_half | flipped);
                        } else if overwrites {
                            strip::overwrite(back, Strip::from_slice(simd, &strip[..STRIP_WORDS]));
                        } else {
                            changed |=
                                strip::store(back, Strip::from_slice(simd, &strip[..STRIP_WORDS]), mask);
                        }
                    }
                    changed |= in_half.combine(Half::splat(simd, 0));
                    if compare {
                        changes.note(rows.start, changed);
                    }
                }
            });
        }
    }

    /// Carries some rows of wells over to the back. If `first_folds` names a row of [`Layer::Folds`], the folds from
    /// that row on become wells too.
    #[inline(always)]
    pub fn store_wells(&mut self, layers: &Layers, first_folds: Option<isize>, rows: Range<usize>) {
        for (index, row) in (0..).zip(rows) {
            let at = self.back_index(row, self.planes.len());
            let mut wells = strip::load(self.simd, &self.tile.front[self.tile.first_row + at..], 0);
            if let Some(first) = first_folds {
                wells |= self.strip(layers, Layer::Folds, first + index);
            }
            strip::store(&mut self.tile.back[at..], wells, self.own_in_field);
        }
    }

    /// Notes where some of the tile's rows, from `first_row` of the layers on, are not as they were two steps before.
    #[inline(always)]
    pub fn compare_with_earlier(
        &mut self,
        layers: &Layers,
        planes: usize,
        first_row: isize,
        rows: Range<usize>,
    ) {
        let in_layers = first_row - rows.start as isize;
        for rows in by_grain(rows) {
            let mut changed = Strip::splat(self.simd, 0);
            for plane in 0..planes {
                for row in in_layers + rows.start as isize..in_layers + rows.end as isize {
                    // Each of the two steps since has moved the row up by one.
                    changed |= self.strip(layers, Layer::Plane(plane), row)
                        ^ self.strip(layers, Layer::Earlier(plane), row + 2);
                }
            }
            self.changes.note(rows.start, strip::without_ghosts(changed) & self.own_in_field);
        }
    }

    /// Notes where a chance could act in some of the tile's rows, from `first_row` of the layers on.
    #[inline(always)]
    pub fn note_draws(&mut self, layers: &Layers, first_row: isize, rows: Range<usize>) {
        for (in_layers, row) in (first_row..).zip(rows) {
            let drawn = self.strip(layers, Layer::Drawn, in_layers);
            self.changes.note(row, strip::without_ghosts(drawn) & self.own_in_field);
        }
    }

    /// Adds the pulse rule's events in these finished rows to a tally.
    #[inline(always)]
    pub fn count_events(&self, layers: &Layers, rows: &Range<isize>, steps: usize, events: &mut Tally) {
        // No cell folds twice between edits, so the cells that folded are as many as the folds. Their rows have not
        // moved up with each step, as the others have.
        let counted =
            [(VOID, Layer::Folds, steps as isize), (FOLDED, Layer::Folded, 0), (BORN, Layer::Born, 0)];
        for (counter, layer, rows_lower) in counted {
            let mut counts = Strip::splat(self.simd, 0);
            for row in rows.clone() {
                counts += (self.strip(layers, layer, row + rows_lower) & self.own_in_strip).count_ones();
            }
            events[counter] += u64::from(counts.as_slice().iter().sum::<u32>());
        }
    }

    #[inline(always)]
    fn strip(&self, layers: &Layers, layer: Layer, row: isize) -> Strip<S> {
        let at = layers.start(layer, row);
        Strip::from_slice(self.simd, &layers.words[at..at + STRIP_WORDS])
    }

    /// Where a plane of one of the tile's rows begins in the back.
    #[inline(always)]
    fn back_index(&self, row: usize, plane: usize) -> usize {
        let slab = self.tile.slab;
        row * slab.stride as usize + plane * slab.pitch as usize + self.tile.first_word
    }
}
