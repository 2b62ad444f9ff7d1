//! The one place that picks a back end.

use super::cpu::CpuMachine;
use super::gpu::GpuMachine;
use super::packed::Packed;
use super::reference::Reference;
use super::{Backend, Engine, Options};
use crate::error::Result;
use crate::gpu::{Gpu, adapter};
use crate::rule::Setup;

pub(crate) struct Selected {
    pub engine: Box<dyn Engine>,
    /// Never [`Backend::Auto`].
    pub backend: Backend,
    pub gpu: Option<Gpu>,
    /// Why `auto` took the CPU.
    pub note: Option<String>,
}

pub(crate) fn select(setup: &Setup, options: &Options) -> Result<Selected> {
    let simd = options.tuning.simd.unwrap_or_else(fearless_simd::Level::new);
    let on_host = |engine, backend, note| Selected { engine, backend, gpu: None, note };
    let on_cpu =
        |note| Ok(on_host(Box::new(Packed::<CpuMachine>::new(simd, setup, options)?), Backend::Cpu, note));
    let on_gpu = |gpu: Gpu| {
        let engine = Box::new(Packed::<GpuMachine>::new(gpu.clone(), setup, options)?);
        Ok(Selected { engine, backend: Backend::Gpu, gpu: Some(gpu), note: None })
    };
    match options.backend {
        Backend::Reference => {
            Ok(on_host(Box::new(Reference::new(setup, options.max_worlds)?), Backend::Reference, None))
        }
        Backend::Cpu => on_cpu(None),
        Backend::Auto if options.adapter.is_none() && options.gpu.is_none() => match hardware_gpu() {
            Ok(gpu) => on_gpu(gpu)
                .or_else(|cause: crate::error::Error| on_cpu(Some(format!("running on the CPU: {cause}")))),
            Err(reason) => on_cpu(Some(format!("running on the CPU: {reason}"))),
        },
        Backend::Auto | Backend::Gpu => {
            on_gpu(options.gpu.clone().map_or_else(|| Gpu::open(options.adapter.as_deref()), Ok)?)
        }
    }
}

fn hardware_gpu() -> Result<Gpu, String> {
    let adapter = adapter::all().into_iter().next().ok_or("no graphics adapter was found")?;
    if adapter::is_software(&adapter) {
        return Err(format!("the only adapter, {}, is software and slower", adapter.get_info().name));
    }
    Gpu::on(adapter).map_err(|cause| cause.to_string())
}
