//! A *permalink*: a web address with a whole field after `#field=`. Users know it just as a link.
//!
//! `docs/formats.md` gives the layout, which every later release must read.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::snapshot::{self, Limits};
use crate::error::{Error, Result};
use crate::platform::output::write_error;

const MARKER: &str = "#field=";
/// What messages call it.
pub(super) const NAME: &str = "the link";

/// Browsers take longer links, but command lines and most ways of sending one do not.
const MAX_CHARACTERS: usize = 100_000;
const MAX_BYTES: u64 = 4 << 20;
/// A link comes from a stranger, and a few bytes of a snapshot can stand for any number of cells.
pub(super) const LIMITS: Limits = Limits { cells: 1 << 26, nodes: 1 << 20 };

/// Whether a text is a link with a field in it, and nothing else. Such a link is an input, as a file is.
pub fn is_permalink(text: &str) -> bool {
    let is_address = |address: &str| {
        let has_scheme =
            address.split_once(':').is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphabetic));
        address.is_empty() || (has_scheme && !address.contains(char::is_whitespace))
    };
    text.trim_start()
        .trim_start_matches('<')
        .split_once(MARKER)
        .is_some_and(|(address, _)| is_address(address))
}

/// The part of a link from the `#` on. `view` is one line of text.
pub(crate) fn write(view: &str, snapshot: Vec<u8>) -> Result<String> {
    let bytes = [view.as_bytes(), b"\n", &snapshot].concat();
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large());
    }
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::best());
    let text = BASE64.encode(packed.write_all(&bytes).and_then(|()| packed.finish()).map_err(write_error)?);
    if text.len() > MAX_CHARACTERS || snapshot::read(LIMITS, NAME, snapshot, Ok).is_err() {
        return Err(too_large());
    }
    Ok(format!("{MARKER}{text}"))
}

/// Refuses a bounded field of so many cells before any is packed.
pub(crate) fn check_cells(cells: u64) -> Result<()> {
    if cells > LIMITS.cells { Err(too_large()) } else { Ok(()) }
}

fn too_large() -> Error {
    Error::input("this field is too large for a link: save it as a file")
}

/// The view and the snapshot.
pub(super) fn read(link: &str) -> Result<(String, Vec<u8>)> {
    let damaged = || Error::input("the link is cut short or damaged: ask for all of it");
    let past_limit = || Error::input("the link holds more than a link may");
    // Mail programs break long lines and put brackets around links, and sites add keys of their own.
    let (_, rest) = link.split_once(MARKER).ok_or_else(damaged)?;
    let is_digit = |symbol: &char| symbol.is_ascii_alphanumeric() || matches!(symbol, '-' | '_');
    let digits = rest.chars().filter(|symbol| !symbol.is_whitespace()).take_while(is_digit);
    let text: String = digits.take(MAX_CHARACTERS + 1).collect();
    if text.len() > MAX_CHARACTERS {
        return Err(past_limit());
    }
    let (packed, mut bytes) = (BASE64.decode(text).map_err(|_| damaged())?, Vec::new());
    ZlibDecoder::new(&packed[..]).take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(past_limit());
    }
    let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    Ok((str::from_utf8(&bytes[..end]).map_err(|_| damaged())?.into(), bytes[end + 1..].into()))
}
