//! Painted cells in the form that the log keeps: a few bytes for each run of equal cells.

use serde::{Deserialize, Serialize};

use crate::field::{Cell, CellRun, Link};

/// Runs in one world, which lie in row order and do not overlap.
///
/// Each run is stored as variable-length integers: how many rows below the one before it lies, its column relative to
/// that one's, and its length. The length's lowest bit tells whether a new cell follows.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Painting {
    pub world: u32,
    /// How many cells it replaces.
    pub cells: u64,
    bytes: Box<[u8]>,
}

impl Painting {
    pub fn new(world: u32, runs: &[CellRun]) -> Self {
        let (mut bytes, mut last) = (Vec::new(), START);
        for &run in runs {
            let is_new = run.cell != last.cell;
            put_signed(&mut bytes, run.y.wrapping_sub(last.y));
            put_signed(&mut bytes, run.x.wrapping_sub(last.x));
            put(&mut bytes, u64::from(run.length) << 1 | u64::from(is_new));
            if is_new {
                let has_link = run.cell.link != Link::default();
                put(
                    &mut bytes,
                    u64::from(run.cell.state) << 2 | u64::from(run.cell.well) << 1 | u64::from(has_link),
                );
                if has_link {
                    run.cell.link.to_words().into_iter().for_each(|word| put(&mut bytes, word.into()));
                }
            }
            last = run;
        }
        Self { world, cells: runs.iter().map(|run| u64::from(run.length)).sum(), bytes: bytes.into() }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + self.bytes.len()) as u64
    }

    pub fn runs(&self) -> Vec<CellRun> {
        let (mut bytes, mut runs, mut run) = (&self.bytes[..], Vec::new(), START);
        while !bytes.is_empty() {
            run.y = run.y.wrapping_add(take_signed(&mut bytes));
            run.x = run.x.wrapping_add(take_signed(&mut bytes));
            let length = take(&mut bytes);
            run.length = (length >> 1) as u32;
            if length & 1 == 1 {
                let cell = take(&mut bytes);
                let link = [(); 2].map(|()| if cell & 1 == 1 { take(&mut bytes) as u32 } else { 0 });
                run.cell =
                    Cell { state: (cell >> 2) as u8, well: cell & 2 != 0, link: Link::from_words(link) };
            }
            runs.push(run);
        }
        runs
    }
}

/// What the first run is measured from.
const START: CellRun = CellRun {
    x: 0,
    y: 0,
    length: 0,
    cell: Cell { state: 0, well: false, link: Link::direct(crate::field::Vector::new(0, 0)) },
};

/// Seven bits to a byte, lowest first. The top bit tells that more follow.
fn put(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

fn take(bytes: &mut &[u8]) -> u64 {
    let length = bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
    let number;
    (number, *bytes) = bytes.split_at(length);
    number.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f))
}

/// The sign goes in the lowest bit, so that small negative numbers are short too.
fn put_signed(bytes: &mut Vec<u8>, value: i64) {
    put(bytes, (value << 1 ^ value >> 63) as u64);
}

fn take_signed(bytes: &mut &[u8]) -> i64 {
    let value = take(bytes);
    (value >> 1) as i64 ^ -((value & 1) as i64)
}
