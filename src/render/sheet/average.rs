//! Averaging blocks of cells in the host's bit planes. `shaders/render/average.wgsl` does the same on the device.

use crate::field::Place;
use crate::field::layout::Layout;
use crate::render::texels::cutout::cells_in;
use crate::render::texels::texel::{CodeColours, Content, mean, texel};

/// Makes the texels of one sheet, whose blocks are at most a word wide.
pub(super) struct Averager {
    level: u32,
    group: u32,
    empty_code: u32,
    means: Vec<[u16; 4]>,
    /// For each code, the texel of a block that holds nothing else.
    uniform: Vec<u32>,
}

impl Averager {
    pub fn new(colours: &CodeColours, content: Content) -> Self {
        let single = if content == Content::Shades { content } else { Content::Light(0) };
        let uniform = |(code, [red, green, blue, _]): (usize, [u16; 4])| match content {
            Content::Shades => red.into(),
            Content::Light(_) => texel(mean([red, green, blue].map(u32::from), 1), code != 0),
        };
        Self {
            level: content.level(),
            group: colours.group(content),
            empty_code: colours.empty_code,
            means: colours.means(content),
            uniform: colours.means(single).into_iter().enumerate().map(uniform).collect(),
        }
    }

    /// Fills `texels` with the blocks from `first` rightward, which is counted in texels.
    pub fn fill(&self, layout: &Layout, buffers: &[Vec<u32>], first: Place, mut texels: &mut [u32]) {
        let (level, slab) = (self.level, &layout.slabs_of(first.world)[0]);
        let (top, height) = (first.y << level, cells_in(first.y, slab.height, level));
        // The rows of one block may lie in different slabs.
        let planes_of_row = |y: u32| {
            let slab = layout.slab_at(first.world, y);
            let row = &buffers[slab.buffer as usize][slab.row_offset(y) as usize..];
            row.chunks(slab.pitch as usize).take(layout.planes as usize)
        };
        let planes: Vec<&[u32]> = (top..top + height).flat_map(planes_of_row).collect();
        let flip = |plane: u32| u32::MAX * (self.empty_code >> plane & 1);
        let flips: Vec<u32> = (0..height).flat_map(|_| (0..layout.planes).map(flip)).collect();
        let (mut words, mut x) = (vec![0; planes.len()], first.x);

        while !texels.is_empty() {
            let (word, first_bit) = ((x << level) / 32, (x << level) % 32);
            let count = texels.len().min(((32 - first_bit) >> level) as usize);
            let blocks = texels.split_off_mut(..count).expect("there are that many");
            let (own, mut occupied) = (slab.own_bits(word), 0);
            for ((bits, plane), flip) in words.iter_mut().zip(&planes).zip(&flips) {
                *bits = (plane[word as usize] ^ flip) & own;
                occupied |= *bits;
            }
            blocks.fill(self.uniform[0]);
            for (index, block) in (0..).zip(blocks).filter(|_| occupied != 0) {
                let bit = first_bit + (index << level);
                if level == 0 {
                    *block = self.uniform[table_index(&words, bit, 1)];
                } else if occupied >> bit << (32 - (1 << level)) != 0 {
                    let width = cells_in(x + index, slab.width, level);
                    *block = self.average(&words, layout.planes as usize, bit, width, height);
                }
            }
            x += count as u32;
        }
    }

    /// The texel of the block that begins at `bit` of these words, which are each row's planes in turn.
    fn average(&self, words: &[u32], planes: usize, bit: u32, width: u32, height: u32) -> u32 {
        let (side, mut sum) = (1 << self.level, [0u32; 4]);
        for row in words.chunks_exact(planes) {
            for group in 0..side / self.group {
                let mean = self.means[table_index(row, bit + group * self.group, self.group)];
                sum = std::array::from_fn(|part| sum[part] + u32::from(mean[part]));
            }
        }
        // Cells past the world's right edge were summed as background, and are taken out again.
        let beyond = |part: usize| u32::from(self.means[0][part]) * (side - width) * height;
        let own = [0, 1, 2].map(|part| (sum[part] * self.group).saturating_sub(beyond(part)));
        texel(mean(own, width * height), true)
    }
}

/// The bits of `cells` neighbours from each plane in turn, lowest first.
#[inline]
fn table_index(planes: &[u32], bit: u32, cells: u32) -> usize {
    planes.iter().rfold(0, |index, plane| index << cells | plane >> bit & ((1 << cells) - 1)) as usize
}
