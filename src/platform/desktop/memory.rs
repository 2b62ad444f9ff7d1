//! How much memory is free, and taking it in pages.

use std::fs;
use std::path::Path;

use memmap2::MmapMut;
use sysinfo::System;

/// Zeroed memory that costs nothing until it is touched. Where the system has huge pages, it asks for them: most reads of a large
/// table would otherwise miss the address cache as well as the data cache.
pub(crate) struct ZeroedMemory(MmapMut);

impl ZeroedMemory {
    pub fn new(bytes: usize) -> Option<Self> {
        let map = MmapMut::map_anon(bytes).ok()?;
        // This is only advice, and small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Self(map))
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// Whether so many bytes are sure to fit the address space. A cap on that shows only when memory is asked for.
pub(crate) fn is_sure_to_fit(_bytes: u64) -> bool {
    false
}

/// How much more memory the process can take without swapping or being killed, if that is known.
pub(crate) fn free_bytes() -> Option<u64> {
    let in_machine = System::new().ok().map(|mut system| {
        system.refresh_memory();
        // What macOS calls available includes the memory that programs are using.
        match cfg!(target_os = "macos") {
            true => system.total_memory().saturating_sub(system.used_memory()),
            false => system.available_memory(),
        }
    });
    // Only Linux has this file.
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let in_cgroups = free_in_cgroups(&memberships, Path::new("/sys/fs/cgroup"));
    // A system that cannot tell its free memory reports 0.
    in_machine.filter(|&free| free > 0).into_iter().chain(in_cgroups).min()
}

/// Where one version of Linux's control groups keeps its figures on memory.
struct Hierarchy {
    /// Its name in `/proc/self/cgroup`, which is also that of its folder.
    controller: &'static str,
    limit_file: &'static str,
    /// The rows of `memory.stat` that count memory which the kernel cannot take back, as it can the file cache.
    held: [&'static str; 2],
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy { controller: "", limit_file: "memory.max", held: ["anon", "shmem"] },
    Hierarchy {
        controller: "memory",
        limit_file: "memory.limit_in_bytes",
        held: ["total_rss", "total_shmem"],
    },
];

/// The least room that is left in the process's control group or in any group above it.
///
/// Slurm and systemd put the limit on a group above the process's own, where other processes count against it too.
/// `sysinfo` reports what only the process's own group holds, so the files are read here.
fn free_in_cgroups(memberships: &str, mount: &Path) -> Option<u64> {
    let free_for_line = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let is_named =
            |hierarchy: &&Hierarchy| controllers.split(',').any(|name| name == hierarchy.controller);
        let hierarchy = HIERARCHIES.iter().find(is_named)?;
        let root = mount.join(hierarchy.controller);
        // In a container the deeper folders may be missing, and the root is then the container's group.
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| hierarchy.free_in(&root.join(group))).min()
    };
    memberships.lines().filter_map(free_for_line).min()
}

impl Hierarchy {
    /// `None` if the group has no limit.
    fn free_in(&self, group: &Path) -> Option<u64> {
        let limit: u64 = fs::read_to_string(group.join(self.limit_file)).ok()?.trim().parse().ok()?;
        let statistics = fs::read_to_string(group.join("memory.stat")).unwrap_or_default();
        let rows = statistics.lines().filter_map(|row| row.split_once(' '));
        let held =
            rows.filter(|(name, _)| self.held.contains(name)).filter_map(|(_, bytes)| bytes.parse().ok());
        Some(held.fold(limit, u64::saturating_sub))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        free_in_cgroups(memberships, mount.path())
    }

    #[test]
    fn the_tightest_group_above_the_process_decides() {
        let files = [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "1000\n"),
            ("slurm/job/memory.stat", "anon 600\nfile 390\nshmem 50\nanon_thp 99\n"),
            ("slurm/job/task/memory.max", "max\n"),
            ("slurm/job/task/memory.stat", "anon 10\n"),
        ];
        assert_eq!(free("0::/slurm/job/task\n", &files), Some(350));
        assert_eq!(free("0::/slurm/other\n", &files), Some(9000));
        assert_eq!(free("0::/\n", &files), None);
    }

    #[test]
    fn the_first_version_and_a_containers_root_are_read_too() {
        let files =
            [("memory/memory.limit_in_bytes", "500\n"), ("memory/memory.stat", "rss 1\ntotal_rss 700\n")];
        assert_eq!(free("5:cpu:/\n4:blkio,memory:/docker/a1\n0::/\n", &files), Some(0));
        assert_eq!(free("", &files), None);
    }
}
