//! `bench --tune`: timing each shape of the GPU's bit-sliced kernels, and keeping the best.

use super::Workload;
use super::report::TunedShape;
use super::session::{Session, disagreement, time_steps};
use super::stepping::soup;
use super::timing::{Timing, steps_that_last};
use crate::engine::tuned::{self, Tuned};
use crate::engine::{Backend, Geometry, Needs, Options, Tuning, cache};
use crate::error::{Error, Result};
use crate::field::Size;
use crate::field::digest::digest;
use crate::format::load::load;
use crate::gpu::Gpu;
use crate::platform::output;
use crate::settings::Settings;
use crate::setup::Setup;
use crate::simulation::{Counts, Simulation};

/// Every shape's result is compared after this many steps, which take passes of several lengths.
const CHECKED_STEPS: u64 = 22;
/// A multiple of every length of pass.
const TIMED_STEPS: u64 = 105;
/// There are hundreds of shapes to time, so each gets shorter runs than a workload does.
const LEAST_SECONDS: f64 = 0.03;

/// A soup whose circuit stands for all of its kind.
struct Kind {
    workload: Workload,
    name: &'static str,
    rule: &'static str,
    spin: Option<f64>,
    colours: Option<u8>,
}

const PULSE: Kind =
    Kind { workload: Workload::Pulse, name: "pulse", rule: "pulse", spin: None, colours: None };
const KINDS: [Kind; 5] = [
    Kind { workload: Workload::Life, name: "life", rule: "B3/S23", ..PULSE },
    Kind { workload: Workload::Generations, name: "generations", rule: "345/2/4", ..PULSE },
    PULSE,
    Kind { name: "pulse-colours", colours: Some(12), ..PULSE },
    Kind { workload: Workload::PulseSpin, name: "pulse-spin", spin: Some(0.3), colours: Some(16), ..PULSE },
];

/// Tunes those of the workloads that are kinds of circuit. `finished` is called after each workload.
pub(super) fn tune(
    session: &mut Session,
    gpu: &Gpu,
    workloads: &[Workload],
    finished: impl Fn(),
) -> Result<()> {
    if !KINDS.iter().any(|kind| workloads.contains(&kind.workload)) {
        return Err(Error::input("only life, generations, pulse and pulse-spin have shapes to tune"));
    }
    let path = tuned::path().ok_or_else(|| Error::input("there is no cache folder to keep the shapes in"))?;
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|cause| output::failure(&path, cause))?;
    output::Inputs::default().check(&path)?;
    let sides: &[u32] = match (session.quick, gpu.is_software()) {
        (true, _) => &[64],
        (false, true) => &[256, 1024, 4096],
        (false, false) => &[256, 1024, 4096, 16384, 32768],
    };
    let sizes = session
        .size
        .map_or_else(|| sides.iter().map(|&side| Size::new(side, side)).collect(), |size| vec![size]);
    let mut tuned = cache::read::<Tuned>(&path);
    for wanted in workloads {
        for &Kind { name, rule, spin, colours, .. } in KINDS.iter().filter(|kind| kind.workload == *wanted) {
            for &size in &sizes {
                let setup = load(&Settings { spin, colours, ..soup(rule, size, 0.5) })?.setup;
                let Some(needs) = Needs::of(&setup, gpu.device.limits()) else { continue };
                let needs = needs.with_subgroups_of(gpu);
                let (geometry, shape) = match best(session, gpu, name, &setup, &needs) {
                    Err(error @ Error::Input(_)) => {
                        session.report.notes.push(format!("{name} was not tuned on {size}: {error}"));
                        break;
                    }
                    best => best?,
                };
                session.report.tuned.push(shape);
                // Tuning takes minutes, so what has been found is kept even if the rest is stopped.
                tuned.set(gpu, &needs, size, geometry);
                cache::write(&path, &tuned)?;
            }
        }
        finished();
    }
    session
        .report
        .notes
        .push(format!("runs on this adapter now use these shapes; they are kept in {}", path.display()));
    Ok(())
}

fn best(
    session: &Session,
    gpu: &Gpu,
    workload: &'static str,
    setup: &Setup,
    needs: &Needs,
) -> Result<(Geometry, TunedShape)> {
    let size = setup.worlds[0].size;
    let default = if gpu.is_software() { needs.for_software(size) } else { needs.for_hardware(size) };
    let others = needs.candidates(size).into_iter().filter(|&geometry| geometry != default);
    let (default_rate, expected) = time(session, setup, default, 0.0)?;
    let (mut best, mut best_rate, mut candidates) = (default, default_rate, 1);
    for geometry in others.take(if session.quick { 1 } else { usize::MAX }) {
        let (rate, end) = time(session, setup, geometry, best_rate)?;
        if end != expected {
            return Err(disagreement(format!("`{default}`"), format!("`{geometry}`"), workload));
        }
        if rate > best_rate {
            (best, best_rate) = (geometry, rate);
        }
        candidates += 1;
    }
    let (size, shape, over_default) = (size.to_string(), best.to_string(), best_rate / default_rate);
    Ok((best, TunedShape { workload, size, shape, candidates, cells_per_second: best_rate, over_default }))
}

/// A shape's dense rate, and its result. One that is far behind `best_rate` gets a single run.
fn time(
    session: &Session,
    setup: &Setup,
    geometry: Geometry,
    best_rate: f64,
) -> Result<(f64, (u64, Counts))> {
    let tuning = Tuning { geometry: Some(geometry), ..Tuning::default() };
    let mut run = Simulation::new(setup, &Options { tuning, ..session.options(Backend::Gpu, false) })?;
    run.advance(CHECKED_STEPS)?;
    let end = (digest(run.field())?, run.counts()?);
    let least_seconds = session.least_seconds().min(LEAST_SECONDS);
    let steps =
        steps_that_last(least_seconds, session.steps(TIMED_STEPS), |steps| time_steps(&mut run, steps))?;
    let mut rates = Vec::new();
    while rates.len() < session.runs && rates.iter().all(|&rate| rate > best_rate / 2.0) {
        rates.push(setup.worlds[0].size.cells() as f64 * steps as f64 / time_steps(&mut run, steps)?);
    }
    Ok((Timing::from_samples(rates).median, end))
}
