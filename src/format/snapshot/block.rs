//! A snapshot's cells: blocks of whole rows, each compressed alone.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::cursor::{Cursor, damaged};
use crate::error::{Error, Result};
use crate::field::bands::Band;
use crate::field::{Cell, CellKinds, Link, Patch, Place, Rect, Size, Source};
use crate::rule::Rule;

const MAX_CELLS: u64 = 1 << 22;
pub(super) const ZSTD_LEVEL: i32 = 3;

/// The bits that tell which planes a block holds. One with none is all background.
const STATES: u8 = 1;
const WELLS: u8 = 2;
const FIRST_VECTORS: u8 = 4;
const SECOND_VECTORS: u8 = 8;

pub(super) fn encode(band: Band, background: u8) -> io::Result<Vec<u8>> {
    let mut block = (band.area.height as u32).to_le_bytes().to_vec();
    let Some(patch) = band.patch else {
        block.push(0);
        return Ok(block);
    };
    let mut planes = 0;
    let mut data = Cow::from(patch.states());
    if patch.wells().contains(&true) {
        planes |= WELLS;
        data.to_mut().extend(patch.wells().iter().map(|&well| u8::from(well)));
    }
    for (index, plane) in [FIRST_VECTORS, SECOND_VECTORS].into_iter().enumerate() {
        let words = patch.links().iter().map(|link| link.to_words()[index]);
        if words.clone().any(|word| word != 0) {
            planes |= plane;
            data.to_mut().extend(words.flat_map(u32::to_le_bytes));
        }
    }
    let present = present_states(patch.states());
    if planes == 0 && present == present_states(&[background]) {
        block.push(0);
        return Ok(block);
    }
    let frame = zstd::bulk::compress(&data, ZSTD_LEVEL)?;
    block.push(planes | STATES);
    block.extend(present);
    block.extend((frame.len() as u32).to_le_bytes());
    block.extend(frame);
    Ok(block)
}

/// A bit for each state that occurs, lowest first.
fn present_states(states: &[u8]) -> [u8; 32] {
    let mut seen = [0; 256];
    states.iter().for_each(|&state| seen[usize::from(state)] = 1);
    std::array::from_fn(|byte| (0..8).map(|bit| seen[8 * byte + bit] << bit).sum())
}

pub(super) struct Block {
    rows: Range<u32>,
    planes: u8,
    present: [u8; 32],
    /// Where its zstd frame lies in the file.
    frame: Range<usize>,
}

impl Block {
    /// The blocks of one world.
    pub fn read_all(cursor: &mut Cursor, size: Size) -> Result<Vec<Self>, String> {
        let mut blocks = Vec::new();
        let mut top = 0;
        while top < size.height {
            let (rows, planes) = (cursor.word()?, cursor.take(1)?[0]);
            if !(1..=size.height - top).contains(&rows) || Size::new(size.width, rows).cells() > MAX_CELLS {
                return Err(format!("a block of {rows} rows does not fit its world"));
            }
            let mut block = Self { rows: top..top + rows, planes, present: [0; 32], frame: 0..0 };
            if planes != 0 {
                if planes & STATES == 0 || planes >= 2 * SECOND_VECTORS {
                    return Err("a block holds planes of an unknown kind".into());
                }
                block.present.copy_from_slice(cursor.take(32)?);
                let length = cursor.word()? as usize;
                cursor.take(length)?;
                block.frame = cursor.at - length..cursor.at;
                blocks.push(block);
            }
            top += rows;
        }
        Ok(blocks)
    }

    /// The bytes per cell in each plane, with 0 for one that the block leaves out.
    fn plane_widths(&self) -> [usize; 4] {
        [(STATES, 1), (WELLS, 1), (FIRST_VECTORS, 4), (SECOND_VECTORS, 4)]
            .map(|(plane, width)| if self.planes & plane == 0 { 0 } else { width })
    }
}

/// One world of a snapshot.
pub(super) struct Blocks {
    pub file: Arc<str>,
    pub bytes: Arc<Vec<u8>>,
    pub size: Size,
    /// The state of the rows that no block has.
    pub background: u8,
    pub rule: Rule,
    /// The blocks that are not all background, from the top.
    pub blocks: Vec<Block>,
    /// Wormholes' ends in order, with the states that they must be in.
    pub ends: Vec<(Place, u8)>,
}

impl Blocks {
    /// Refuses states and wells that the rule does not have, without unpacking any block.
    pub fn check_against_rule(&self) -> Result<()> {
        let cell_kinds = self.cell_kinds();
        if let Some(state) =
            cell_kinds.states.iter().find(|&state| usize::from(state) >= self.rule.state_count())
        {
            return Err(self.misfit(&format!("cells in state {state}")));
        }
        if cell_kinds.wells && !self.rule.has_wells() {
            return Err(self.misfit("wells"));
        }
        if cell_kinds.second_vectors && !self.rule.may_have_worlds() {
            return Err(self.misfit("links"));
        }
        Ok(())
    }

    fn misfit(&self, what: &str) -> Error {
        Error::input(format!("{} has {what}, which rule {} does not have", self.file, self.rule.name()))
    }

    /// Copies the rows that a block shares with the band.
    fn unpack(&self, block: &Block, band: Rect, patch: &mut Patch) -> Result<()> {
        let width = self.size.width as usize;
        let cells = block.rows.len() * width;
        let widths = block.plane_widths();
        let length = cells * widths.iter().sum::<usize>();
        let data = zstd::bulk::decompress(&self.bytes[block.frame.clone()], length)
            .map_err(|cause| damaged(&self.file, cause))?;
        if data.len() != length || present_states(&data[..cells]) != block.present {
            return Err(damaged(&self.file, "a block does not hold what it says"));
        }
        let rows = block.rows.start.max(band.y)..block.rows.end.min(band.y + band.size.height);
        let (skipped, count) = ((rows.start - block.rows.start) as usize * width, rows.len() * width);
        let mut rest = &data[..];
        let [states, wells, firsts, seconds] = widths.map(|bytes| {
            let plane;
            (plane, rest) = rest.split_at(cells * bytes);
            &plane[skipped * bytes..][..count * bytes]
        });
        let first_cell = (rows.start - band.y) as usize * width;
        patch.states_mut()[first_cell..][..count].copy_from_slice(states);
        if block.planes == STATES {
            return Ok(());
        }
        let link_states = self.rule.link_states();
        for (index, &state) in states.iter().enumerate() {
            let word =
                |plane: &[u8]| plane.as_chunks().0.get(index).map_or(0, |&word| u32::from_le_bytes(word));
            let (well, words) =
                (wells.get(index).is_some_and(|&well| well != 0), [word(firsts), word(seconds)]);
            if words != [0; 2] && !link_states.contains(state) {
                return Err(self.misfit(&format!("links in state {}", self.rule.state_name(state))));
            }
            if well || words != [0; 2] {
                let (x, y) = ((first_cell + index) % width, (first_cell + index) / width);
                patch.set(x as u32, y as u32, Cell { state, well, link: self.link(words)? });
            }
        }
        Ok(())
    }

    fn link(&self, words: [u32; 2]) -> Result<Link> {
        let Link { first, second } = Link::from_words(words);
        if second.is_some_and(|second| second.dx == i16::MIN || second.dy == i16::MIN) {
            return Err(damaged(&self.file, "a link's second vector is out of range"));
        }
        Ok(Link { first: self.size.reduce(first.dx.into(), first.dy.into()), second })
    }
}

impl Source for Blocks {
    fn cell_kinds(&self) -> CellKinds {
        let mut present = present_states(&[self.background]);
        let mut planes = 0;
        for block in &self.blocks {
            present.iter_mut().zip(block.present).for_each(|(all, own)| *all |= own);
            planes |= block.planes;
        }
        let states = (0..=u8::MAX).filter(|&state| present[usize::from(state / 8)] >> (state % 8) & 1 == 1);
        CellKinds {
            wells: planes & WELLS != 0,
            second_vectors: planes & SECOND_VECTORS != 0,
            ..CellKinds::of_states(states)
        }
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        let bottom = band.y + band.size.height;
        let blocks = &self.blocks[self.blocks.partition_point(|block| block.rows.end <= band.y)..];
        let blocks = &blocks[..blocks.partition_point(|block| block.rows.start < bottom)];
        let ends = &self.ends[self.ends.partition_point(|(end, _)| end.y < band.y)..];
        let ends = &ends[..ends.partition_point(|(end, _)| end.y < bottom)];
        if blocks.is_empty() && ends.is_empty() && self.background == self.rule.background() {
            return Ok(None);
        }
        let mut patch = Patch::filled(band.size, self.background);
        blocks.iter().try_for_each(|block| self.unpack(block, band, &mut patch))?;
        if ends.iter().any(|&(end, state)| patch.get(end.x, end.y - band.y).state != state) {
            return Err(damaged(&self.file, "a wormhole's end is not in the wormhole's state"));
        }
        Ok(Some(patch))
    }
}
