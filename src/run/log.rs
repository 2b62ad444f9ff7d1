//! The edits of a run, in the order in which they were made.

use std::collections::VecDeque;
use std::ops::Range;

use super::change::Change;

/// What the allocator is taken to add to the memory of each entry.
const OVERHEAD_BYTES: u64 = 32;

pub(super) struct Entry {
    pub step: u64,
    pub change: Change,
    /// Whether it is undone together with the entry before it.
    continues: bool,
    /// The effort and the bytes of all entries before it, the forgotten ones too.
    before: Totals,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    effort: u64,
    bytes: u64,
}

impl Entry {
    fn after(&self) -> Totals {
        let bytes = size_of::<Self>() as u64 + OVERHEAD_BYTES + self.change.bytes();
        Totals { effort: self.before.effort + self.change.effort(), bytes: self.before.bytes + bytes }
    }
}

/// Entries are numbered from the start of the run, and keep their numbers when the oldest are forgotten.
#[derive(Default)]
pub(super) struct Log {
    entries: VecDeque<Entry>,
    /// The number of the first entry that is still held, and the totals before it.
    first: usize,
    forgotten: Totals,
    /// The entries from this number on have been undone, and are kept only for Redo.
    end: usize,
}

impl Log {
    pub fn first(&self) -> usize {
        self.first
    }

    /// The number after that of the last entry that has not been undone.
    pub fn end(&self) -> usize {
        self.end
    }

    pub fn entry(&self, number: usize) -> &Entry {
        &self.entries[number - self.first]
    }

    /// The number of the first entry after this step.
    pub fn after_step(&self, step: u64) -> usize {
        self.end.min(self.first + self.entries.partition_point(|entry| entry.step <= step))
    }

    /// What it costs to apply all entries before this one, in steps.
    pub fn effort_before(&self, number: usize) -> u64 {
        self.totals_before(number).effort
    }

    /// The memory that the entries from this one on take.
    pub fn bytes_from(&self, number: usize) -> u64 {
        self.totals_before(self.first + self.entries.len()).bytes - self.totals_before(number).bytes
    }

    pub fn bytes(&self) -> u64 {
        self.bytes_from(self.first)
    }

    fn totals_before(&self, number: usize) -> Totals {
        if number == self.first { self.forgotten } else { self.entry(number - 1).after() }
    }

    /// Forgets the entries from this one on.
    pub fn truncate(&mut self, number: usize) {
        self.entries.truncate(number - self.first);
        self.end = number;
    }

    /// Forgets the entries before this one.
    pub fn forget_before(&mut self, number: usize) {
        self.forgotten = self.totals_before(number);
        self.entries.drain(..number - self.first);
        self.first = number;
    }

    /// Adds an entry, when none has been undone.
    pub fn push(&mut self, step: u64, change: Change, continues: bool) {
        self.entries.push_back(Entry { step, change, continues, before: self.totals_before(self.end) });
        self.end += 1;
    }

    /// Makes a change part of the last entry, if that is of the same step and the two can be one.
    pub fn merge(&mut self, step: u64, change: &Change) -> bool {
        let Some(last) = self.entries.back_mut().filter(|last| last.step == step) else { return false };
        last.change.merged_with(change).map(|merged| last.change = merged).is_some()
    }

    /// The first entry of the stroke that the one before `number` belongs to.
    pub fn stroke_start(&self, number: usize) -> usize {
        (self.first..number).rfind(|&number| !self.entry(number).continues).unwrap_or(self.first)
    }

    /// The entries that Redo would bring back.
    pub fn next_undone(&self) -> Option<Range<usize>> {
        let held = self.first + self.entries.len();
        let end = (self.end + 1..held).find(|&number| !self.entry(number).continues).unwrap_or(held);
        (self.end < held).then_some(self.end..end)
    }

    /// Undoes the entries from this one on, and brings back those before it.
    pub fn set_end(&mut self, number: usize) {
        self.end = number;
    }
}
