//! Cutting a run into batches of passes, and finishing on the host what a pass leaves undone.

use std::ops::Range;

use super::fallback::{self, Resolved};
use super::machine::{Batch, BatchEnd, Flag, MAX_PASSES, Machine, Pass, Side};
use super::seams::SeamCopies;
use super::store::Store;
use super::wormhole_watch::{Trace, WormholeWatch};
use crate::engine::Traffic;
use crate::error::Result;
use crate::field::Wormholes;
use crate::rule::chance::Draws;
use crate::rule::resolve::Changes;

/// With no more steps than this to go, it is cheaper to run passes that find nothing to do than to ask a device
/// whether the field has settled.
const STEPS_WORTH_ASKING: u64 = 1024;
/// A long run begins with batches this short, so that it soon learns of a field that has settled.
const FIRST_PASSES: u64 = 32;

/// Where a run stands, and what its next pass needs to know of the last one.
pub(super) struct Stepper {
    step: u64,
    wormholes: Wormholes,
    max_worlds: u32,
    watch: WormholeWatch,
    seam_copies: Option<SeamCopies>,
    /// Whether the back holds the step just before the front.
    back_is_previous: bool,
    is_settled: bool,
    /// The passes after a halt are wasted. So this falls to 1 at a halt, and doubles with each batch that has none.
    passes_to_risk: usize,
    traffic: Traffic,
}

impl Stepper {
    pub fn new(step: u64, wormholes: Wormholes, max_worlds: u32) -> Self {
        Self {
            step,
            wormholes,
            max_worlds,
            watch: WormholeWatch::default(),
            seam_copies: None,
            back_is_previous: false,
            is_settled: false,
            passes_to_risk: MAX_PASSES,
            traffic: Traffic::default(),
        }
    }

    /// Goes on from a field that has been replaced, and whose flags have been reset.
    pub fn restart(&mut self, step: u64, wormholes: Wormholes) {
        let Self { traffic, passes_to_risk, .. } = *self;
        *self = Self { traffic, passes_to_risk, ..Self::new(step, wormholes, self.max_worlds) };
    }

    pub fn step(&self) -> u64 {
        self.step
    }

    pub fn wormholes(&self) -> &Wormholes {
        &self.wormholes
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Prepares for an edit. The back, the seams' ghost cells and sleeping wormholes can then no longer be trusted.
    pub fn expect_edit<M: Machine>(&mut self, store: &mut Store<M>) -> Result<()> {
        (self.back_is_previous, self.is_settled, self.seam_copies) = (false, false, None);
        std::mem::take(&mut self.watch).dismiss(store)
    }

    /// Part of an edit.
    pub fn set_wormholes<M: Machine>(&mut self, store: &mut Store<M>, wormholes: Wormholes) -> Result<()> {
        if self.wormholes != wormholes {
            store.machine.flag(Flag::Reset)?;
            self.wormholes = wormholes;
        }
        Ok(())
    }

    /// Takes at least one more of the steps in `run`, unless that step fails. A step that fails changes nothing.
    pub fn advance_one_batch<M: Machine>(
        &mut self,
        processor: &M::Processor,
        store: &mut Store<M>,
        run: Range<u64>,
    ) -> Result<()> {
        if self.is_settled {
            if (run.end - self.step) % 2 == 1 {
                store.machine.swap_sides();
            }
            self.step = run.end;
            return Ok(());
        }
        let before = store.machine.traffic();
        let result = self.run_batch(processor, store, run);
        self.traffic.add_difference(before, store.machine.traffic());
        result
    }

    fn run_batch<M: Machine>(
        &mut self,
        processor: &M::Processor,
        store: &mut Store<M>,
        run: Range<u64>,
    ) -> Result<()> {
        let copies_seams = !store.plan.topology.is_plain();
        if copies_seams {
            self.seam_copies
                .get_or_insert_with(|| SeamCopies::new(store.layout()))
                .fill_ghost_cells(store, self.step)?;
        }
        self.watch.before_pass(store, &self.wormholes, self.step)?;

        let asks_if_settled = store.plan.skip && run.end - self.step > STEPS_WORTH_ASKING;
        let passes = if copies_seams || self.watch.needs_single_steps() {
            self.plan_passes(store, self.step + 1, 1)
        } else {
            let pace = store.plan.pace;
            let mut most = (pace.cells_in_batch / store.layout().tiled_cells()).max(1);
            if asks_if_settled {
                most = most.min(((self.step - run.start) / u64::from(pace.fused_steps)).max(FIRST_PASSES));
            }
            self.plan_passes(store, run.end, most.min(self.passes_to_risk as u64) as usize)
        };
        let may_halt = store.plan.program.can_defer || self.watch.is_watching();
        // Copying ghost cells counts as a write, which discards a status that is read back a batch late. So such a
        // field waits for the status now and then, to learn whether it has settled.
        let is_awaited =
            may_halt || (copies_seams && asks_if_settled && self.step.is_multiple_of(FIRST_PASSES));
        let asks_if_settled = asks_if_settled && !copies_seams;
        let ended = store.machine.run(Batch { passes: &passes, is_awaited, asks_if_settled })?;

        let (last, earlier) = passes[..ended.passes].split_last().expect("a batch runs at least one pass");
        self.step += earlier.iter().map(|pass| u64::from(pass.steps)).sum::<u64>();
        let halted = !ended.deferred.is_empty() || !ended.watched.is_empty();
        self.passes_to_risk = if halted { 1 } else { (2 * self.passes_to_risk).min(MAX_PASSES) };
        let is_settled = ended.is_settled;
        if let Err(error) = self.finish_pass(processor, store, ended) {
            // The back still holds the field from before this pass.
            store.machine.swap_sides();
            (self.watch, self.seam_copies, self.back_is_previous) = (WormholeWatch::default(), None, false);
            return store.machine.flag(Flag::Reset).and(Err(error));
        }
        self.step += u64::from(last.steps);
        self.back_is_previous = last.steps == 1;
        self.is_settled = is_settled && !self.watch.needs_single_steps();
        Ok(())
    }

    /// Up to `most` passes that lead toward step `end`.
    fn plan_passes<M: Machine>(&self, store: &Store<M>, end: u64, most: usize) -> Vec<Pass> {
        let (mut passes, mut step, mut back_is_previous) = (Vec::new(), self.step, self.back_is_previous);
        let seed = store.plan.program.rule.chance_seed().filter(|_| store.plan.program.has_draws);
        while step < end && passes.len() < most {
            let stage = store.plan.program.rule.family().stage_after(step);
            let steps = store.plan.pace.pass_length(stage.last_step.min(end) - step);
            let draws = seed.map_or_else(Draws::default, |seed| Draws::of_step(seed, step));
            passes.push(Pass {
                steps,
                stage: stage.number,
                finds_stable: steps > 1 || back_is_previous,
                draws,
            });
            back_is_previous = steps == 1;
            step += u64::from(steps);
        }
        passes
    }

    /// Lets the matcher decide the cells that the last pass could not. Such a pass has taken a single step.
    fn finish_pass<M: Machine>(
        &mut self,
        processor: &M::Processor,
        store: &mut Store<M>,
        ended: BatchEnd,
    ) -> Result<()> {
        let due = self.watch.due(&ended.watched);
        if ended.deferred.is_empty() && due.is_empty() {
            return self.watch.after_pass(store, Vec::new(), &Changes::default(), self.step);
        }
        let repeats = |trace: &Trace| self.watch.repeats(trace, self.step);
        let Resolved { changes, traces, cells_asked } = fallback::resolve(
            store,
            &self.wormholes,
            self.step,
            ended.deferred,
            &due,
            self.max_worlds,
            repeats,
        )?;
        if !changes.new_worlds.is_empty() {
            store.add_worlds(processor, &changes.new_worlds)?;
        }
        // A kernel leaves a tile awake if it deferred a cell there, and the watch sees to the other tiles.
        store.write(Side::Front, &changes.cells)?;
        self.watch.after_pass(store, traces, &changes, self.step)?;
        changes.rewire(&mut self.wormholes);
        self.traffic.fallback_cells += cells_asked;
        Ok(())
    }
}
