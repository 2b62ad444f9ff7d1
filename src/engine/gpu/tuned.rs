//! The shapes that `bench --tune` found best, kept in the user's cache folder.
//!
//! They never change a result, so a file that is missing, stale or broken is simply passed over.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::cache::{self, adapter_key};
use super::shapes::Needs;
use crate::engine::packed::geometry::Geometry;
use crate::field::Size;
use crate::gpu::Gpu;

/// The best shapes on each adapter, under a name that includes all that could make them stale.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tuned(BTreeMap<String, Vec<Entry>>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Entry {
    kind: Kind,
    /// The size of the field that it was timed on.
    cells: u64,
    geometry: Geometry,
}

/// Circuits of one kind need about the same registers and workgroup memory, and so suit the same shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Kind {
    held_planes: u32,
    seen_planes: u32,
    /// The number of gates, rounded up to a power of 2 and to at least 64.
    gates: u32,
}

impl Kind {
    fn of(&Needs { held_planes, seen_planes, gates, .. }: &Needs) -> Self {
        Self { held_planes, seen_planes, gates: gates.next_power_of_two().max(64) }
    }
}

/// Where the shapes are kept, if the user has a cache folder.
pub(crate) fn path() -> Option<PathBuf> {
    cache::path("tuning.json")
}

/// The user's best shape for such a circuit and field.
pub(super) fn best(gpu: &Gpu, needs: &Needs, size: Size) -> Option<Geometry> {
    static USERS: LazyLock<Tuned> = LazyLock::new(|| cache::read_users(path()));
    USERS.get(gpu, needs, size)
}

impl Tuned {
    /// The entry for the nearest size, if that has between a quarter and four times as many cells.
    pub fn get(&self, gpu: &Gpu, needs: &Needs, size: Size) -> Option<Geometry> {
        let distance = |entry: &&Entry| entry.cells.max(1).ilog2().abs_diff(size.cells().ilog2());
        let entries = self.0.get(&adapter_key(gpu))?.iter();
        let usable = entries.filter(|entry| entry.kind == Kind::of(needs) && needs.allow(entry.geometry));
        usable.filter(|entry| distance(entry) <= 2).min_by_key(distance).map(|entry| entry.geometry)
    }

    pub fn set(&mut self, gpu: &Gpu, needs: &Needs, size: Size, geometry: Geometry) {
        let entry = Entry { kind: Kind::of(needs), cells: size.cells(), geometry };
        let entries = self.0.entry(adapter_key(gpu)).or_default();
        entries.retain(|other| (other.kind, other.cells) != (entry.kind, entry.cells));
        entries.push(entry);
    }
}
