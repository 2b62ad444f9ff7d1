//! Finds a node by the hash of its contents.

use std::hint::select_unpredictable;

use super::pages::Pages;
use crate::field::quadtree::NodeId;

/// An open-addressed table with linear probing.
///
/// An entry holds a hash above a node's number, or is 0 if it is vacant. With the hash at hand, a search for a new
/// node reads no other node, and the table can grow without reading any. Entries lie in the order of their hashes,
/// give or take a probe, so growing it is one pass from end to end.
pub(super) struct Index {
    entries: Pages<u64>,
    len: usize,
}

/// Where a search ended without finding its node.
pub(super) struct Vacancy(usize);

impl Index {
    pub fn new(capacity: usize) -> Self {
        Self { entries: Pages::zeroed(capacity), len: 0 }
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        self.entries.prefetch(self.home(hash));
    }

    /// The node with this hash if it is one of the first two tried, and otherwise 0. It has no branch to mispredict.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> NodeId {
        let home = self.home(hash).min(self.capacity() - 2);
        let matching = |entry: u64| select_unpredictable((entry >> 32) as u32 == hash, entry as NodeId, 0);
        matching(self.entries[home]).max(matching(self.entries[home + 1]))
    }

    /// The node with this hash that passes the test. There must be a vacant entry.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(NodeId) -> bool) -> Result<NodeId, Vacancy> {
        let (entries, mut at) = (&*self.entries, self.home(hash));
        loop {
            let entry = entries[at];
            if entry == 0 {
                return Err(Vacancy(at));
            }
            if (entry >> 32) as u32 == hash && is_wanted(entry as NodeId) {
                return Ok(entry as NodeId);
            }
            at = if at + 1 == entries.len() { 0 } else { at + 1 };
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, vacancy: Vacancy, hash: u32, node: NodeId) {
        self.entries[vacancy.0] = u64::from(hash) << 32 | u64::from(node);
        self.len += 1;
    }

    pub fn grow(&mut self, capacity: usize) {
        let old = std::mem::replace(self, Self::new(capacity));
        for &entry in old.entries.iter().filter(|&&entry| entry != 0) {
            self.insert((entry >> 32) as u32, entry as NodeId);
        }
    }

    pub fn clear(&mut self) {
        self.entries.fill(0);
        self.len = 0;
    }

    /// Adds a node that is known to be missing.
    #[inline(always)]
    pub fn insert(&mut self, hash: u32, node: NodeId) {
        if let Err(vacancy) = self.find(hash, |_| false) {
            self.fill(vacancy, hash, node);
        }
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.capacity() as u64) >> 32) as usize
    }
}

/// Hashes an even number of words, with one wide multiplication for each pair.
#[inline(always)]
pub(super) fn hash_words(words: &[u64]) -> u32 {
    let mix = |hash: u64, &[first, second]: &[u64; 2]| {
        let product =
            u128::from(first ^ hash ^ 0x9e37_79b9_7f4a_7c15) * u128::from(second ^ 0xd1b5_4a32_d192_ed03);
        (product >> 64) as u64 ^ product as u64
    };
    let hash = words.as_chunks().0.iter().fold(0, mix);
    (hash >> 32) as u32 ^ hash as u32
}
