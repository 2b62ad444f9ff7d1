//! The workloads that measure stepping under local rules.

use std::collections::BTreeMap;

use super::session::{Outcome, Session, Trial};
use super::{baselines, golly, language};
use crate::engine::Backend;
use crate::error::Result;
use crate::field::start::Start;
use crate::field::{Rect, Size};
use crate::format::load::{Loaded, Request, find_rule, load};
use crate::setup::Setup;

/// A multiple of every length of pass.
const STEPS: u64 = 315;

/// Measures rates, and keeps those that later ones are compared with.
#[derive(Default)]
pub(super) struct Stepping {
    /// The rates of the one-cell shader and of the scalar loop.
    baselines: BTreeMap<&'static str, f64>,
}

/// A workload that Golly can run too.
pub(super) struct Peer {
    pub workload: &'static str,
    pub rule: &'static str,
    pub side: u32,
    pub density: f64,
    pub steps: u64,
    pub algorithm: &'static str,
    pub golly_steps: u64,
}

fn soup(rule: &str, size: Size, density: f64) -> Request {
    Request {
        rule: Some(rule.into()),
        size: Some(size),
        start: Some(Start::Soup(density)),
        ..Request::default()
    }
}

fn plain_pulse(size: Size) -> Result<Setup> {
    Ok(load(&soup("pulse", size, 0.5))?.setup)
}

fn dense<'a>(session: &Session, workload: &'static str, setup: &'a Setup, steps: u64) -> Trial<'a> {
    Trial { workload, setup, steps: session.steps(steps), skip: false }
}

impl Stepping {
    /// The baselines, which every dense rate is shown against.
    fn measure_baselines(&mut self, session: &Session) -> Result<()> {
        if !self.baselines.is_empty() {
            return Ok(());
        }
        let size = session.size_or(4096);
        let fits = session.gpu.as_ref().is_none_or(|gpu| baselines::one_cell_fits(gpu, size));
        let baseline_size = if fits && size.cells() <= 1 << 26 { size } else { Size::new(4096, 4096) };
        let mut run = session.start(&plain_pulse(baseline_size)?, Backend::Cpu, false)?;
        let start = run.field().read(0, Rect::whole(baseline_size))?;
        run.advance(baselines::STEPS)?;
        let expected = run.field().read(0, Rect::whole(baseline_size))?;
        if let Some(gpu) = session.gpu.as_ref().filter(|_| session.backends.contains(&Backend::Gpu)) {
            self.baselines
                .insert("one_cell_shader", baselines::one_cell_shader(gpu, &start, &expected, session.runs)?);
        }
        if session.backends.contains(&Backend::Cpu) {
            self.baselines.insert("scalar_loop", baselines::scalar_loop(&start, &expected, session.runs)?);
        }
        Ok(())
    }

    fn record_dense(&mut self, session: &mut Session, mut outcomes: Vec<Outcome>, size: Size) -> Result<()> {
        self.measure_baselines(session)?;
        for outcome in &mut outcomes {
            let name = if outcome.backend == Backend::Gpu { "one_cell_shader" } else { "scalar_loop" };
            outcome.compare(name, self.baselines[name]);
        }
        session.record(outcomes, size.cells())
    }

    pub fn pulse(&mut self, session: &mut Session) -> Result<()> {
        let size = session.size_or(4096);
        let outcomes = session.time(dense(session, "pulse", &plain_pulse(size)?, STEPS))?;
        self.record_dense(session, outcomes, size)
    }

    pub fn pulse_variant(
        &mut self,
        session: &mut Session,
        workload: &'static str,
        request: Request,
        side: u32,
        steps: u64,
    ) -> Result<()> {
        let size = session.size_or(side);
        let request = Request { spin: request.spin, colours: request.colours, ..soup("pulse", size, 0.5) };
        let (setup, plain) = (load(&request)?.setup, plain_pulse(session.size_or(4096))?);
        let (trial, plain) =
            (dense(session, workload, &setup, steps), dense(session, "pulse", &plain, STEPS));
        let outcomes = session.time_against(trial, "plain_pulse", plain)?;
        self.record_dense(session, outcomes, size)
    }

    /// One spark, with skipping. A dense rate does not depend on the cells, so it is taken over fewer steps.
    pub fn fronts(&mut self, session: &mut Session) -> Result<()> {
        let size = session.size_or(16384);
        let setup = load(&Request { start: Some(Start::One), ..soup("pulse", size, 0.0) })?.setup;
        let trial = Trial { skip: true, ..dense(session, "fronts", &setup, 2000) };
        let outcomes = session.time_against(trial, "no_skip", dense(session, "fronts", &setup, 45))?;
        session.record(outcomes, size.cells())
    }

    /// What skipping costs where there is nothing to skip.
    pub fn busy(&mut self, session: &mut Session) -> Result<()> {
        let size = session.size_or(4096);
        let setup = load(&soup("B3/S23", size, 0.35))?.setup;
        let trial = dense(session, "busy", &setup, STEPS);
        let outcomes = session.time_against(Trial { skip: true, ..trial }, "no_skip", trial)?;
        session.record(outcomes, size.cells())
    }

    pub fn against_golly(&mut self, session: &mut Session, peer: &Peer) -> Result<()> {
        if find_rule(peer.rule, &[]).is_err() {
            session
                .report
                .notes
                .push(format!("{} was left out: it needs Golly's {}.rule", peer.workload, peer.rule));
            return Ok(());
        }
        let size = session.size_or(peer.side);
        let Loaded { setup, rule_file, .. } = load(&soup(peer.rule, size, peer.density))?;
        let mut outcomes = session.time(dense(session, peer.workload, &setup, peer.steps))?;
        if golly::is_installed() {
            let start = session.start(&setup, Backend::Cpu, false)?;
            let steps = session.steps(peer.golly_steps);
            let rate = golly::rate(
                peer.algorithm,
                start.run_state()?,
                rule_file.as_deref(),
                steps,
                session.runs.min(3),
            )?;
            outcomes.iter_mut().for_each(|outcome| outcome.compare("bgolly", rate));
        }
        self.record_dense(session, outcomes, size)
    }

    /// A rules file with too many states for a circuit.
    pub fn table(&mut self, session: &mut Session) -> Result<()> {
        let size = session.size_or(1024);
        let outcomes = session.time(dense(session, "table", &language::many_states(size)?, 30))?;
        self.record_dense(session, outcomes, size)
    }
}
