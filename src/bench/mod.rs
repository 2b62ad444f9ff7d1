//! Measuring speed. Machines differ and runs vary, so what counts is a ratio within one run.

mod baselines;
mod frames;
mod golly;
mod hashlife;
mod language;
mod recording;
mod report;
mod session;
mod stepping;
mod timing;

use report::{Machine, Report};
use session::Session;
use stepping::{Peer, Stepping};
use sysinfo::{CpuRefreshKind, System};

use crate::engine::{self, Backend};
use crate::error::{Fault, Result};
use crate::field::Size;
use crate::format::load::Request;
use crate::gpu::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Workload {
    /// A dense soup of the plain pulse rule
    Pulse,
    /// The same at 16384x16384, far beyond the caches
    PulseLarge,
    /// The same with spin 0.3 and 16 colours
    PulseSpin,
    /// One spark on 16384x16384, with skipping
    Fronts,
    /// Skipping on a field that is busy everywhere
    Busy,
    /// A dense soup of B3/S23
    Life,
    /// A dense soup of 345/2/4
    Generations,
    /// A dense soup of Golly's WireWorld.rule
    Wireworld,
    /// A dense soup of Golly's Evoloop.rule
    Evoloop,
    /// A dense soup of a rules file with 12 states, through a table
    Table,
    /// A thousand mirror and chain cells in a large field
    Mirrors,
    /// A field in which every cell needs the CPU
    Chains,
    /// Long runs of Golly's patterns on the open plane, beside bgolly
    Hashlife,
    /// Compiling large rules files
    Compile,
    /// Drawing a frame of a small field and of a large one
    Frames,
    /// Each stage of 4K recording, and the whole
    Recording,
}

const LIFE: Peer = Peer {
    workload: "life",
    rule: "B3/S23",
    side: 4096,
    density: 0.35,
    steps: 315,
    algorithm: "QuickLife",
    golly_steps: 105,
};
const GENERATIONS: Peer = Peer {
    workload: "generations",
    rule: "345/2/4",
    side: 1024,
    density: 0.5,
    steps: 1050,
    algorithm: "Generations",
    golly_steps: 15,
};
const WIREWORLD: Peer =
    Peer { workload: "wireworld", rule: "WireWorld", algorithm: "RuleLoader", ..GENERATIONS };
const EVOLOOP: Peer = Peer { workload: "evoloop", rule: "Evoloop", steps: 30, ..WIREWORLD };

/// What to measure, and on what.
pub(crate) struct Plan {
    pub workloads: Vec<Workload>,
    /// `auto` is both `gpu`, if there is an adapter, and `cpu`.
    pub backend: Backend,
    pub adapter: Option<String>,
    pub size: Option<Size>,
    pub runs: usize,
    pub quick: bool,
}

/// `finished` is called after each workload.
pub(crate) fn measure(plan: &Plan, finished: impl Fn()) -> Result<Report> {
    let mut report = Report::default();
    let gpu = match Gpu::open(plan.adapter.as_deref()) {
        Ok(gpu) => Some(gpu),
        Err(cause) if plan.backend == Backend::Gpu || plan.adapter.is_some() => return Err(cause),
        Err(cause) => {
            report.notes.push(format!("the gpu back end was left out: {cause}"));
            None
        }
    };
    let backends = match plan.backend {
        Backend::Reference => {
            return Err(Fault::input("bench measures gpu and cpu; reference is for checking them"));
        }
        Backend::Hash => return Err(Fault::input("bench measures hash in the workload `hashlife`")),
        Backend::Auto if gpu.is_some() => vec![Backend::Gpu, Backend::Cpu],
        Backend::Auto => vec![Backend::Cpu],
        backend => vec![backend],
    };
    report.machine = machine(gpu.as_ref());
    let session = &mut Session { gpu, backends, size: plan.size, runs: plan.runs, quick: plan.quick, report };
    let mut stepping = Stepping::default();
    for &workload in &plan.workloads {
        match workload {
            Workload::Pulse => stepping.pulse(session),
            Workload::PulseLarge => {
                stepping.pulse_variant(session, "pulse-large", Request::default(), 16384, 105)
            }
            Workload::PulseSpin => {
                let request = Request { spin: Some(0.3), colours: Some(16), ..Request::default() };
                stepping.pulse_variant(session, "pulse-spin", request, 4096, 105)
            }
            Workload::Fronts => stepping.fronts(session),
            Workload::Busy => stepping.busy(session),
            Workload::Life => stepping.against_golly(session, &LIFE),
            Workload::Generations => stepping.against_golly(session, &GENERATIONS),
            Workload::Wireworld => stepping.against_golly(session, &WIREWORLD),
            Workload::Evoloop => stepping.against_golly(session, &EVOLOOP),
            Workload::Table => stepping.table(session),
            Workload::Mirrors => language::mirrors(session),
            Workload::Chains => language::chains(session),
            Workload::Hashlife => hashlife::measure(session),
            Workload::Compile => language::compile(session),
            Workload::Frames => draw(session, frames::measure),
            Workload::Recording => draw(session, recording::measure),
        }?;
        finished();
    }
    Ok(std::mem::take(&mut session.report))
}

fn draw(session: &mut Session, measure: fn(&Gpu, bool) -> Result<Vec<timing::Figure>>) -> Result<()> {
    if let Some(gpu) = session.gpu.as_ref().filter(|_| session.backends.contains(&Backend::Gpu)) {
        session.report.figures.extend(measure(gpu, session.quick)?);
    }
    Ok(())
}

fn machine(gpu: Option<&Gpu>) -> Machine {
    let processor = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        system.cpus().first().map(|cpu| cpu.brand().trim().to_owned())
    });
    Machine {
        processor: processor.unwrap_or_else(|| std::env::consts::ARCH.into()),
        threads: rayon::current_num_threads(),
        simd: engine::simd_name(),
        adapter: gpu.map(Gpu::name),
        software_adapter: gpu.is_some_and(Gpu::is_software),
    }
}
