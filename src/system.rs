//! What the front ends ask the operating system on behalf of the layers below them.

use sysinfo::System;

use crate::memory;

/// Lets the lower layers refuse what would not fit in this machine's memory. Every front end calls it first.
pub(crate) fn watch_memory() {
    memory::install_probe(free_bytes);
}

fn free_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let in_cgroup =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(in_cgroup)).filter(|&free| free > 0)
}
