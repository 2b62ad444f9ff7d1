//! Our own PNG of cells. Each pixel is the number of its state, and the palette only says how that looks.
//!
//! A text chunk marks such a file. It has a hash of the palette, since an editor may keep the chunk and yet put the
//! colours in another order. The file is then a picture like any other.

use std::io::Cursor;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::ArrayCells;
use super::numbers::{self, Order};
use crate::colour::Rgb;
use crate::error::{Error, Result};
use crate::field::{Size, StateSet};
use crate::rule::{Rule, StateKind};

pub(in crate::format) const KEYWORD: &str = "pulsefield";

/// The JSON in the text chunk. Files store these names, so they may never change.
#[derive(Serialize, Deserialize)]
struct Legend {
    rule: String,
    is_pulse: bool,
    /// How many of the rule's states have a number.
    numbered: usize,
    palette: String,
    /// Each index that stands for a cell with a well, and the number of that cell's state.
    wells: Vec<[u8; 2]>,
}

/// The colours of a picture, and the index of each kind of cell among them.
pub(in crate::format) struct Palette {
    pub colours: Vec<Rgb>,
    /// The text chunk.
    pub legend: String,
    /// For each state: without a well, and with one.
    indices: [[u8; 256]; 2],
}

impl Palette {
    /// `occurring` has the states that occur without a well and those that occur with one, if there are any wells.
    /// Wells take the indices of states that do not occur. If those run out, the rest are drawn as plain cells.
    pub fn new(rule: &Rule, occurring: [StateSet; 2], colour: impl Fn(u8, bool) -> Rgb) -> Self {
        let states = states_by_index(rule);
        let mut colours: Vec<_> = states.iter().map(|&state| colour(state, false)).collect();
        let mut plain = [0; 256];
        (0..=u8::MAX).zip(&states).for_each(|(index, &state)| plain[usize::from(state)] = index);
        let (mut with_well, mut wells, in_use) = (plain, Vec::new(), occurring[0].union(occurring[1]));
        let spare = (0..=u8::MAX).zip(&states).filter(|&(_, &state)| !in_use.contains(state));
        for (state, (index, _)) in occurring[1].iter().zip(spare) {
            (with_well[usize::from(state)], colours[usize::from(index)]) = (index, colour(state, true));
            wells.push([index, plain[usize::from(state)]]);
        }
        let (name, palette) = (rule.name().into(), hash(colours.as_flattened()));
        let legend = Legend {
            rule: name,
            is_pulse: rule.state_kind() == StateKind::Packed,
            numbered: rule.numbered_states().len(),
            palette,
            wells,
        };
        Self {
            colours,
            legend: serde_json::to_string(&legend).expect("it is plain data"),
            indices: [plain, with_well],
        }
    }

    pub fn index(&self, state: u8, well: bool) -> u8 {
        self.indices[usize::from(well)][usize::from(state)]
    }
}

/// The states in the order of their numbers, and then those of a rules file that have none.
fn states_by_index(rule: &Rule) -> Vec<u8> {
    let mut states = rule.numbered_states();
    let numbered: StateSet = states.iter().copied().collect();
    states.extend((0..=u8::MAX).take(rule.state_count()).filter(|&state| !numbered.contains(state)));
    states
}

fn hash(palette: &[u8]) -> String {
    format!("{:016x}", xxh3_64(palette))
}

/// A PNG that we have written, with its pixels still to be read.
pub(in crate::format) struct OwnPicture<'a> {
    reader: png::Reader<Cursor<&'a [u8]>>,
    legend: Legend,
}

impl<'a> OwnPicture<'a> {
    /// `None` for any other picture.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
        let info = reader.info();
        let chunk = info.utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD && !chunk.compressed)?;
        let legend: Legend = serde_json::from_str(&chunk.get_text().ok()?).ok()?;
        let is_as_written = (info.color_type, info.bit_depth)
            == (png::ColorType::Indexed, png::BitDepth::Eight)
            && !info.interlaced
            && legend.palette == hash(info.palette.as_deref()?)
            && Size::checked(info.width.into(), info.height.into()).is_ok();
        is_as_written.then_some(Self { reader, legend })
    }

    pub fn size(&self) -> Size {
        Size::new(self.reader.info().width, self.reader.info().height)
    }

    /// The name of the rule that it was saved under, unless that is the pulse rule.
    pub fn other_rule_than_pulse(&self) -> Option<&str> {
        (!self.legend.is_pulse).then_some(&self.legend.rule)
    }

    pub fn shows_wells(&self) -> bool {
        !self.legend.wells.is_empty()
    }

    /// Whether its numbers mean something to this rule. If they do not, its colours still may.
    pub fn has_states_of(&self, rule: &Rule) -> bool {
        self.legend.is_pulse == (rule.state_kind() == StateKind::Packed)
            && self.legend.numbered <= rule.numbered_states().len()
    }

    pub fn into_cells(mut self, rule: &Rule) -> Result<ArrayCells> {
        let mut numbers: [u8; 256] = std::array::from_fn(|index| index as u8);
        self.legend.wells.iter().for_each(|&[index, number]| numbers[usize::from(index)] = number);
        // Which states follow the numbered ones depends on the rule's own `!states`.
        let states =
            if self.legend.rule == rule.name() { states_by_index(rule) } else { rule.numbered_states() };
        let damaged =
            |cause: &dyn std::fmt::Display| Error::input(format!("the picture cannot be read: {cause}"));
        numbers::read_as(&states, rule, self.size(), Order::Rows, |count| {
            let mut cells = Vec::with_capacity(count);
            while cells.len() < count {
                let row = self.reader.next_row().map_err(|cause| damaged(&cause))?;
                let row = row.ok_or_else(|| damaged(&"it is cut short"))?;
                cells.extend(row.data().iter().map(|&index| numbers[usize::from(index)]));
            }
            Ok(cells)
        })
    }
}
