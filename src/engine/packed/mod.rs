//! The engine behind both `gpu` and `cpu`: bit planes in tiles, stepped by a [`Machine`].

mod fallback;
pub(crate) mod geometry;
pub(super) mod machine;
pub(super) mod program;
mod store;

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::sync::Arc;

use machine::{Machine, Pass, Plan};
use program::Program;
use rayon::prelude::*;
use store::Store;

use super::{Checkpoint, Engine, Options, Planes, Progress, Traffic, Tuning};
use crate::error::{Fault, Result};
use crate::field::layout::Layout;
use crate::field::{Cell, CellKinds, Field, Patch, Place, Rect, Size, Wormholes};
use crate::rule::pulse::FLIPS;
use crate::rule::resolve::Changes;
use crate::rule::tally::Counter;
use crate::rule::{Rule, Tally};
use crate::setup::Setup;

pub(super) struct Packed<M: Machine> {
    host: M::Host,
    tuning: Tuning,
    max_worlds: u32,
    store: Store<M>,
    wormholes: Wormholes,
    step: u64,
    /// `None` while it equals the number of pulsers, as it does after every step.
    flips: Option<u64>,
    census: OnceCell<Tally>,
    /// Whether the back holds the step just before the front.
    back_is_previous: bool,
    settled: bool,
    traffic: Traffic,
}

/// What a [`Checkpoint`] of this engine holds.
struct Past<M: Machine> {
    plan: Arc<Plan>,
    layout: Arc<Layout>,
    saved: M::Saved,
    wormholes: Wormholes,
    step: u64,
    flips: Option<u64>,
}

impl<M: Machine> Packed<M> {
    pub fn new(host: M::Host, setup: &Setup, options: &Options) -> Result<Self> {
        let sizes: Vec<_> = setup.worlds.iter().map(|world| world.size).collect();
        let program = Program::new(setup.rule.clone(), setup.cell_kinds(), options.tuning);
        let plan = plan::<M>(&host, program, &sizes, options.tuning, options.skip);
        let mut store = Store::<M>::new(&host, plan, &sizes)?;
        store.fill(|world, bands| {
            bands.par_iter().map(|&band| setup.worlds[world as usize].source.band(band)).collect()
        })?;
        store.machine.set_events(setup.tally);
        Ok(Self {
            host,
            tuning: options.tuning,
            max_worlds: options.max_worlds,
            store,
            wormholes: setup.wormholes.clone(),
            step: setup.step,
            flips: Some(setup.tally[FLIPS]),
            census: OnceCell::new(),
            back_is_previous: false,
            settled: false,
            traffic: Traffic::default(),
        })
    }

    /// Plans passes that take at most `steps`, and runs them.
    fn run_passes(&mut self, steps: u64, most_passes: usize) -> Result<u64> {
        let (mut passes, mut step, end) = (Vec::new(), self.step, self.step + steps);
        while step < end && passes.len() < most_passes {
            let stage = self.rule().stage_after(step);
            let stop = stage.last_step.min(end);
            let steps = self.store.machine.pass_length(stop - step);
            passes.push(Pass {
                steps,
                stage: stage.number,
                finds_stable: steps > 1 || self.back_is_previous,
            });
            self.back_is_previous = steps == 1;
            step += u64::from(steps);
        }
        self.store.machine.run(&passes)?;
        Ok(step - self.step)
    }

    /// One step, with the matcher's help. A failure changes nothing.
    fn step_with_matcher(&mut self) -> Result<()> {
        self.run_passes(1, 1)?;
        self.complete_pass().inspect_err(|_| {
            self.store.machine.swap_sides();
            self.store.machine.wake_all();
            self.back_is_previous = false;
        })
    }

    fn complete_pass(&mut self) -> Result<()> {
        let (Changes { mut cells, new_worlds, wormholes }, asked) =
            fallback::resolve(&self.store, &self.wormholes, self.max_worlds)?;
        if !new_worlds.is_empty() {
            self.store.add_worlds(&self.host, &new_worlds)?;
        }
        if !cells.is_empty() {
            cells.sort_by_key(|&(place, _)| place);
            self.store.write(&cells)?;
        }
        // Cells that repeat across a change of wormholes need not go on repeating.
        self.back_is_previous &= new_worlds.is_empty() && wormholes == self.wormholes;
        self.wormholes = wormholes;
        self.traffic.fallback_cells += asked;
        Ok(())
    }

    /// Takes some of these steps, and tells how many.
    fn advance_a_batch(&mut self, steps: u64) -> Result<u64> {
        /// Asking whether the field has settled waits for the device, so it is done about this seldom.
        const STEPS_BETWEEN_CHECKS: u64 = 64;
        if self.settled {
            if steps % 2 == 1 {
                self.store.machine.swap_sides();
            }
            return Ok(steps);
        }
        let taken = if self.store.plan.program.can_defer || !self.wormholes.is_empty() {
            self.step_with_matcher().map(|()| 1)?
        } else {
            self.run_passes(steps, self.store.machine.passes_in_batch())?
        };
        let check_is_due = self.step / STEPS_BETWEEN_CHECKS != (self.step + taken) / STEPS_BETWEEN_CHECKS;
        if self.store.plan.skip && check_is_due && self.wormholes.is_empty() {
            // The steps stand even if this fails. A failure that lasts is reported by the next call.
            self.settled = self.store.machine.slept().unwrap_or(false);
        }
        Ok(taken)
    }

    /// Must come before any change that is no step.
    fn prepare_for_edit(&mut self) -> Result<()> {
        self.flips = Some(self.tally()?[FLIPS]);
        self.forget_the_last_step();
        Ok(())
    }

    fn forget_the_last_step(&mut self) {
        self.census.take();
        self.back_is_previous = false;
        self.settled = false;
    }

    /// Moves the field to a store for this rule and these kinds of cell.
    fn rebuild(&mut self, rule: Rule, cell_kinds: CellKinds) -> Result<()> {
        let (old, linked) = (&self.store, rule.link_states());
        let program = Program::new(rule, cell_kinds, self.tuning);
        let plan = plan::<M>(&self.host, program, self.sizes(), self.tuning, old.plan.skip);
        let mut store = Store::<M>::new(&self.host, plan, self.sizes())?;
        if store.layout == old.layout
            && store.encoding() == old.encoding()
            && linked == self.rule().link_states()
        {
            store.machine.load(&old.machine.save()?)?;
        } else {
            let read = |world, band| {
                let mut patch = old.read(world, band)?;
                patch.clear_links_unless(linked);
                Ok(Some(patch))
            };
            store.fill(|world, bands| bands.iter().map(|&band| read(world, band)).collect())?;
            store.machine.set_events(old.machine.events()?);
        }
        self.store = store;
        Ok(())
    }
}

fn plan<M: Machine>(
    host: &M::Host,
    program: Program,
    sizes: &[Size],
    tuning: Tuning,
    skip: bool,
) -> Arc<Plan> {
    let largest = sizes.iter().copied().max_by_key(|size| size.cells()).unwrap_or(Size::new(1, 1));
    let (mut tiling, fused_steps) = M::tune(host, &program, largest, tuning);
    let widest = sizes.iter().map(|size| size.width).max().unwrap_or(1);
    tiling = tiling.fitted(&program.encoding, widest);
    tiling.tile_rows = tuning.tile_rows.unwrap_or(tiling.tile_rows);
    tiling.buffer_words = tuning.buffer_words.unwrap_or(tiling.buffer_words);
    Arc::new(Plan { program, tiling, fused_steps, skip })
}

impl<M: Machine> Field for Packed<M> {
    fn sizes(&self) -> &[Size] {
        &self.store.layout.sizes
    }

    fn wormholes(&self) -> &Wormholes {
        &self.wormholes
    }

    fn background(&self) -> u8 {
        self.rule().background()
    }

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        self.store.read(world, rect)
    }
}

impl<M: Machine> Engine for Packed<M> {
    fn rule(&self) -> &Rule {
        &self.store.plan.program.rule
    }

    fn step(&self) -> u64 {
        self.step
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        self.advance_watched(steps, &mut |_| ControlFlow::Continue(()))
    }

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        let end = self.step + steps;
        while self.step < end {
            let transferred = self.store.machine.transferred();
            let taken = self.advance_a_batch(end - self.step);
            self.traffic.transfer_bytes += self.store.machine.transferred() - transferred;
            self.step += taken?;
            self.flips = None;
            self.census.take();
            if progress(self.step).is_break() && self.step < end {
                return Err(Fault::interrupted());
            }
        }
        Ok(())
    }

    fn write(&mut self, cells: &[(Place, Cell)], wormholes: Wormholes) -> Result<()> {
        self.prepare_for_edit()?;
        if !cells.iter().all(|&(_, cell)| self.store.encoding().holds(cell)) {
            let mut cell_kinds = self.store.encoding().cell_kinds();
            cells.iter().for_each(|&(_, cell)| cell_kinds.include(cell));
            self.rebuild(self.rule().clone(), cell_kinds)?;
        }
        let mut cells: Vec<_> = cells.iter().rev().copied().collect();
        cells.sort_by_key(|&(place, _)| place);
        cells.dedup_by_key(|&mut (place, _)| place);
        self.store.write(&cells)?;
        if self.wormholes != wormholes {
            self.store.machine.wake_all();
        }
        self.wormholes = wormholes;
        Ok(())
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.prepare_for_edit()?;
        self.rebuild(rule, self.store.encoding().cell_kinds())
    }

    fn tally(&self) -> Result<Tally> {
        let census = self.census.get().copied().map_or_else(|| self.store.machine.census(), Ok)?;
        let mut tally = *self.census.get_or_init(|| census);
        let events = self.store.machine.events()?;
        for (number, counter) in self.rule().counters(self.store.encoding()).into_iter().enumerate() {
            match counter {
                Counter::Cells(_) => {}
                Counter::PopulationAfterStep => tally[number] = self.flips.unwrap_or(tally.population()),
                Counter::EventsInStep | Counter::EventsInRun => tally[number] = events[number],
            }
        }
        Ok(tally)
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        let Store { machine, plan, layout } = &self.store;
        if M::shares_memory(&self.host) {
            crate::memory::ensure_room(self.checkpoint_bytes(), "a frame of history")?;
        }
        Ok(Box::new(Past::<M> {
            plan: plan.clone(),
            layout: layout.clone(),
            saved: machine.save()?,
            wormholes: self.wormholes.clone(),
            step: self.step,
            flips: self.flips,
        }))
    }

    fn checkpoint_bytes(&self) -> u64 {
        self.store.layout.bytes()
    }

    fn restore(&mut self, frame: &Checkpoint) -> Result<()> {
        let past: &Past<M> = frame.downcast_ref().expect("a frame goes back to the engine that captured it");
        if !Arc::ptr_eq(&past.plan, &self.store.plan) || past.layout != self.store.layout {
            self.store = Store::new(&self.host, past.plan.clone(), &past.layout.sizes)?;
        }
        self.store.machine.load(&past.saved)?;
        self.forget_the_last_step();
        (self.wormholes, self.step, self.flips) = (past.wormholes.clone(), past.step, past.flips);
        Ok(())
    }

    fn is_settled(&self) -> bool {
        self.settled
    }

    fn wait(&self) -> Result<()> {
        self.store.machine.wait()
    }

    fn traffic(&self) -> Traffic {
        self.traffic
    }

    fn kernel(&self) -> String {
        self.store.plan.program.describe()
    }

    fn planes(&self) -> Option<Planes<'_>> {
        Some(self.store.machine.planes())
    }

    #[cfg(feature = "gpu")]
    fn gpu(&self) -> Option<&crate::gpu::Gpu> {
        self.store.machine.gpu()
    }
}
