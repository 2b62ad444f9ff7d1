//! Checking a graphics adapter and its driver: each kind of kernel runs there, in the shape that a real run would give it, and
//! must agree with the CPU.

mod checks;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;

use checks::CHECKS;
use serde::Serialize;

use crate::bench::Machine;
use crate::engine::health::{KernelKind, keep_failures};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::platform;

/// How many checks [`examine`] makes.
pub const CHECK_COUNT: usize = CHECKS.len();

/// What was found, with all that a bug report needs. It is shown with `Display`, or stored with serde.
#[derive(Debug, Serialize)]
pub struct Diagnosis {
    version: &'static str,
    #[serde(flatten)]
    machine: Machine,
    checks: Vec<Finding>,
    #[serde(skip)]
    gpu: Gpu,
}

#[derive(Debug, Serialize)]
struct Finding {
    name: &'static str,
    kind: KernelKind,
    passed: bool,
    /// The kernel and its shape, or else what went wrong.
    detail: String,
    seconds: f64,
}

/// Checks the best adapter, or the one named. `finished` is called after each check, and may stop the rest.
///
/// # Errors
/// If the adapter cannot be opened, or the checks are stopped. A check that fails is no error.
pub fn examine(adapter: Option<&str>, mut finished: impl FnMut() -> ControlFlow<()>) -> Result<Diagnosis> {
    let gpu = Gpu::open(adapter)?;
    let find = |check: &checks::Check| {
        let began = platform::now();
        // A check that loses the device should not fail the rest, so each asks for one anew.
        let outcome = Gpu::open(adapter).and_then(|gpu| check.run(&gpu));
        let finding = Finding {
            name: check.name,
            kind: check.kind,
            passed: outcome.is_ok(),
            detail: outcome.unwrap_or_else(|error| error.to_string()),
            seconds: began.elapsed().as_secs_f64(),
        };
        if finished().is_break() { Err(Error::Interrupted) } else { Ok(finding) }
    };
    let checks = CHECKS.iter().map(find).collect::<Result<_>>()?;
    Ok(Diagnosis { version: env!("CARGO_PKG_VERSION"), machine: Machine::with(Some(&gpu)), checks, gpu })
}

impl Diagnosis {
    /// How many checks have failed.
    pub fn failures(&self) -> usize {
        self.checks.iter().filter(|check| !check.passed).count()
    }

    /// Makes [`Backend::Auto`](crate::Backend::Auto) avoid the kinds that have failed, and no others, in later processes. That
    /// lasts until the driver or pulsefield changes.
    ///
    /// # Errors
    /// If the user's cache folder cannot be written.
    pub fn keep(&self) -> Result<()> {
        let failed = self.checks.iter().filter(|check| !check.passed).map(|check| check.kind);
        keep_failures(&self.gpu, failed.collect::<BTreeSet<_>>())
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "pulsefield {}\n{}", self.version, self.machine)?;
        self.checks.iter().try_for_each(|Finding { name, passed, detail, seconds, .. }| {
            write!(f, "\n{:<7}{name:<26}{seconds:>5.1} s  {detail}", if *passed { "ok" } else { "FAILED" })
        })
    }
}
