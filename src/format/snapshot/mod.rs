//! Snapshots: a whole run in one file. `docs/formats.md` gives the layout, which every later release must read.

mod block;
mod header;

use std::io::{self, Write};
use std::sync::Arc;

use block::{Block, Blocks};
use header::Header;
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::error::{Fault, Result};
use crate::field::{Rect, World};
use crate::rule::Rule;
use crate::setup::{RunState, Setup};

/// As in PNG, the odd bytes show up a transfer that has taken the file for text.
const MAGIC: &[u8; 8] = b"\x89PFS\r\n\x1a\n";
const VERSION: u32 = 1;

/// Whether a file is meant as a snapshot, whole or not.
pub(super) fn begins(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().zip(&MAGIC[..4]).all(|(byte, magic)| byte == magic)
}

pub(super) fn write(out: &mut dyn Write, run_state: RunState) -> Result<()> {
    let failed = |cause: io::Error| Fault::run(cause.to_string());
    let mut checksum = Xxh3::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        out.write_all(bytes).map_err(failed)
    };
    let header = serde_json::to_vec(&Header::of(run_state)?).map_err(|cause| failed(cause.into()))?;
    put(&[MAGIC, &VERSION.to_le_bytes()[..], &(header.len() as u32).to_le_bytes(), &header].concat())?;
    for (world, &size) in (0..).zip(run_state.field.sizes()) {
        let bands: Vec<Rect> = Rect::bands(size).collect();
        for batch in bands.chunks(rayon::current_num_threads().min(8)) {
            let patches: Vec<_> =
                batch.iter().map(|&band| run_state.field.read(world, band)).collect::<Result<_>>()?;
            let background = run_state.rule.background();
            let blocks: Vec<_> = patches.par_iter().map(|patch| block::encode(patch, background)).collect();
            blocks.into_iter().try_for_each(|block| put(&block.map_err(failed)?))?;
        }
    }
    out.write_all(&checksum.digest().to_le_bytes()).map_err(failed)
}

/// The cells stay compressed until their band is asked for. `choose_rule` gets the saved rule, and gives the one
/// to go on with.
pub(super) fn read(
    file: &str,
    bytes: Vec<u8>,
    choose_rule: impl FnOnce(Rule) -> Result<Rule>,
) -> Result<Setup> {
    let damaged = |cause: String| damaged(file, cause);
    let bytes = Arc::new(bytes);
    let mut cursor = open(file, &bytes)?;
    let header = cursor.word().and_then(|length| cursor.take(length as usize)).map_err(damaged)?;
    let header: Header = serde_json::from_slice(header).map_err(|cause| damaged(cause.to_string()))?;
    let saved_rule = header.rule(file)?;
    let background = saved_rule.background();
    let rule = choose_rule(saved_rule)?;
    let sizes = header.sizes().map_err(damaged)?;
    let wormholes =
        header.wormholes(&sizes, &rule).map_err(|cause| Fault::input(format!("{file}: {cause}")))?;
    let mut ends = header.ends().into_iter().peekable();
    let (file, mut worlds): (Arc<str>, _) = (file.into(), Vec::new());
    for (world, size) in (0..).zip(sizes) {
        let blocks = Blocks {
            file: file.clone(),
            bytes: bytes.clone(),
            size,
            background,
            rule: rule.clone(),
            blocks: Block::read_all(&mut cursor, size).map_err(damaged)?,
            ends: std::iter::from_fn(|| ends.next_if(|(end, _)| end.world == world)).collect(),
        };
        blocks.check_against_rule()?;
        worlds.push(World::new(size, blocks));
    }
    if cursor.at != cursor.bytes.len() {
        return Err(damaged("it goes on after its last world".into()));
    }
    let (step, tally) = header.counts().map_err(damaged)?;
    Ok(Setup { rule, step, tally, worlds, topology: crate::field::Topology::TORUS, wormholes, plane: None })
}

/// Checks the version and the checksum, and gives what lies between them.
fn open<'a>(file: &str, bytes: &'a [u8]) -> Result<Cursor<'a>> {
    let (body, checksum) = bytes.split_last_chunk().unwrap_or((&[], &[0; 8]));
    let mut cursor = Cursor { bytes: body, at: 0 };
    let magic = cursor.take(MAGIC.len()).map_err(|cause| damaged(file, cause))?;
    let version = cursor.word().map_err(|cause| damaged(file, cause))?;
    if magic == MAGIC && version > VERSION {
        return Err(Fault::input(format!(
            "{file} is a snapshot of version {version}, and this release reads up to version {VERSION}: it is \
             damaged, or needs a newer pulsefield"
        )));
    }
    if magic != MAGIC || version == 0 || xxh3_64(body).to_le_bytes() != *checksum {
        return Err(damaged(file, "its checksum is wrong, so it is cut short or corrupt"));
    }
    Ok(cursor)
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Fault {
    Fault::input(format!("{file} is a damaged snapshot: {cause}"))
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], String> {
        let taken = self.bytes[self.at..].get(..length).ok_or("it is cut short")?;
        self.at += length;
        Ok(taken)
    }

    fn word(&mut self) -> Result<u32, String> {
        Ok(u32::from_le_bytes(self.take(4)?.as_chunks().0[0]))
    }
}

#[cfg(test)]
mod tests;
