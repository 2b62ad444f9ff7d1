//! A bounded engine under `auto`. It outlives its device, and moves between the GPU and the CPU as the run's habits show.
//!
//! Nothing can be read from a lost device, and that includes its checkpoints. So while the field is on one, the host keeps a
//! [`Replay`], whose copy is renewed now and then. Steps are exact, so an engine that is made from it goes on as if nothing had
//! happened.

mod replay;

use std::cell::{Cell as Shared, OnceCell};
use std::ops::{ControlFlow, Deref};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use replay::{EngineEdit, Replay, copy_of};

use super::bounded::Bounded;
use super::forward::forward;
use super::preference::Preference;
use super::{Backend, Checkpoint, Engine, Planes, Progress};
use crate::error::{Error, Result};
use crate::field::{Blank, Cell, CellRun, Field, Patch, Place, Rect, Size, World, Wormholes};
use crate::platform::{self, Instant};
use crate::rule::{Rule, Tally};
use crate::setup::Setup;

/// The least time between two copies, and so about the most work that a failure undoes on a small field.
const COPY_INTERVAL: Duration = Duration::from_secs(20);
/// The run goes on for at least this many times as long as a copy takes.
const STEPPING_PER_COPY: u32 = 50;
/// What a copy is expected to take before one has been timed.
const COPY_SECONDS_PER_CELL: f64 = 2e-9;
/// How often a GPU is waited for before the steps between those waits are judged.
const JUDGED_READS: u64 = 64;

pub(super) struct Failover {
    bounded: Arc<Bounded>,
    /// The run's first setup, with no cells.
    blank: Setup,
    active: Active,
    /// Kept while the field is on a device, unless that is the caller's.
    replay: Option<Replay>,
    next_copy: Instant,
    /// `None` if the field is to stay where it is.
    preference: Option<Preference>,
    /// The steps and the round trips since the last judgement, and whether one has followed the last step.
    steps: u64,
    reads: u64,
    was_read: Shared<bool>,
}

/// A failure may show in a mere read, while the old engine is still borrowed. So its successor is appended here, and takes its
/// place at the next change.
struct Active {
    engine: Box<dyn Engine>,
    backend: Backend,
    successor: OnceCell<Box<Active>>,
}

impl Active {
    fn new(engine: Box<dyn Engine>, backend: Backend) -> Self {
        Self { engine, backend, successor: OnceCell::new() }
    }

    fn latest(&self) -> &Self {
        self.successor.get().map_or(self, |successor| successor.latest())
    }

    fn latest_mut(&mut self) -> &mut dyn Engine {
        while let Some(successor) = self.successor.take() {
            *self = *successor;
        }
        &mut *self.engine
    }
}

impl Deref for Active {
    type Target = dyn Engine;

    fn deref(&self) -> &Self::Target {
        &*self.latest().engine
    }
}

/// What a [`Checkpoint`] of this engine holds.
struct Past {
    inner: Checkpoint,
    backend: Backend,
    step: u64,
    replay: Option<Replay>,
    /// The run's count of failures. A later one puts all that was on the device in doubt.
    failures: u32,
}

impl Failover {
    pub fn new(
        bounded: Arc<Bounded>,
        setup: &Setup,
        engine: Box<dyn Engine>,
        backend: Backend,
        may_move: bool,
    ) -> Self {
        let is_own_device = !bounded.options.has_callers_device();
        let cells: u64 = engine.sizes().iter().map(|size| size.cells()).sum();
        let nothing = World::new(Size::new(1, 1), Blank);
        Self {
            blank: Setup {
                worlds: vec![nothing],
                wormholes: Wormholes::default(),
                next_row: None,
                ..setup.clone()
            },
            active: Active::new(engine, backend),
            replay: (is_own_device && backend == Backend::Gpu).then(|| Replay::from(setup.clone())),
            next_copy: after_copy_of(Duration::from_secs_f64(cells as f64 * COPY_SECONDS_PER_CELL)),
            preference: (is_own_device && may_move).then(|| Preference::of(setup, false)),
            steps: 0,
            reads: 0,
            was_read: Shared::new(false),
            bounded,
        }
    }

    fn is_on_gpu(&self) -> bool {
        self.active.latest().backend == Backend::Gpu
    }

    /// Replaces an engine whose device has failed. Any other error is handed back.
    fn recover_from(&self, error: Error) -> Result<()> {
        let Some(replay) = self.replay.as_ref().filter(|_| error.is_device_failure() && self.is_on_gpu())
        else {
            return Err(error);
        };
        let successor = self.remake(replay, self.step(), Some(error))?;
        self.active.latest().successor.get_or_init(|| Box::new(successor));
        Ok(())
    }

    /// The field at a step, on the GPU if that works, and otherwise on the CPU. The user is told of each `failure` before the
    /// replay begins, since that may take a while.
    fn remake(&self, replay: &Replay, step: u64, mut failure: Option<Error>) -> Result<Active> {
        let on = |backend, place: &str, failure: &Option<Error>| {
            let news = failure
                .as_ref()
                .map(|cause| format!("{cause}; going on from step {}, {place}", replay.first_step()));
            let tell = || news.iter().for_each(|news| self.bounded.options.listener.tell(news));
            let build = |setup: &Setup| self.bounded.build(setup, backend).inspect(|_| tell());
            replay.run(step, build).map(|engine| Active::new(engine, backend))
        };
        loop {
            failure.iter().for_each(|cause| self.bounded.give_up_device(cause));
            match on(Backend::Gpu, "on a new device", &failure) {
                Err(error) if error.is_device_failure() && self.bounded.has_device() => failure = Some(error),
                Err(cause) => {
                    log::info!("passing over the GPU: {cause}");
                    return on(Backend::Cpu, "on the CPU", &failure);
                }
                remade => return remade,
            }
        }
    }

    /// Asks a question that waits for the device.
    fn ask<T>(&self, question: impl Fn(&dyn Engine) -> Result<T>) -> Result<T> {
        self.was_read.set(true);
        self.despite_failures(question)
    }

    fn despite_failures<T>(&self, question: impl Fn(&dyn Engine) -> Result<T>) -> Result<T> {
        loop {
            match question(&*self.active) {
                Err(error) => self.recover_from(error)?,
                answer => return answer,
            }
        }
    }

    /// For a caller that is about to use the device by itself.
    fn working(&self) -> &dyn Engine {
        #[cfg(feature = "gpu")]
        if let Some(Err(error)) = self.active.gpu().map(crate::gpu::Gpu::check)
            && let Err(cause) = self.recover_from(error)
        {
            // The caller meets the same failure on the old device.
            log::warn!("the field cannot be made again: {cause}");
        }
        &*self.active
    }

    /// `edit` is made only if the field is on a device, since it copies the cells that `change` borrows.
    fn edit(
        &mut self,
        change: impl Fn(&mut dyn Engine) -> Result<()>,
        edit: impl FnOnce() -> EngineEdit,
    ) -> Result<()> {
        while let Err(error) = change(self.active.latest_mut()) {
            self.recover_from(error)?;
        }
        let step = self.step();
        self.replay = self.replay.take().filter(|_| self.is_on_gpu());
        let Some(replay) = &mut self.replay else { return Ok(()) };
        replay.add(step, edit());
        if replay.has_many_edits() {
            self.renew_copy();
        }
        Ok(())
    }

    /// If there is no room for a new copy, the old one still serves.
    fn renew_copy(&mut self) {
        let began = platform::now();
        match self.ask(|engine| copy_of(engine, &self.blank)) {
            Ok(copy) => self.replay = Some(Replay::from(copy)),
            Err(cause) => log::warn!("keeping an older copy of the field: {cause}"),
        }
        self.next_copy = after_copy_of(began.elapsed());
    }

    /// Moves the field if the other processor would be faster, going by the reads so far and by the steps that are asked for now.
    fn reconsider(&mut self, steps: u64) {
        let Some(preference) = self.preference else { return };
        self.reads += u64::from(self.was_read.take());
        let (backend, steps_between_reads) = if !self.is_on_gpu() {
            (preference.repays_move_to_gpu(steps).then_some(Backend::Gpu), steps)
        } else if self.reads >= JUDGED_READS {
            let usual = (self.steps / self.reads).max(steps);
            (preference.reason_for_cpu(usual).map(|_| Backend::Cpu), usual)
        } else {
            return;
        };
        (self.steps, self.reads) = (0, 0);
        let Some(backend) = backend else { return };
        self.bounded.steps_between_reads.store(steps_between_reads, Ordering::Relaxed);
        if let Err(cause) = self.move_to(backend) {
            log::info!("the field stays where it is: {cause}");
            self.preference = None;
        }
    }

    fn move_to(&mut self, backend: Backend) -> Result<()> {
        // A machine with no GPU refuses a blank field too, and is spared the copy.
        self.bounded.build(&self.blank, backend)?;
        let copy = self.ask(|engine| copy_of(engine, &self.blank))?;
        self.active = Active::new(self.bounded.build(&copy, backend)?, backend);
        self.replay = (backend == Backend::Gpu).then(|| Replay::from(copy));
        Ok(())
    }

    fn restore_in_place(&mut self, past: &Past) -> Result<()> {
        if past.backend == self.active.latest().backend {
            return self.active.latest_mut().restore(&past.inner);
        }
        let mut engine = self.bounded.build(&self.blank, past.backend)?;
        engine.restore(&past.inner)?;
        self.active = Active::new(engine, past.backend);
        Ok(())
    }
}

/// When the next copy is due, if the last took this long.
fn after_copy_of(time: Duration) -> Instant {
    platform::now() + COPY_INTERVAL.max(time * STEPPING_PER_COPY)
}

impl Field for Failover {
    forward!(active: sizes, wormholes, topology, background);

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        self.ask(|engine| engine.read(world, rect))
    }

    fn occupied(&self, world: u32) -> Result<Vec<Rect>> {
        self.ask(|engine| engine.occupied(world))
    }
}

#[deny(clippy::missing_trait_methods)]
impl Engine for Failover {
    forward!(active: rule, step, next_row, checkpoint_bytes, checkpoint_room, spacing, is_settled);
    forward!(active: traffic, kernel, planes_corner);

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        self.reconsider(steps);
        let (end, mut is_stopped) = (self.step() + steps, false);
        while self.step() < end {
            if is_stopped {
                return Err(Error::Interrupted);
            }
            let pause = (self.replay.is_some() && self.is_on_gpu()).then_some(self.next_copy);
            let is_copy_due = || pause.is_some_and(|pause| platform::now() >= pause);
            let (first, readbacks) = (self.step(), self.traffic().readbacks);
            let stepped = self.active.latest_mut().advance_watched(end - first, &mut |step| {
                is_stopped |= progress(step).is_break();
                if is_stopped || is_copy_due() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.steps = self.steps.saturating_add(self.step() - first);
            self.reads += self.traffic().readbacks - readbacks;
            match stepped {
                Err(error) if !error.is_interruption() => self.recover_from(error)?,
                _ if is_copy_due() && !is_stopped => self.renew_copy(),
                _ => {}
            }
        }
        Ok(())
    }

    fn write(&mut self, cells: &[(Place, Cell)], wormholes: Wormholes) -> Result<()> {
        self.edit(
            |engine| engine.write(cells, wormholes.clone()),
            || EngineEdit::Write(cells.into(), wormholes.clone()),
        )
    }

    fn paint(&mut self, world: u32, runs: &[CellRun]) -> Result<()> {
        self.edit(|engine| engine.paint(world, runs), || EngineEdit::Paint(world, runs.into()))
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.edit(|engine| engine.set_rule(rule.clone()), || EngineEdit::SetRule(rule.clone()))
    }

    fn tally(&self) -> Result<Tally> {
        self.ask(|engine| engine.tally())
    }

    fn population(&self) -> Result<u128> {
        self.ask(|engine| engine.population())
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        // A checkpoint stays on the device, so it does not count as a round trip.
        let inner = self.despite_failures(|engine| engine.checkpoint())?;
        let (backend, replay) =
            (self.active.latest().backend, self.replay.clone().filter(|_| self.is_on_gpu()));
        Ok(Box::new(Past { inner, backend, step: self.step(), replay, failures: self.bounded.failures() }))
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let past: &Past =
            checkpoint.downcast_ref().expect("a checkpoint returns to the kind of engine that took it");
        match &past.replay {
            Some(replay) if past.failures < self.bounded.failures() => {
                self.active = self.remake(replay, past.step, None)?
            }
            Some(replay) => match self.restore_in_place(past) {
                Err(error) if error.is_device_failure() => {
                    self.active = self.remake(replay, past.step, Some(error))?
                }
                restored => restored?,
            },
            None => self.restore_in_place(past)?,
        }
        self.replay = past.replay.clone();
        Ok(())
    }

    fn wait(&self) -> Result<()> {
        self.ask(|engine| engine.wait())
    }

    fn current_backend(&self) -> Option<Backend> {
        Some(self.active.latest().backend)
    }

    #[cfg(feature = "gpu")]
    fn gpu(&self) -> Option<&crate::gpu::Gpu> {
        self.working().gpu()
    }

    fn planes(&self) -> Option<Planes<'_>> {
        self.working().planes()
    }
}
