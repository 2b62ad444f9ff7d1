//! Refusing what will not fit in memory, before any of it is taken.

use std::fmt;

use crate::error::{Error, Result};
use crate::platform::{free_bytes, is_sure_to_fit};

/// Requests below this are not worth asking the system about.
const SMALL_BYTES: u64 = 16 << 20;

/// Checks that the host could give `bytes` more for `purpose`, such as "a field of 9x9".
pub(crate) fn ensure_room(bytes: u64, purpose: impl fmt::Display) -> Result<()> {
    if bytes < SMALL_BYTES {
        return Ok(());
    }
    let refuse = |limit: String| Error::input(format!("{purpose} needs {} of memory, {limit}", Bytes(bytes)));
    if let Some(free) = free_bytes().filter(|&free| free < bytes) {
        return Err(refuse(format!("and only {} is free", Bytes(free))));
    }
    // The trial touches no page, so it costs nothing.
    let mut trial = Vec::<u8>::new();
    let granted = is_sure_to_fit(bytes)
        || usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&trial);
    if granted { Ok(()) } else { Err(refuse("which is past the memory limit of this process".into())) }
}

/// An amount of memory, shown as in "1.50 MiB".
pub(crate) struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        match self.0.max(1).ilog(1024) {
            0 => write!(f, "{} B", self.0),
            power => write!(f, "{:.2} {}", self.0 as f64 / 1024u64.pow(power) as f64, UNITS[power as usize]),
        }
    }
}
