//! Cuts a run into jumps, and a jump into spells, between which it looks at the clock and the memory.

use super::collect::collect;
use super::engine::{Derived, HashLife, WideTally};
use super::jump::Spell;
use super::leaves::Layer;
use super::pace::{MAX_STRIDE, Watch, shorter_stride};
use super::store::BYTES_PER_SLOT;
use crate::engine::Progress;
use crate::error::{Error, Result};
use crate::field::quadtree::{MAX_LEVEL, NodeId, NodeStore, Root, Tree};
use crate::memory::Bytes;
use crate::rule::Algorithm;
use crate::rule::pulse::{BORN, FLIPS, FOLDED, VOID};

/// Why a jump was not made. The run stands where it stood.
enum Stop {
    Interrupted,
    TooSlow,
    OutOfMemory,
    TooFar,
}

impl HashLife {
    /// Takes any number of steps. `progress` is told the step after each jump, and every few milliseconds within
    /// one. If it breaks, or a limit is met, the run stands at the end of the last whole jump, and keeps all
    /// the results that it has found.
    pub fn advance(&mut self, steps: u64, progress: Progress) -> Result<()> {
        let goal = self.step.saturating_add(steps);
        let mut watch = Watch::new(progress);
        // After a jump has met a limit, shorter ones close in on the last step that is within it.
        let mut ceiling = MAX_STRIDE;
        while self.step < goal {
            let stage = self.rule.family().stage_after(self.step);
            if stage.number != self.stage {
                self.restore(&self.universe()).map_err(Error::while_running)?;
            }
            let (left, stride) = (goal.min(stage.last_step) - self.step, self.stride.min(ceiling));
            // Jumps that end on multiples of the stride meet the same nodes when a stretch is run again.
            let length = if left <= stride { left } else { stride - self.step % stride };
            watch.begin_jump();
            match self.jump(length, &mut watch) {
                Ok(()) => self.stride = watch.next_stride(stride, length),
                Err(Stop::Interrupted) => return Err(Error::Interrupted),
                Err(Stop::TooSlow) => self.stride = shorter_stride(length),
                Err(_) if length > 1 => ceiling = length.next_power_of_two() / 2,
                Err(Stop::TooFar) => {
                    return Err(self.stopped("the pattern would pass the limit of positions, 2^62"));
                }
                Err(Stop::OutOfMemory) => {
                    let memory = Bytes((self.store.limit as u64 * BYTES_PER_SLOT).next_multiple_of(1024));
                    return Err(self.stopped(&format!("the pattern outgrew its {memory} of memory")));
                }
            }
            if watch.report(self.step).is_break() && self.step < goal {
                return Err(Error::Interrupted);
            }
        }
        Ok(())
    }

    fn stopped(&self, reason: &str) -> Error {
        Error::run(format!("HashLife stopped at step {}: {reason}", self.step))
    }

    fn jump(&mut self, steps: u64, watch: &mut Watch) -> Result<(), Stop> {
        if let Algorithm::Pulse(_) = self.rule.algorithm() {
            (self.root, self.events) = self.jump_counting_events(steps, watch)?;
        } else {
            self.root = self.future(self.root, steps, watch)?;
        }
        self.step += steps;
        self.derived = Derived::default();
        Ok(())
    }

    /// The pulse rule counts the events of the last step, so that step is taken by itself.
    fn jump_counting_events(&mut self, steps: u64, watch: &mut Watch) -> Result<(Root, WideTally), Stop> {
        let unfolded =
            |engine: &Self, root| Tree::new(&engine.store.layer(Layer::Unfolded), root, 0).population();
        let unfolded_at_start = unfolded(self, self.root);
        let before = if steps > 1 { self.future(self.root, steps - 1, watch)? } else { self.root };
        let ([pulsers_before, _], unfolded_before) = (self.count_cells(before), unfolded(self, before));
        let after = self.future(before, 1, watch)?;
        let ([pulsers, _], unfolded_after) = (self.count_cells(after), unfolded(self, after));

        let mut events = self.events;
        events[FOLDED] = unfolded_before - unfolded_after;
        events[BORN] = pulsers + events[FOLDED] - pulsers_before;
        events[FLIPS] = pulsers;
        events[VOID] += unfolded_at_start - unfolded_after;
        Ok((after, events))
    }

    /// The cells under a root after some steps. It may renumber every node, and then keeps only `self.root` valid.
    fn future(&mut self, root: Root, steps: u64, watch: &mut Watch) -> Result<Root, Stop> {
        // The result is the central half. The cells must lie in the central quarter, and have an eighth to grow in.
        let level = (root.level + 2).max(steps.next_power_of_two().ilog2() + 3);
        let mut node = (root.level..level).fold(root, |root, _| self.store.expand(root)).node;
        let mut unfinished = Vec::<NodeId>::new();
        let result = loop {
            if self.store.is_full() {
                let roots = [&mut self.root.node, &mut node].into_iter().chain(&mut unfinished);
                let needed = collect(&mut self.store, &mut Vec::from_iter(roots));
                // With less room than this, nearly all the time would go to collecting.
                if needed > self.store.limit / 8 * 7 {
                    return Err(Stop::OutOfMemory);
                }
            }
            if let Some(result) = Spell::new(&mut self.store, &mut unfinished).result(node, level, steps) {
                break result;
            }
            if watch.report_if_due(self.step).is_break() {
                return Err(Stop::Interrupted);
            }
            if steps > 1 && watch.is_jump_overdue() {
                return Err(Stop::TooSlow);
            }
        };
        let future = self.store.trim(Root { node: result, level: level - 1 });
        if future.level > MAX_LEVEL { Err(Stop::TooFar) } else { Ok(future) }
    }
}
