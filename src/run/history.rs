//! The frames that Back replays from, within a budget of memory.

use crate::memory::Bytes;

use crate::engine::{Checkpoint, Engine};
use crate::error::{Fault, Result, Setting, message};
use crate::memory;

/// Steps between recent frames, and so the most that a short way back replays. Every length of pass divides it.
pub(super) const SPACING: u64 = 105;
/// Frames are kept at that spacing for this many steps back, and ever more thinly beyond.
const RECENT_STEPS: u64 = 200 + SPACING;
/// The first frame, the recent ones, and a few for the timeline.
const DEFAULT_FRAMES: u64 = 8;
const DEFAULT_BYTES: u64 = 256 << 20;
/// More would shorten no replay that anyone notices.
const MAX_FRAMES: usize = 64;

/// A point in a run: a step, and how many of the logged edits have been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time {
    pub step: u64,
    pub edits: usize,
}

pub(super) struct Kept {
    pub time: Time,
    pub frame: Checkpoint,
    bytes: u64,
}

pub(super) struct History {
    /// In order of time. The first is never dropped; there is none if Back is off.
    frames: Vec<Kept>,
    /// `None` lets the budget follow the field as it grows.
    budget: Option<u64>,
    free_bytes: u64,
}

impl History {
    pub fn new(engine: &dyn Engine, budget: Option<u64>) -> Result<Self> {
        let mut history = Self { frames: Vec::new(), budget, free_bytes: u64::MAX };
        let bytes = engine.checkpoint_bytes();
        match budget {
            Some(0) => return Ok(history),
            Some(budget) if budget < 2 * bytes => {
                return Err(Fault::input(format!(
                    "a history of {} is too small: two frames of this field take {} (0 turns Back off)",
                    Bytes(budget),
                    Bytes(2 * bytes)
                )));
            }
            _ => {}
        }
        let frame = engine.checkpoint().map_err(|cause| {
            Fault::input(message![cause, "; ", Setting::with_value("history", 0), " turns Back off"])
        })?;
        history.frames.push(Kept { time: Time { step: engine.step(), edits: 0 }, frame, bytes });
        history.free_bytes = memory::free_bytes().unwrap_or(u64::MAX);
        Ok(history)
    }

    pub fn is_on(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The first step after `step` at which a run to `goal` should keep a frame.
    pub fn next_stop(&self, step: u64, goal: u64) -> Option<u64> {
        let first = self.frames.first()?.time.step;
        // Far from the goal, most frames would only be dropped again.
        let stride = SPACING * ((goal - step) / (4 * SPACING)).max(1);
        ((step - first) / SPACING * SPACING + first).checked_add(stride).filter(|&stop| stop <= goal)
    }

    /// The last frame at or before this time.
    pub fn latest(&self, time: Time) -> Option<&Kept> {
        self.frames.iter().rfind(|kept| kept.time <= time)
    }

    pub fn keep(&mut self, engine: &dyn Engine, time: Time) {
        let bytes = engine.checkpoint_bytes();
        let budget =
            self.budget.unwrap_or((DEFAULT_FRAMES * bytes).max(DEFAULT_BYTES).min(self.free_bytes / 2));
        if self.frames.iter().any(|kept| kept.time == time)
            || self.frames.first().is_none_or(|first| first.bytes + bytes > budget)
        {
            return;
        }
        self.trim(budget - bytes, time.step);
        match engine.checkpoint() {
            Ok(frame) => {
                let index = self.frames.partition_point(|kept| kept.time < time);
                self.frames.insert(index, Kept { time, frame, bytes });
            }
            // Memory has run out before the budget. Going back past a change of layout needs room for a second
            // field, so that is given back; fewer frames only make replays longer.
            Err(_) => {
                let budget = self.bytes().saturating_sub(3 * bytes);
                self.budget = Some(budget);
                self.trim(budget, time.step);
            }
        }
    }

    fn bytes(&self) -> u64 {
        self.frames.iter().map(|kept| kept.bytes).sum()
    }

    fn trim(&mut self, bytes: u64, now: u64) {
        while self.frames.len() >= MAX_FRAMES || (self.frames.len() > 1 && self.bytes() > bytes) {
            self.frames.remove(self.least_missed(now));
        }
    }

    /// Drops the frames that a change at this time makes untrue.
    pub fn forget_after(&mut self, time: Time) {
        self.frames.retain(|kept| kept.time <= time);
    }

    /// The frame whose loss leaves the smallest gap, for its distance from `now`.
    fn least_missed(&self, now: u64) -> usize {
        let loss = |index: usize| {
            let step = self.frames[index].time.step;
            let next = self.frames.get(index + 1).map_or(step.max(now), |next| next.time.step);
            let is_recent = step <= now && now - step < RECENT_STEPS;
            (is_recent, (next - self.frames[index - 1].time.step) as f64 / (now.abs_diff(step) as f64 + 1.0))
        };
        (1..self.frames.len())
            .min_by(|&a, &b| loss(a).partial_cmp(&loss(b)).unwrap_or(std::cmp::Ordering::Equal))
            .unwrap_or(1)
    }
}
