//! Stepping an open plane that is stored as pages, which `field/pages.rs` describes.
//!
//! A page's *rim* is its outermost word to the left and to the right, and its outermost 16 rows. Before each pass, the
//! rims of the pages around it are copied to its ghost cells, so kernels step it as they do any world.
//!
//! No pass reaches further than a rim is wide. So a slot can do without a page for as long as the rims that face it
//! are empty. Rims are looked at whenever they have been written, and the slots that they call for get their pages
//! before the next pass.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::CpuMachine;
use super::grains::{GRAIN_HEIGHT, Section};
use super::schedule::Job;
use crate::error::Result;
use crate::field::layout::{GHOST_WIDTH, Layout, Slab};
use crate::field::pages::{Pages, Slot};
use crate::memory::ensure_room;

/// From a page to the eight around it.
const AROUND: [[i64; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];
/// When spares run out, their number is brought up to that of the pages in use over this. It makes the searches for
/// pages to release rare enough to cost little.
const PAGES_FOR_A_SPARE: usize = 4;
/// The ghost cells of fewer tiles than this are filled before another thread would wake.
const JOBS_IN_TASK: usize = 16;

/// The pages of a machine.
#[derive(Clone)]
pub(super) struct Paging {
    pub pages: Pages,
    /// The slots that must have a page before the next pass.
    wanted: Vec<Slot>,
}

/// A rectangle of a page. Its ghost cells are the word -1 and the rows below 0, and so on.
#[derive(Clone)]
struct Part {
    words: Range<i64>,
    rows: Range<i64>,
}

impl Part {
    fn whole(slab: &Slab) -> Self {
        Self { words: 0..slab.words().into(), rows: 0..slab.height.into() }
    }

    fn of_section(layout: &Layout, slab: &Slab, tile: u32, Section { words, rows }: &Section) -> Self {
        let corner = layout.tile_corner(slab, tile);
        let word = |word: usize| i64::from(corner.x / 32) + word as i64;
        let row =
            |row: u32| i64::from(slab.height.min(corner.y + layout.tiling.tile_rows.min(row * GRAIN_HEIGHT)));
        Self { words: word(words.start)..word(words.end), rows: row(rows.start)..row(rows.end) }
    }

    /// With what a pass of so many steps can reach from it.
    fn widened(&self, steps: u32) -> Self {
        let (Self { words, rows }, steps) = (self, i64::from(steps));
        Self { words: words.start - 1..words.end + 1, rows: rows.start - steps..rows.end + steps }
    }

    /// The same cells, as the page at this offset counts them.
    fn seen_from(&self, slab: &Slab, [across, down]: [i64; 2]) -> Self {
        let (Self { words, rows }, [x, y]) =
            (self, [across * i64::from(slab.words()), down * i64::from(slab.height)]);
        Self { words: words.start - x..words.end - x, rows: rows.start - y..rows.end - y }
    }

    /// Its cells that lie in the page at this offset, as that page counts them.
    fn inside(&self, slab: &Slab, offset: [i64; 2]) -> Option<Self> {
        self.seen_from(slab, offset).intersection(&Self::whole(slab))
    }

    /// Its cells in the rim that faces the page at this offset.
    fn facing(&self, slab: &Slab, [across, down]: [i64; 2]) -> Option<Self> {
        self.intersection(&Self::whole(slab).widened(GHOST_WIDTH).seen_from(slab, [-across, -down]))
    }

    fn intersection(&self, other: &Self) -> Option<Self> {
        let shared =
            |one: &Range<i64>, other: &Range<i64>| one.start.max(other.start)..one.end.min(other.end);
        Some(Self { words: shared(&self.words, &other.words), rows: shared(&self.rows, &other.rows) })
            .filter(|part| !part.words.is_empty() && !part.rows.is_empty())
    }

    /// Where its top left word lies in the page's buffer, in plane 0. It has the word -1 only if that is all it has.
    fn offset(&self, slab: &Slab) -> usize {
        let row = self.rows.start + i64::from(slab.ghost_rows);
        let word = if self.words.start < 0 { i64::from(slab.pitch) - 1 } else { self.words.start };
        (i64::from(slab.offset) + row * i64::from(slab.stride) + word) as usize
    }

    fn size(&self) -> [usize; 2] {
        [&self.words, &self.rows].map(|range| (range.end - range.start) as usize)
    }

    /// Whether none of its bits is set, in any plane.
    fn is_empty_in(&self, layout: &Layout, slab: &Slab, buffers: &[Vec<u32>]) -> bool {
        let ([words, rows], first) = (self.size(), &buffers[slab.buffer as usize][self.offset(slab)..]);
        // A page has no links, so the planes of all its rows are evenly spaced.
        let mut planes = first.chunks(slab.pitch as usize).take(rows * layout.planes as usize);
        planes.all(|plane| plane[..words].iter().fold(0, |bits, word| bits | word) == 0)
    }
}

impl Paging {
    pub fn new(pages: Pages) -> Self {
        Self { pages, wanted: Vec::new() }
    }

    /// Fills the ghost cells of the front that a pass of these jobs will read.
    pub fn fill_ghost_cells(&self, layout: &Layout, front: &mut [Vec<u32>], jobs: &[Job], steps: u32) {
        let front: Vec<_> = front.iter_mut().map(|words| as_atomic(words)).collect();
        let fill = |job: &Job| {
            let slab = layout.slab_of_tile(job.tile);
            for section in &job.sections {
                let read = Part::of_section(layout, slab, job.tile, section).widened(steps);
                for (offset, source) in
                    AROUND.iter().filter_map(|&offset| Some((offset, read.inside(slab, offset)?)))
                {
                    let ghosts = source.seen_from(slab, offset.map(|along| -along)).offset(slab);
                    let other =
                        self.pages.beside(slab.world, offset).map(|page| &layout.slabs[page as usize]);
                    let from = other.map(|other| &front[other.buffer as usize][source.offset(other)..]);
                    let [words, rows] = source.size();
                    let lines = [words, rows * layout.planes as usize];
                    copy(from, &front[slab.buffer as usize][ghosts..], lines, slab.pitch as usize);
                }
            }
        };
        if jobs.len() <= JOBS_IN_TASK || rayon::current_num_threads() == 1 {
            jobs.iter().for_each(fill);
        } else {
            jobs.par_iter().with_min_len(JOBS_IN_TASK).for_each(fill);
        }
    }

    /// Looks at the rims that these jobs have computed.
    pub fn check_jobs(&mut self, layout: &Layout, front: &[Vec<u32>], jobs: &[Job]) {
        for job in jobs {
            let slab = layout.slab_of_tile(job.tile);
            for section in &job.sections {
                self.check(layout, front, slab, &Part::of_section(layout, slab, job.tile, section));
            }
        }
    }

    /// Looks at all the rims of the pages that have these tiles, which are in rising order.
    pub fn check_tiles(&mut self, layout: &Layout, front: &[Vec<u32>], tiles: impl IntoIterator<Item = u32>) {
        let mut slabs: Vec<_> = tiles.into_iter().map(|tile| layout.slab_of_tile(tile)).collect();
        slabs.dedup_by_key(|slab| slab.world);
        slabs.into_iter().for_each(|slab| self.check(layout, front, slab, &Part::whole(slab)));
    }

    fn check(&mut self, layout: &Layout, front: &[Vec<u32>], slab: &Slab, part: &Part) {
        for offset in AROUND {
            if let Some(rim) = part.facing(slab, offset)
                && let Some(slot) = self.pages.slot_beside(slab.world, offset)
                && self.pages.in_slot(slot).is_none()
                && !rim.is_empty_in(layout, slab, front)
            {
                self.wanted.push(slot);
            }
        }
    }

    /// Gives the wanted slots their pages, if there are spares enough. It tells whether there were.
    pub fn fill_wanted(&mut self) -> bool {
        let missing = self.missing();
        let has_spares = missing.len() <= self.pages.count_spares();
        if has_spares {
            missing.into_iter().for_each(|slot| self.pages.fill(slot));
            self.wanted.clear();
        }
        has_spares
    }

    fn missing(&mut self) -> Vec<Slot> {
        self.wanted.sort_unstable();
        self.wanted.dedup();
        self.wanted.iter().copied().filter(|&slot| self.pages.in_slot(slot).is_none()).collect()
    }

    /// The pages that are empty on both sides, and that no rim calls for.
    fn needless(&self, layout: &Layout, sides: [&[Vec<u32>]; 2]) -> Vec<u32> {
        let is_empty =
            |slab: &Slab, part: Part| sides.iter().all(|side| part.is_empty_in(layout, slab, side));
        let is_called_for = |page: u32, offset: [i64; 2]| {
            let other = &layout.slabs[self.pages.beside(page, offset)? as usize];
            Some(!is_empty(other, Part::whole(other).facing(other, offset.map(|along| -along))?))
        };
        let is_needless = |&page: &u32| {
            let slab = &layout.slabs[page as usize];
            is_empty(slab, Part::whole(slab))
                && !AROUND.iter().any(|&offset| is_called_for(page, offset) == Some(true))
        };
        self.pages.in_use().map(|(page, _)| page).filter(is_needless).collect()
    }
}

impl CpuMachine {
    /// Gives pages to these slots, and to those that rims call for. A failure changes no cell.
    pub(in crate::engine) fn provide_pages(&mut self, slots: &[Slot]) -> Result<()> {
        let Some(paging) = &mut self.paging else { return Ok(()) };
        let called_for = paging.wanted.clone();
        paging.wanted.extend(slots);
        if paging.fill_wanted() {
            return Ok(());
        }
        let needless = paging.needless(&self.layout, [&self.front, &self.back]);
        self.scheduler.forget_pages(&self.layout, &paging.pages, &needless);
        needless.into_iter().for_each(|page| paging.pages.release(page));

        let (in_use, size) = (paging.pages.count_in_use(), paging.pages.grid.size);
        let lacking =
            (paging.missing().len() + in_use / PAGES_FOR_A_SPARE).saturating_sub(paging.pages.count_spares());
        let bytes = 2 * self.layout.bytes() / self.layout.sizes.len() as u64 * lacking as u64;
        if let Err(cause) = ensure_room(bytes, format_args!("storing {lacking} more pages of {size}")) {
            paging.wanted = called_for;
            return Err(cause);
        }
        paging.pages.add_spares(lacking);
        paging.fill_wanted();
        if lacking > 0 {
            self.add_worlds(&vec![size; lacking]);
        }
        Ok(())
    }
}

/// Copies some words from each of so many lines, which are `pitch` apart. With no source, it clears them.
fn copy(from: Option<&[AtomicU32]>, to: &[AtomicU32], [words, lines]: [usize; 2], pitch: usize) {
    let load = |at: usize| from.map_or(0, |from| from[at].load(Relaxed));
    // The column at a side is most of the work, and is much quicker without an inner loop.
    if words == 1 {
        return (0..lines).for_each(|line| to[line * pitch].store(load(line * pitch), Relaxed));
    }
    for line in 0..lines {
        (line * pitch..line * pitch + words).for_each(|at| to[at].store(load(at), Relaxed));
    }
}

/// Lets threads read the rims of some pages while they write the ghost cells of others, in the same buffer.
fn as_atomic(words: &mut [u32]) -> &[AtomicU32] {
    // SAFETY: an `AtomicU32` has the size and the alignment of a `u32`, and nothing else can use the words meanwhile.
    unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
}
