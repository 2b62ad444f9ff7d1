//! The one place that picks a back end.

use super::cpu::CpuMachine;
use super::packed::Packed;
use super::reference::Reference;
use super::{Backend, Engine, Options};
use crate::error::{Fault, Result};
use crate::setup::Setup;

pub(crate) struct Selected {
    pub engine: Box<dyn Engine>,
    /// Never [`Backend::Auto`].
    pub backend: Backend,
    /// Why `auto` took the CPU.
    pub note: Option<String>,
}

pub(crate) fn select(setup: &Setup, options: &Options) -> Result<Selected> {
    let selected = |engine, backend| Selected { engine, backend, note: None };
    let on_cpu = || {
        let simd = options.tuning.simd.unwrap_or_else(fearless_simd::Level::new);
        Ok(selected(Box::new(Packed::<CpuMachine>::new(simd, setup, options)?), Backend::Cpu))
    };
    match options.backend {
        Backend::Reference => {
            Ok(selected(Box::new(Reference::new(setup, options.max_worlds)?), Backend::Reference))
        }
        Backend::Cpu => on_cpu(),
        Backend::Auto if options.adapter.is_none() => match on_gpu(setup, options, true) {
            Ok(engine) => Ok(selected(engine, Backend::Gpu)),
            Err(cause) => Ok(Selected { note: Some(format!("running on the CPU: {cause}")), ..on_cpu()? }),
        },
        Backend::Auto | Backend::Gpu => Ok(selected(on_gpu(setup, options, false)?, Backend::Gpu)),
    }
}

#[cfg(feature = "gpu")]
fn on_gpu(setup: &Setup, options: &Options, hardware_only: bool) -> Result<Box<dyn Engine>> {
    use crate::gpu::{Gpu, adapter};
    let adapter = match &options.gpu {
        Some(gpu) => gpu.adapter.clone(),
        None if hardware_only => {
            adapter::all().into_iter().next().ok_or_else(|| Fault::run("no graphics adapter was found"))?
        }
        None => adapter::choose(options.adapter.as_deref(), None)?,
    };
    if hardware_only && adapter::is_software(&adapter) {
        let name = adapter.get_info().name;
        return Err(Fault::run(format!("the only adapter, {name}, is software and slower")));
    }
    let gpu = options.gpu.clone().map_or_else(|| Gpu::on(adapter), Ok)?;
    Ok(Box::new(Packed::<super::gpu::GpuMachine>::new(gpu, setup, options)?))
}

#[cfg(not(feature = "gpu"))]
fn on_gpu(_: &Setup, _: &Options, _: bool) -> Result<Box<dyn Engine>> {
    Err(Fault::run("pulsefield was built without its `gpu` feature"))
}
