//! A machine's field, seen as cells.

use std::sync::Arc;

use crate::memory::Bytes;
use rayon::prelude::*;

use super::machine::{Machine, MaskedWrite, Plan, STABLE, WAS_QUIET};
use crate::error::{Fault, Result};
use crate::field::layout::Layout;
use crate::field::{Cell, Encoding, Patch, Place, Rect, Size, packing};
use crate::memory::ensure_room;

/// A device tells how much memory it has only by running out. Past this, it is not asked.
const MAX_DEVICE_BYTES: u64 = 1 << 40;
/// Growth stops while there is still this much left to save the run with.
const HEADROOM_BYTES: u64 = 256 << 20;

pub(super) struct Store<M> {
    pub machine: M,
    pub plan: Arc<Plan>,
    pub layout: Arc<Layout>,
}

impl<M: Machine> Store<M> {
    /// Empty worlds.
    pub fn new(host: &M::Host, plan: Arc<Plan>, sizes: &[Size]) -> Result<Self> {
        let purpose = match sizes {
            [size] => format!("a field of {size}"),
            _ => format!("a field of {} worlds", sizes.len()),
        };
        let bytes = Layout::estimate_bytes(&plan.program.encoding, sizes).saturating_mul(2);
        Self::ensure_room(host, bytes, &purpose)?;
        let layout = Arc::new(Layout::new(plan.tiling, &plan.program.encoding, sizes));
        let flags = if plan.skip && plan.program.keeps_background { STABLE | WAS_QUIET } else { 0 };
        let machine = M::new(host, plan.clone(), layout.clone(), flags)
            .map_err(|cause| Fault::input(format!("{purpose} needs {} of memory: {cause}", Bytes(bytes))))?;
        Ok(Self { machine, plan, layout })
    }

    fn ensure_room(host: &M::Host, bytes: u64, purpose: &str) -> Result<()> {
        if M::shares_memory(host) {
            ensure_room(bytes, purpose)
        } else if bytes > MAX_DEVICE_BYTES {
            Err(Fault::input(format!("{purpose} needs {} of memory, which no GPU has", Bytes(bytes))))
        } else {
            Ok(())
        }
    }

    pub fn encoding(&self) -> &Encoding {
        &self.plan.program.encoding
    }

    pub fn add_worlds(&mut self, host: &M::Host, sizes: &[Size]) -> Result<()> {
        let bytes = Layout::estimate_bytes(self.encoding(), sizes).saturating_mul(2);
        Self::ensure_room(host, bytes.saturating_add(HEADROOM_BYTES), "making this step's new worlds")
            .map_err(Fault::while_running)?;
        let mut layout = Layout::clone(&self.layout);
        sizes.iter().for_each(|&size| layout.add_world(size));
        let layout = Arc::new(layout);
        self.machine.grow(layout.clone())?;
        self.layout = layout;
        Ok(())
    }

    /// Fills the empty worlds. `bands` gives the cells of some of a world's bands, each unless it is empty.
    pub fn fill(&mut self, mut bands: impl FnMut(u32, &[Rect]) -> Result<Vec<Option<Patch>>>) -> Result<()> {
        let (layout, plan) = (self.layout.clone(), self.plan.clone());
        let mut touched = vec![false; layout.tiles() as usize];
        for (world, &size) in (0..).zip(&layout.sizes) {
            let slab = &layout.slabs_of(world)[0];
            for group in Rect::bands(size).collect::<Vec<_>>().chunks(rayon::current_num_threads().min(8)) {
                let patches = bands(world, group)?;
                let pack = |patch: Option<Patch>| {
                    patch.map(|patch| packing::pack(&patch, &plan.program.encoding, slab))
                };
                for (band, words) in group.iter().zip(patches.into_par_iter().map(pack).collect::<Vec<_>>()) {
                    let Some(words) = words else { continue };
                    for (y, row) in (band.y..).zip(words.chunks(slab.stride as usize)) {
                        mark_occupied(&layout, world, y, row, &mut touched);
                    }
                    for (rows, span) in layout.spans(world, band.y..band.y + band.size.height) {
                        let first = ((rows.start - band.y) * slab.stride) as usize;
                        self.machine.write(span, &words[first..][..span.words as usize])?;
                    }
                }
            }
        }
        self.machine.touch(
            &(0..).zip(touched).filter_map(|(tile, touched)| touched.then_some(tile)).collect::<Vec<_>>(),
        )
    }

    pub fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        let slab = &self.layout.slabs_of(world)[0];
        let read_band = |band: Rect| {
            let top = rect.y + band.y;
            let spans: Vec<_> =
                self.layout.spans(world, top..top + band.size.height).map(|(_, span)| span).collect();
            Ok(packing::unpack(
                &self.machine.read(&spans)?,
                rect.x..rect.x + rect.size.width,
                self.encoding(),
                slab,
            ))
        };
        let mut patch = Patch::filled(Size::new(rect.size.width, 0), 0);
        if rect.size.cells() == 0 {
            return Ok(Patch::filled(rect.size, 0));
        }
        for band in Rect::bands(Size::new(slab.width, rect.size.height)) {
            patch.append(read_band(band)?);
        }
        Ok(patch)
    }

    /// Replaces cells that the encoding holds. They are sorted by place, with no place twice.
    pub fn write(&mut self, cells: &[(Place, Cell)]) -> Result<()> {
        let (layout, encoding) = (&self.layout, &self.plan.program.encoding);
        let mut writes = vec![Vec::new(); layout.buffers.len()];
        let mut tiles = Vec::new();
        for run in cells.chunk_by(|(a, _), (b, _)| (a.world, a.y, a.x / 32) == (b.world, b.y, b.x / 32)) {
            let first = run[0].0;
            let slab = layout.slab_at(first.world, first.y);
            let (row, writes) = (slab.row_offset(first.y), &mut writes[slab.buffer as usize]);
            let (mut mask, mut codes, mut wells) = (0, [0; 32], 0);
            for (place, cell) in run {
                mask |= 1 << (place.x % 32);
                codes[place.x as usize % 32] = encoding.code(cell.state);
                wells |= u32::from(cell.well) << (place.x % 32);
                let links = row + layout.planes * slab.pitch + place.x * layout.link_words;
                let words = (links..links + layout.link_words).zip(cell.link.to_words());
                writes.extend(words.map(|(offset, bits)| MaskedWrite { offset, mask: u32::MAX, bits }));
            }
            writes.extend((0..layout.planes).map(|plane| MaskedWrite {
                offset: row + plane * slab.pitch + first.x / 32,
                mask,
                bits: if plane < encoding.state_planes() {
                    packing::plane_word(&codes, plane)
                } else {
                    wells
                },
            }));
            tiles.push(layout.tile_at(first));
        }
        for (buffer, writes) in (0..).zip(writes).filter(|(_, writes)| !writes.is_empty()) {
            self.machine.scatter(buffer, &writes)?;
        }
        tiles.sort_unstable();
        tiles.dedup();
        self.machine.touch(&tiles)
    }
}

/// Marks the tiles in which a stored row holds anything but background with no link.
fn mark_occupied(layout: &Layout, world: u32, y: u32, row: &[u32], tiles: &mut [bool]) {
    let slab = &layout.slabs_of(world)[0];
    let tiles = &mut tiles[layout.tile_at(Place::new(world, 0, y)) as usize..][..slab.tiles_across as usize];
    let (planes, links) = row.split_at((layout.planes * slab.pitch) as usize);
    let tile_words = layout.tiling.tile_words as usize;
    let parts = planes.chunks(slab.pitch as usize).map(|plane| (plane, tile_words));
    for (words, words_per_tile) in parts.chain([(links, tile_words * 32 * layout.link_words.max(1) as usize)])
    {
        for (tile, words) in tiles.iter_mut().zip(words.chunks(words_per_tile)) {
            *tile = *tile || words.iter().any(|&word| word != 0);
        }
    }
}
