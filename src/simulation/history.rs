//! The checkpoints that Back replays from, within a budget of memory.

use std::time::Duration;

use crate::engine::{Checkpoint, Engine, Spacing};
use crate::error::{Error, Result, Setting, message};
use crate::memory::Bytes;
use crate::platform::{self, Instant};

/// The steps between recent checkpoints, and so the most that a short way back replays. Passes of 3, 5, 7 or
/// 15 steps fill it exactly.
pub(super) const SPACING: u64 = 105;
/// Checkpoints are kept at that spacing for this many steps back, and ever more thinly before that.
const RECENT_STEPS: u64 = 200 + SPACING;
/// The default budget holds this many checkpoints: the first, the recent ones, and a few for the timeline.
const DEFAULT_CHECKPOINTS: u64 = 8;
const DEFAULT_BYTES: u64 = 256 << 20;
/// More would shorten no replay that anyone notices.
const MAX_CHECKPOINTS: usize = 64;
/// An engine that leaps is left to run at least this many times as long as its last checkpoint took.
const LEAPING_PER_CHECKPOINT: u32 = 8;

/// A point in a run: a step, and how many of the logged edits have been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time {
    pub step: u64,
    pub edits: usize,
}

pub(super) struct Kept {
    pub time: Time,
    /// What a replay from the start of the run to here would cost, in steps. Edits count too.
    pub effort: u64,
    pub checkpoint: Checkpoint,
    bytes: u64,
}

pub(super) struct History {
    /// In order of time. The first is never thinned out. There is none if Back is off.
    kept: Vec<Kept>,
    budget: u64,
    /// The size of checkpoint that the budget was chosen for, unless the budget is fixed.
    budget_follows: Option<u64>,
    /// When the last checkpoint was finished, and how long it took.
    last_taken: (Instant, Duration),
}

impl History {
    pub fn new(engine: &dyn Engine, budget: Option<u64>) -> Result<Self> {
        let mut history = Self {
            kept: Vec::new(),
            budget: budget.unwrap_or(0),
            budget_follows: budget.is_none().then_some(0),
            last_taken: (platform::now(), Duration::ZERO),
        };
        if budget == Some(0) {
            return Ok(history);
        }
        let bytes = engine.checkpoint_bytes();
        if let Some(budget) = budget.filter(|&budget| budget < 2 * bytes) {
            return Err(Error::input(format!(
                "a history of {} is too small: two frames of this field take {} (0 turns Back off)",
                Bytes(budget),
                Bytes(2 * bytes)
            )));
        }
        history.restart(engine, Time { step: engine.step(), edits: 0 }, engine.step()).map_err(|cause| {
            Error::input(message![cause, "; ", Setting::with_value("history", 0), " turns Back off"])
        })?;
        Ok(history)
    }

    pub fn is_on(&self) -> bool {
        !self.kept.is_empty()
    }

    /// As far back as a run can go.
    pub fn first(&self) -> Option<Time> {
        self.times().next()
    }

    pub fn times(&self) -> impl Iterator<Item = Time> {
        self.kept.iter().map(|kept| kept.time)
    }

    /// The last checkpoint at or before this time.
    pub fn latest(&self, time: Time) -> Option<&Kept> {
        self.kept.iter().rfind(|kept| kept.time <= time)
    }

    pub fn bytes(&self) -> u64 {
        self.kept.iter().map(|kept| kept.bytes).sum()
    }

    /// How much of the budget the log of edits may take.
    pub fn log_allowance(&self) -> u64 {
        (self.budget / 2).min(self.budget.saturating_sub(self.kept.first().map_or(0, |first| first.bytes)))
    }

    /// The first step after `step` at which a run to `goal` should stop for a checkpoint.
    pub fn next_stop(&self, step: u64, goal: u64, spacing: Spacing) -> Option<u64> {
        let (first, way) = (self.first()?.step, goal - step);
        if spacing == Spacing::PowersOfTwo {
            // These are the leaps that the engine would take anyway.
            return Some(if way > SPACING { step + (1 << way.ilog2()) } else { goal });
        }
        // Far from the goal, most checkpoints would only be dropped again.
        let stride = SPACING * (way / (4 * SPACING)).max(1);
        ((step - first) / SPACING * SPACING + first).checked_add(stride).filter(|&stop| stop <= goal)
    }

    /// Whether a checkpoint is worth its cost at such a stop. The length of a leap says little about its cost, so for
    /// an engine that leaps the clock decides.
    pub fn is_due(&self, spacing: Spacing) -> bool {
        let (finished, took) = self.last_taken;
        spacing == Spacing::Even || finished.elapsed() >= took * LEAPING_PER_CHECKPOINT
    }

    /// Keeps a checkpoint if the budget allows, beside a log that takes `log_bytes`.
    pub fn keep(&mut self, engine: &dyn Engine, time: Time, effort: u64, log_bytes: u64) {
        if !self.is_on() || self.times().any(|kept| kept == time) {
            return;
        }
        let (began, bytes) = (platform::now(), engine.checkpoint_bytes());
        self.follow(engine, bytes);
        if self.kept[0].bytes + bytes + log_bytes <= self.budget {
            self.thin(bytes + log_bytes, time.step, effort);
            match engine.checkpoint() {
                Ok(checkpoint) => {
                    let index = self.kept.partition_point(|kept| kept.time < time);
                    self.kept.insert(index, Kept { time, effort, checkpoint, bytes });
                }
                // Memory has run out before the budget. Going back past a change of layout needs room for a second
                // field, so that much is given back. Fewer checkpoints only make replays longer.
                Err(cause) => {
                    log::warn!("keeping fewer checkpoints: {cause}");
                    let least = self.kept[0].bytes + 2 * log_bytes;
                    self.budget = (self.bytes() + log_bytes).saturating_sub(3 * bytes).max(least);
                    self.budget_follows = None;
                    self.thin(log_bytes, time.step, effort);
                }
            }
        }
        self.last_taken = (platform::now(), began.elapsed());
    }

    /// Makes the present the earliest time that the run can go back to.
    pub fn restart(&mut self, engine: &dyn Engine, time: Time, effort: u64) -> Result<()> {
        let (began, bytes) = (platform::now(), engine.checkpoint_bytes());
        self.kept = vec![Kept { time, effort, checkpoint: engine.checkpoint()?, bytes }];
        self.last_taken = (platform::now(), began.elapsed());
        self.follow(engine, bytes);
        Ok(())
    }

    /// Chooses the default budget anew, if checkpoints have grown or shrunk much since it was last chosen.
    fn follow(&mut self, engine: &dyn Engine, bytes: u64) {
        if self.budget_follows.is_some_and(|then| then == 0 || then.abs_diff(bytes) > then / 4) {
            let room = engine.checkpoint_room().unwrap_or(u64::MAX) / 2;
            let wanted = (DEFAULT_CHECKPOINTS * bytes).max(DEFAULT_BYTES);
            (self.budget, self.budget_follows) = (wanted.min(room.saturating_add(self.bytes())), Some(bytes));
        }
    }

    /// Drops checkpoints until the budget has room for `more` bytes, or only the first is left.
    pub fn thin(&mut self, more: u64, step: u64, effort: u64) {
        while self.kept.len() >= MAX_CHECKPOINTS || (self.kept.len() > 1 && self.bytes() + more > self.budget)
        {
            self.kept.remove(self.least_missed(step, effort));
        }
    }

    /// Drops the checkpoints that a change at this time makes untrue.
    pub fn forget_after(&mut self, time: Time) {
        self.kept.retain(|kept| kept.time <= time);
    }

    /// Makes the checkpoint at this time the first.
    pub fn forget_before(&mut self, time: Time) {
        self.kept.retain(|kept| kept.time >= time);
    }

    /// The checkpoint whose loss leaves the smallest gap, for its distance from the present.
    fn least_missed(&self, step: u64, effort: u64) -> usize {
        let loss = |index: usize| {
            let (before, kept) = (&self.kept[index - 1], &self.kept[index]);
            let next = self.kept.get(index + 1).map_or(kept.effort.max(effort), |next| next.effort);
            let is_near = |then: u64, now: u64| then <= now && now - then < RECENT_STEPS;
            // A short way back passes over all the edits of a step, so it needs only that step's first checkpoint.
            let is_recent = is_near(kept.effort, effort)
                || (is_near(kept.time.step, step) && before.time.step < kept.time.step);
            (is_recent, (next - before.effort) as f64 / (effort.abs_diff(kept.effort) as f64 + 1.0))
        };
        (1..self.kept.len())
            .min_by(|&a, &b| loss(a).partial_cmp(&loss(b)).unwrap_or(std::cmp::Ordering::Equal))
            .unwrap_or(1)
    }
}
