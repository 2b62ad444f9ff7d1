//! A bench of some seconds, for someone who is waiting in front of a window.

use std::ops::ControlFlow;

use super::machine::Machine;
use super::report::Report;
use super::session::Session;
use super::stepping::{dense, life, plain_pulse};
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::field::Size;
use crate::gpu::Gpu;

/// The longest pass. The result is checked over so many steps, and the timed runs take a multiple.
const STEPS: u64 = 15;

/// Measures dense Life and the dense pulse rule on the CPU, and on the best adapter if there is one. `progress` is called before each
/// rate, and may stop the work.
///
/// # Errors
/// If it is stopped, the device fails, or two back ends disagree.
pub fn brief(mut progress: impl FnMut() -> ControlFlow<()>) -> Result<Report> {
    let gpu = Gpu::open(None).ok();
    let report = Report { machine: Machine::with(gpu.as_ref()), ..Report::begun() };
    // A smaller field would leave most of a large GPU idle.
    let on_gpu = gpu.as_ref().map(|gpu| (Backend::Gpu, if gpu.is_software() { 1024 } else { 8192 }));
    let mut session = Session { gpu, backends: Vec::new(), size: None, runs: 3, quick: false, report };
    for (backend, side) in on_gpu.into_iter().chain([(Backend::Cpu, 2048)]) {
        session.backends = vec![backend];
        let size = Size::new(side, side);
        for (workload, setup) in [("life", life(size)?), ("pulse", plain_pulse(size)?)] {
            if progress().is_break() {
                return Err(Error::Interrupted);
            }
            let results = session.time(dense(&session, workload, &setup, STEPS), &|_| Ok(Vec::new()))?;
            session.record(results);
        }
    }
    session.report.note_noise();
    Ok(session.report)
}
