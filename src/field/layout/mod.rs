//! Where cells lie in packed memory. The GPU and the CPU engine share this layout.
//!
//! A world is cut into *slabs* of whole rows, and slabs are packed into buffers. A stored row holds each plane's words
//! in turn, then each cell's link words. A plane's word holds 32 cells, with the leftmost in its lowest bit.
//!
//! *Ghost cells* stand for what lies beyond a slab, so that no kernel has to read another buffer.
//! In each plane, the 32 cells past the right side are ghosts, and the last word holds the 32 left of column 0. A slab
//! also has [`Tiling::ghost_width`] ghost rows above and below, unless it is a whole world whose rows simply wrap.
//!
//! Over all this lies a grid of *tiles*, the unit of work.

mod tiles;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Encoding, Size, Topology};

/// The ghost width for a rule that looks only at the ring. It bounds the steps in a pass.
pub(crate) const GHOST_WIDTH: u32 = 16;

/// Words at the end of a buffer that belong to no row, so that a strip may read past the last one.
pub(crate) const SLACK_WORDS: u32 = 16;

/// The size of a tile, and the limits on one buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tiling {
    pub tile_words: u32,
    pub tile_rows: u32,
    /// How many cells past its tile a pass may read. Neither side of a tile is shorter.
    pub ghost_width: u32,
    pub buffer_words: u32,
    pub buffer_tiles: u32,
}

impl Tiling {
    /// With tiles low enough that a buffer holds a row of them, and its ghost rows, in a world of this width.
    pub fn fitted(mut self, encoding: &Encoding, width: u32) -> Self {
        let (_, stride) = row_words(width, encoding.planes(), encoding.link_words);
        while self.tile_rows >= 4 * self.ghost_width
            && self.tile_rows + 3 * self.ghost_width >= self.buffer_words / stride
        {
            self.tile_rows /= 2;
        }
        self
    }
}

/// Rows of one world that lie together in one buffer. `shaders/common/layout.wgsl` declares it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slab {
    pub world: u32,
    /// The world's width.
    pub width: u32,
    /// The world's height.
    pub height: u32,
    /// The first row that the slab owns.
    pub top: u32,
    pub rows: u32,
    /// Ghost rows above it, and as many below.
    pub ghost_rows: u32,
    pub buffer: u32,
    /// Where the first stored row begins in the buffer, in words.
    pub offset: u32,
    /// Words in one plane of a row: a multiple of 4.
    pub pitch: u32,
    /// Words from a row to the next.
    pub stride: u32,
    /// The number of the world's top left tile. Its others follow in row order.
    pub first_tile: u32,
    pub tiles_across: u32,
}

impl Slab {
    /// Words of a plane's row that hold the world's own cells.
    pub fn words(&self) -> u32 {
        self.width.div_ceil(32)
    }

    pub fn stored_rows(&self) -> u32 {
        self.rows + 2 * self.ghost_rows
    }

    /// Where an owned row begins in the buffer.
    pub fn row_offset(&self, y: u32) -> u32 {
        self.offset + (y - self.top + self.ghost_rows) * self.stride
    }

    /// The bits of a word that are the world's own cells.
    pub fn own_bits(&self, word: u32) -> u32 {
        match self.width.saturating_sub(word * 32) {
            32.. => u32::MAX,
            cells => (1 << cells) - 1,
        }
    }

    fn end(&self) -> u32 {
        self.offset + self.stored_rows() * self.stride
    }
}

/// What one buffer holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BufferPlan {
    /// Its length, slack included.
    pub words: u32,
    pub slabs: Range<u32>,
    pub tiles: Range<u32>,
}

/// A run of words in one of the buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WordRange {
    pub buffer: u32,
    pub offset: u32,
    pub words: u32,
}

/// Runs of words in one of the buffers, evenly spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub buffer: u32,
    pub offset: u32,
    /// Words in each run.
    pub words: u32,
    pub runs: u32,
    /// Words from the start of one run to the start of the next.
    pub stride: u32,
}

impl Region {
    pub(crate) fn total_words(&self) -> u32 {
        self.words * self.runs
    }
}

impl From<WordRange> for Region {
    fn from(WordRange { buffer, offset, words }: WordRange) -> Self {
        Self { buffer, offset, words, runs: 1, stride: words }
    }
}

/// Where every cell of every world is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub tiling: Tiling,
    pub topology: Topology,
    pub planes: u32,
    pub link_words: u32,
    pub sizes: Vec<Size>,
    /// In order of world, then row; so also in order of buffer.
    pub slabs: Vec<Slab>,
    pub buffers: Vec<BufferPlan>,
    first_slabs: Vec<u32>,
}

impl Layout {
    /// A layout of tori.
    #[cfg(test)]
    pub fn new(tiling: Tiling, encoding: &Encoding, sizes: &[Size]) -> Self {
        Self::with_topology(tiling, encoding, Topology::TORUS, sizes)
    }

    pub fn with_topology(tiling: Tiling, encoding: &Encoding, topology: Topology, sizes: &[Size]) -> Self {
        let mut layout = Self {
            tiling,
            topology,
            planes: encoding.planes(),
            link_words: encoding.link_words,
            sizes: Vec::new(),
            slabs: Vec::new(),
            buffers: Vec::new(),
            first_slabs: Vec::new(),
        };
        sizes.iter().for_each(|&size| layout.add_world(size));
        layout
    }

    /// About how many bytes one copy of these worlds takes, found without laying them out.
    pub fn estimate_bytes(encoding: &Encoding, sizes: &[Size]) -> u64 {
        let words = |size: &Size| {
            let (_, stride) = row_words(size.width, encoding.planes(), encoding.link_words);
            u64::from(stride) * u64::from(size.height)
        };
        sizes.iter().map(words).fold(0, u64::saturating_add).saturating_mul(4)
    }

    /// Places a world after all the others, none of which moves.
    pub fn add_world(&mut self, size: Size) {
        let Tiling { tile_words, tile_rows, ghost_width, buffer_words, buffer_tiles } = self.tiling;
        let (pitch, stride) = row_words(size.width, self.planes, self.link_words);
        let tiles_across = size.width.div_ceil(32 * tile_words);
        let rows_that_fit = (buffer_words.saturating_sub(SLACK_WORDS) / stride)
            .min((buffer_tiles / tiles_across).saturating_mul(tile_rows));
        // Room is left for the ghost rows, and for a last few rows too thin to be a slab of their own.
        let split_rows = (rows_that_fit.saturating_sub(3 * ghost_width) / tile_rows).max(1) * tile_rows;
        let ghost_rows = if self.topology.wraps_rows() { 0 } else { ghost_width };
        let whole = size.height + 2 * ghost_rows <= rows_that_fit || size.height < split_rows + ghost_width;
        let mut slab = Slab {
            world: self.sizes.len() as u32,
            width: size.width,
            height: size.height,
            ghost_rows: if whole { ghost_rows } else { ghost_width },
            pitch,
            stride,
            first_tile: self.tiles(),
            tiles_across,
            ..Slab::zeroed()
        };
        self.sizes.push(size);
        self.first_slabs.push(self.slabs.len() as u32);
        while slab.top < size.height {
            let left = size.height - slab.top;
            slab.rows = if whole || left < split_rows + ghost_width { left } else { split_rows };
            self.place(slab);
            slab.top += slab.rows;
        }
    }

    fn place(&mut self, mut slab: Slab) {
        let words = slab.stored_rows() * slab.stride;
        let tiles = self.tiles_of(&slab);
        let index = self.slabs.len() as u32;
        // Ghost rows are copied from buffer to buffer, so two slabs of one world never share one.
        let shares = self.buffers.last().is_some_and(|last| {
            slab.top == 0
                && u64::from(last.words) + u64::from(words) <= self.tiling.buffer_words.into()
                && tiles.end - last.tiles.start <= self.tiling.buffer_tiles
        });
        if !shares {
            self.buffers.push(BufferPlan { words: SLACK_WORDS, slabs: index..index, tiles: tiles.clone() });
        }
        slab.buffer = self.buffers.len() as u32 - 1;
        let plan = &mut self.buffers[slab.buffer as usize];
        slab.offset = plan.words - SLACK_WORDS;
        plan.words += words;
        plan.slabs.end += 1;
        plan.tiles.end = tiles.end;
        self.slabs.push(slab);
    }

    /// Bytes in one copy of the field.
    pub fn bytes(&self) -> u64 {
        self.buffers.iter().map(|plan| u64::from(plan.words) * 4).sum()
    }

    /// Words that hold a *block*: 32 cells side by side, with their links.
    pub fn block_words(&self) -> u32 {
        self.planes + 32 * self.link_words
    }

    pub fn slabs_of(&self, world: u32) -> &[Slab] {
        let end = self.first_slabs.get(world as usize + 1).map_or(self.slabs.len(), |&next| next as usize);
        &self.slabs[self.first_slabs[world as usize] as usize..end]
    }

    /// The slab that owns a row.
    pub fn slab_at(&self, world: u32, y: u32) -> &Slab {
        let slabs = self.slabs_of(world);
        &slabs[slabs.partition_point(|slab| slab.top + slab.rows <= y)]
    }

    /// Where these rows lie: for each slab that owns some, those rows and their words.
    pub fn spans(&self, world: u32, rows: Range<u32>) -> impl Iterator<Item = (Range<u32>, WordRange)> {
        self.slabs_of(world).iter().filter_map(move |slab| {
            let own = rows.start.max(slab.top)..rows.end.min(slab.top + slab.rows);
            (!own.is_empty()).then(|| {
                let words = own.len() as u32 * slab.stride;
                (own.clone(), WordRange { buffer: slab.buffer, offset: slab.row_offset(own.start), words })
            })
        })
    }

    /// Where some blocks of one row lie: their words in each plane, then their link words if there are any.
    pub fn regions(&self, world: u32, y: u32, blocks: Range<u32>) -> impl Iterator<Item = Region> + use<> {
        let slab = self.slab_at(world, y);
        let (buffer, row, count) = (slab.buffer, slab.row_offset(y), blocks.len() as u32);
        let planes = Region {
            buffer,
            offset: row + blocks.start,
            words: count,
            runs: self.planes,
            stride: slab.pitch,
        };
        let offset = row + self.planes * slab.pitch + 32 * self.link_words * blocks.start;
        let links = Region::from(WordRange { buffer, offset, words: 32 * self.link_words * count });
        [planes, links].into_iter().filter(|region| region.words > 0)
    }

    /// The copies, from and to, that fill the ghost rows between slabs. The two are never in one buffer.
    pub fn ghost_row_copies(&self) -> impl Iterator<Item = (WordRange, WordRange)> {
        let has_slab_below = |slab: &&Slab| {
            slab.rows < slab.height && (slab.top + slab.rows < slab.height || self.topology.wraps_rows())
        };
        // Many small worlds in one buffer are not worth looking through.
        let slabs = if self.buffers.len() > 1 { &self.slabs[..] } else { &[] };
        slabs.iter().filter(has_slab_below).flat_map(|upper| {
            let bottom = upper.top + upper.rows;
            let lower = self.slab_at(upper.world, bottom % upper.height);
            let words = upper.ghost_rows * upper.stride;
            let span = |slab: &Slab, offset| WordRange { buffer: slab.buffer, offset, words };
            [
                (span(upper, upper.row_offset(bottom - upper.ghost_rows)), span(lower, lower.offset)),
                (span(lower, lower.row_offset(lower.top)), span(upper, upper.end() - words)),
            ]
        })
    }
}

/// The pitch and the stride of a world's rows.
fn row_words(width: u32, planes: u32, link_words: u32) -> (u32, u32) {
    let pitch = (width.div_ceil(32) + 2).next_multiple_of(4);
    (pitch, planes * pitch + link_words * width.next_multiple_of(32))
}
