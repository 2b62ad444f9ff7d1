//! Reads a file or standard input, and refuses one that is too large before taking the memory for it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::paths::is_standard_stream;
use super::{snapshot, text};
use crate::error::{Fault, Result};
use crate::memory::{ensure_room, free_bytes};

pub(super) enum Contents {
    Snapshot(Vec<u8>),
    Text(String),
}

/// What messages call an input.
pub(super) fn label(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

pub(super) fn read(path: &Path) -> Result<Contents> {
    let file = label(path);
    let unreadable = |cause: io::Error| Fault::input(format!("cannot read {file}: {cause}"));
    let (mut reader, length): (Box<dyn Read>, u64) = if is_standard_stream(path) {
        (Box::new(io::stdin()), 0)
    } else {
        (Box::new(File::open(path).map_err(unreadable)?), path.metadata().map_err(unreadable)?.len())
    };
    let mut bytes = Vec::new();
    reader.by_ref().take(1024).read_to_end(&mut bytes).map_err(unreadable)?;
    let is_snapshot = snapshot::begins(&bytes);
    let (limit, purpose) = if is_snapshot {
        (free_bytes().unwrap_or(u64::MAX), "that free memory sets")
    } else {
        text::refuse_binary(&file, &bytes)?;
        (text::MAX_BYTES, "for a text file")
    };
    if length <= limit {
        ensure_room(length, &file)?;
        bytes.reserve_exact((length as usize).saturating_sub(bytes.len()));
        reader.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if length.max(bytes.len() as u64) > limit {
        return Err(Fault::input(format!("{file} is past the limit of {} MiB {purpose}", limit >> 20)));
    }
    Ok(if is_snapshot { Contents::Snapshot(bytes) } else { Contents::Text(text::decode(&file, bytes)?) })
}
