//! Refusing what will not fit, before any of it is taken.

use indicatif::BinaryBytes;
use sysinfo::System;

use crate::error::{Error, Result};

/// Requests below this are not worth asking the system about.
const SMALL_BYTES: u64 = 16 << 20;

/// Checks that the host could give `bytes` more for `purpose`, such as "a field of 9x9".
pub(crate) fn ensure_room(bytes: u64, purpose: impl std::fmt::Display) -> Result<()> {
    if bytes < SMALL_BYTES {
        return Ok(());
    }
    let refuse =
        |limit: String| Error::input(format!("{purpose} needs {} of memory, {limit}", BinaryBytes(bytes)));
    if let Some(free) = free_bytes().filter(|&free| free < bytes) {
        return Err(refuse(format!("and only {} is free", BinaryBytes(free))));
    }
    // A cap on address space shows only when asking. Pages that are never touched cost nothing.
    let mut probe = Vec::<u8>::new();
    let granted = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&probe);
    if granted { Ok(()) } else { Err(refuse("which is past the memory limit of this process".into())) }
}

/// Memory that can be had without swapping, where the system tells.
pub(crate) fn free_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let in_cgroup =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(in_cgroup)).filter(|&free| free > 0)
}
