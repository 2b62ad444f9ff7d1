//! Computes a batch of rows, each in the fastest way that suits it.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::plan::{Checked, SurveyPlan};
use super::row::{Ending, Finding, Motion, Steps, StopCheck, SurveyRow};
use super::world::SmallWorld;
use super::{cpu, name, ordinary};
use crate::engine::{Backend, Options};
use crate::error::{Error, Result};
use crate::field::start::DEFAULT_SEED;
#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::setup::Setup;
use crate::simulation::{Simulation, check};

/// Up to this many cells, `auto` leaves ordinary runs to the CPU, which ends them before a GPU has compiled their rule.
const SMALL_RUN_CELLS: u64 = 1 << 20;

pub(super) struct Runner {
    pub plan: SurveyPlan,
    /// What steps the small worlds.
    backend: Backend,
    /// For the ordinary runs. If there is a device, this holds it.
    options: Options,
    may_fail_over: bool,
    /// What takes the place of `options` once the device has failed.
    without_device: OnceLock<Options>,
    should_stop: Arc<StopCheck>,
    /// The rule of the latest ordinary run. Later rows with that rule use this copy, and so share its tables.
    latest_rule: Mutex<Rule>,
}

/// A row that has been loaded.
struct Job {
    rule_name: String,
    seed: u64,
    spin: Option<f64>,
    setup: Setup,
    /// `None` for an ordinary run.
    world: Option<SmallWorld>,
    /// Known once the GPU has stepped `world`.
    motion: Option<Motion>,
}

impl Runner {
    /// Also gives the reason if `auto` took the CPU.
    pub fn new(
        plan: SurveyPlan,
        checked: &Checked,
        options: &Options,
        should_stop: Arc<StopCheck>,
    ) -> Result<(Self, Option<String>)> {
        let mut options = Options { history: Some(0), ..options.clone() };
        // Starting a run of the first row picks the back end, or refuses it, just as any run would.
        let trial = Simulation::new(&checked.first, &Options { is_one_of_many: true, ..options.clone() })?;
        #[cfg(feature = "gpu")]
        {
            options.gpu = trial.gpu().cloned();
        }
        let is_free_to_choose = options.is_free_to_choose();
        let prefers_cpu = is_free_to_choose && checked.largest_cells <= SMALL_RUN_CELLS;
        let may_fail_over = options.backend == Backend::Auto;
        options.tuning.is_cautious = is_free_to_choose;
        options.backend = if prefers_cpu { Backend::Cpu } else { trial.backend() };
        let latest_rule = Mutex::new(checked.first.rule.clone());
        let (backend, without_device) = (trial.backend(), OnceLock::new());
        let runner = Self { plan, backend, options, may_fail_over, without_device, should_stop, latest_rule };
        Ok((runner, trial.backend_note().map(String::from)))
    }

    pub fn backend(&self) -> Backend {
        self.without_device.get().map_or(self.backend, |options| options.backend)
    }

    fn options(&self) -> &Options {
        self.without_device.get().unwrap_or(&self.options)
    }

    #[cfg(feature = "gpu")]
    pub fn gpu(&self) -> Option<&Gpu> {
        self.options().gpu.as_ref()
    }

    pub fn has_hardware_gpu(&self) -> bool {
        #[cfg(feature = "gpu")]
        return self.gpu().is_some_and(|gpu| !gpu.is_software() || self.options.tuning.as_hardware);
        #[cfg(not(feature = "gpu"))]
        false
    }

    /// The outcomes of these rows, in order. After an error, some may be missing.
    pub fn run(&self, rows: Range<u64>) -> Vec<Result<Finding>> {
        let outcomes = self.attempt(rows.clone());
        let failure = outcomes
            .iter()
            .filter_map(|outcome| outcome.as_ref().err())
            .find(|error| error.is_device_failure());
        let Some(cause) = failure.filter(|_| self.may_fail_over) else { return outcomes };
        self.options.listener.tell(&format!("{cause}; going on from row {}, on the CPU", rows.start + 1));
        self.without_device.get_or_init(|| Options {
            backend: Backend::Cpu,
            #[cfg(feature = "gpu")]
            gpu: None,
            ..self.options.clone()
        });
        self.attempt(rows)
    }

    fn attempt(&self, rows: Range<u64>) -> Vec<Result<Finding>> {
        let jobs: Vec<_> = rows.into_par_iter().map(|row| self.load(row)).collect();
        #[cfg(feature = "gpu")]
        let jobs = match self.step_on_gpu(jobs) {
            Ok(jobs) => jobs,
            Err(error) => return vec![Err(error)],
        };
        jobs.into_par_iter().map(|job| self.finish(job?)).collect()
    }

    fn steps(&self) -> Steps<'_> {
        Steps { count: self.plan.steps, should_stop: &*self.should_stop }
    }

    fn load(&self, row: u64) -> Result<Job> {
        self.steps().check_stop()?;
        let settings = self.plan.settings_of(row);
        let loaded = self.plan.load(&settings)?;
        let rule_name = name::spell(settings.rule.as_deref(), &loaded);
        let mut setup = loaded.setup;
        check::setup(&setup, self.options.max_worlds)?;
        let world = if self.backend == Backend::Reference { None } else { SmallWorld::of(&setup)? };
        if world.is_none() {
            self.share_tables(&mut setup.rule);
        }
        let seed = settings.seed.or(setup.rule.chance_seed()).unwrap_or(DEFAULT_SEED);
        Ok(Job { rule_name, seed, spin: settings.spin, setup, world, motion: None })
    }

    fn share_tables(&self, rule: &mut Rule) {
        let mut latest = self.latest_rule.lock().unwrap_or_else(PoisonError::into_inner);
        let reseeded = rule.chance_seed().into_iter().fold(latest.clone(), Rule::with_seed);
        if reseeded == *rule {
            *rule = reseeded;
        } else {
            *latest = rule.clone();
        }
    }

    /// Steps all the small worlds, if there is a device. Those that can share a kernel go together.
    #[cfg(feature = "gpu")]
    fn step_on_gpu(&self, mut jobs: Vec<Result<Job>>) -> Result<Vec<Result<Job>>> {
        use super::gpu::{self, KernelKey};

        let Some(device) = self.gpu() else { return Ok(jobs) };
        let mut groups = rustc_hash::FxHashMap::<_, (Vec<_>, Vec<_>)>::default();
        for Job { world, motion, .. } in jobs.iter_mut().flatten() {
            if let Some(world) = world {
                groups.entry(KernelKey::of(world)).or_default().extend([(world, motion)]);
            }
        }
        if self.options.tuning.is_cautious && !groups.is_empty() {
            crate::engine::health::KernelKind::Survey.check(device)?;
        }
        for (mut worlds, slots) in groups.into_values() {
            let motions = gpu::step(device, self.has_hardware_gpu(), &mut worlds, self.steps())?;
            slots.into_iter().zip(motions).for_each(|(slot, motion)| *slot = Some(motion));
        }
        Ok(jobs)
    }

    fn finish(&self, job: Job) -> Result<Finding> {
        let Job { rule_name, seed, spin, setup, world, motion } = job;
        let Ending { cells, population, digest, motion: Motion { changed, period } } = match (world, motion) {
            (Some(world), Some(motion)) => world.ending(motion),
            (Some(mut world), None) => {
                let motion = cpu::step(&mut world, self.steps(), &self.options)?;
                world.ending(motion)
            }
            (None, _) => ordinary::run(&setup, self.steps(), self.options())
                .map_err(|error| in_row(error, &rule_name, seed))?,
        };
        let row = SurveyRow { rule: rule_name, seed, spin, population, changed, period, digest };
        Ok(Finding { row, rule: setup.rule, step: setup.step + self.plan.steps, cells })
    }
}

fn in_row(error: Error, rule: &str, seed: u64) -> Error {
    if error.is_interruption() {
        return error;
    }
    error.while_running().followed_by(format!(" (in the row for {rule} with seed {seed})"))
}
