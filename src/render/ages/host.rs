//! A ledger's entries on the host, for a device that has no compute shaders. It does what `shaders/render/ages/` does.

use rayon::prelude::*;

use super::coverage::Coverage;
use super::ledger::{ALIVE, COLUMNS, Comparison};
use super::painting::{Painting, WorldCutout};
use super::source::{Gathered, Piece};
use crate::colour::space::unpack_light;
use crate::error::Result;
use crate::memory::ensure_room;
use crate::render::texels::texel::{Content, OCCUPIED, texel};

#[derive(Default)]
pub(super) struct HostEntries {
    entries: Vec<u32>,
    /// The planes as they were at the last step: all planes of the first word, then those of the second, and so on.
    seen: Vec<u32>,
}

impl HostEntries {
    pub fn new(coverage: &Coverage) -> Result<Self> {
        let mut new = Self::default();
        new.cover(coverage, false).map(|()| new)
    }

    pub fn cover(&mut self, coverage: &Coverage, keeps_entries: bool) -> Result<()> {
        let cells = 32 * coverage.words();
        ensure_room(4 * cells, "the cells' ages")?;
        if !keeps_entries {
            self.entries.clear();
        }
        self.entries.resize(cells as usize, 0);
        Ok(())
    }

    pub fn note(&mut self, comparison: &Comparison, gathered: &Gathered) {
        let Comparison { noting, planes, is_first, pulses, .. } = *comparison;
        if is_first {
            self.seen = vec![0; noting.plane_words as usize * planes as usize];
        }
        let mut now = vec![0; planes as usize];
        for &Piece { source, pitch, stride, width, words, rows, first, row_words } in &gathered.on_host {
            for (row, word) in (0..rows).flat_map(|row| (0..words).map(move |word| (row, word))) {
                let own = !u32::MAX.unbounded_shl(width.saturating_sub(32 * word));
                for (plane, bits) in (0..).zip(&mut now) {
                    // A blank piece has no words.
                    let at = (source + row * stride + plane * pitch + word) as usize;
                    let stored = gathered.words.get(at).copied().unwrap_or(0);
                    *bits = (stored ^ (u32::MAX * (noting.empty_code >> plane & 1))) & own;
                }
                let alive = now.iter().fold(0, |alive, bits| alive | bits);
                if pulses {
                    now[1] ^= now[0] & noting.swaps_phases;
                }
                self.note_word(comparison, (first + row * row_words + word) as usize, &now, alive);
            }
        }
    }

    fn note_word(&mut self, comparison: &Comparison, word: usize, now: &[u32], alive: u32) {
        let seen = &mut self.seen[word * now.len()..][..now.len()];
        let differing = now.iter().zip(&*seen).fold(0, |bits, (now, seen)| bits | (now ^ seen));
        let mut changed = if comparison.is_unsure { u32::MAX } else { differing };
        seen.copy_from_slice(now);
        while changed != 0 {
            let bit = changed.trailing_zeros();
            changed &= changed - 1;
            let entry = &mut self.entries[32 * word + bit as usize];
            let column = if alive >> bit & 1 == 1 {
                let code = now.iter().rev().fold(0, |code, bits| code << 1 | bits >> bit & 1);
                comparison.shades[code as usize] | ALIVE
            } else {
                *entry % ALIVE
            };
            if column != *entry % COLUMNS {
                *entry = column | comparison.noting.stamp;
            }
        }
    }

    /// Fills the cutouts' parts of a sheet.
    pub fn paint(
        &self,
        (Painting { now, span, squeeze }, content): (Painting, Content),
        cutouts: &[WorldCutout],
        colours: &[u32],
        sheet: &mut [u32],
    ) {
        let row_of = |age: u32| ((age as f32).min((age as f32 * squeeze).sqrt()) + 0.5) as u32;
        let rows: Vec<u32> = (0..=span).map(row_of).collect();
        let place_of =
            |entry: &u32| rows[(now - entry / COLUMNS).min(span) as usize] * COLUMNS + entry % COLUMNS;
        let block = 1 << content.level();
        for &WorldCutout { origin, size, cells, offset, first } in cutouts {
            let texels = &mut sheet[offset as usize..][..(size[0] * size[1]) as usize];
            // A cutout may reach across the wrapped edges, and the last block of a row or a column may be narrow.
            let cells_under = |axis: usize, local: u32| {
                let start = (origin[axis] + local) % cells[axis].div_ceil(block) * block;
                start as usize..(start + block).min(cells[axis]) as usize
            };
            let columns: Vec<_> = (0..size[0]).map(|x| cells_under(0, x)).collect();
            let row = |y: usize| &self.entries[first as usize + y * cells[0].next_multiple_of(32) as usize..];
            texels.par_chunks_mut(size[0] as usize).zip(0..size[1]).for_each(|(texels, y)| {
                let ys = cells_under(1, y);
                for (texel, xs) in texels.iter_mut().zip(&columns) {
                    let corner = || place_of(&row(ys.start)[xs.start]);
                    *texel = match content {
                        Content::Shades => corner(),
                        Content::Light(0) => colours[corner() as usize],
                        Content::Light(_) => {
                            let entries = ys.clone().flat_map(|y| &row(y)[xs.clone()]);
                            mean_of(entries.map(|entry| colours[place_of(entry) as usize]))
                        }
                    };
                }
            });
        }
    }
}

fn mean_of(texels: impl Iterator<Item = u32>) -> u32 {
    let (sum, count, flags) = texels.fold(([0.0; 3], 0.0, 0), |(sum, count, flags), packed| {
        let light = unpack_light(packed);
        ([0, 1, 2].map(|part| sum[part] + light[part]), count + 1.0, flags | packed)
    });
    texel(sum.map(|part| part / count), flags & OCCUPIED != 0)
}
