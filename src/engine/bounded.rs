//! Makes the engines that store every cell of a bounded field, and picks among them.

#[cfg(feature = "gpu")]
use std::sync::{LazyLock, OnceLock};

use super::complemented::Complemented;
use super::cpu::CpuMachine;
use super::packed::Packed;
use super::positional::Positional;
use super::reference::Reference;
use super::{Backend, Engine, Options};
use crate::error::{Error, Result};
#[cfg(feature = "gpu")]
use crate::gpu::{Gpu, adapter};
use crate::rule::Algorithm;
use crate::rule::edges::B0Cells;
use crate::setup::Setup;

/// Up to this many cells, the CPU takes a whole step in less time than a GPU needs to hand back the cells that its
/// table could not decide.
const SMALL_DEFERRING_CELLS: u64 = 1 << 20;

pub(crate) struct Selected {
    pub engine: Box<dyn Engine>,
    /// Never [`Backend::Auto`].
    pub backend: Backend,
    /// Why `auto` took the CPU.
    pub note: Option<String>,
}

/// Makes all the bounded engines of one run. They share one device, so that each can restore the others' checkpoints.
pub(super) struct Bounded {
    pub options: Options,
    /// Whether a B0 rule runs through [`Complemented`]. This follows the user's field, so it also holds for the torus
    /// on which an open world is stored.
    has_golly_cells: bool,
    /// Opened when it is first needed.
    #[cfg(feature = "gpu")]
    gpu: OnceLock<Result<Gpu>>,
}

impl Bounded {
    pub fn new(options: &Options, setup: &Setup) -> Self {
        Self {
            options: options.clone(),
            has_golly_cells: setup.b0_cells() == B0Cells::Golly,
            #[cfg(feature = "gpu")]
            gpu: OnceLock::new(),
        }
    }

    /// The back end that the user asked for. Naming an adapter asks for the GPU.
    pub fn wanted(&self) -> Backend {
        match self.options.backend {
            Backend::Auto if self.options.adapter.is_some() => Backend::Gpu,
            backend => backend,
        }
    }

    /// `auto` takes a hardware GPU if there is one that holds the field, unless the CPU would be faster.
    pub fn select(&self, setup: &Setup, backend: Backend) -> Result<Selected> {
        let on = |backend: Backend| {
            let engine = self.build(setup, backend)?;
            log::info!(
                "a field of {} steps on {}: {}",
                setup.worlds[0].size,
                backend.name(),
                engine.kernel()
            );
            Ok(Selected { engine, backend, note: None })
        };
        match backend {
            Backend::Auto if is_small_and_defers(setup) => {
                log::info!(
                    "passing over the GPU, since the field is small and its rule needs the CPU's help"
                );
                on(Backend::Cpu)
            }
            Backend::Auto => on(Backend::Gpu).or_else(|cause: Error| {
                log::info!("passing over the GPU: {cause}");
                Ok(Selected { note: Some(format!("running on the CPU: {cause}")), ..on(Backend::Cpu)? })
            }),
            backend => on(backend),
        }
    }

    fn build(&self, setup: &Setup, backend: Backend) -> Result<Box<dyn Engine>> {
        let build = |setup: &Setup| -> Result<Box<dyn Engine>> {
            match backend {
                Backend::Reference => Ok(Box::new(Reference::new(setup, self.options.max_worlds)?)),
                Backend::Gpu => self.on_gpu(setup),
                _ => {
                    let simd = self.options.tuning.simd.unwrap_or_else(fearless_simd::Level::new);
                    Ok(Box::new(Packed::<CpuMachine>::new(simd, setup, &self.options)?))
                }
            }
        };
        let build = |setup: &Setup| Positional::wrap(setup, build);
        if self.has_golly_cells { Complemented::wrap(setup, build) } else { build(setup) }
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(&self, setup: &Setup) -> Result<Box<dyn Engine>> {
        let gpu = self.gpu.get_or_init(|| self.open_gpu()).clone()?;
        Ok(Box::new(Packed::<super::gpu::GpuMachine>::new(gpu, setup, &self.options)?))
    }

    #[cfg(not(feature = "gpu"))]
    fn on_gpu(&self, _: &Setup) -> Result<Box<dyn Engine>> {
        Err(Error::run("pulsefield was built without its `gpu` feature"))
    }

    #[cfg(feature = "gpu")]
    fn open_gpu(&self) -> Result<Gpu> {
        // Searching the drivers can take longer than a whole small run, and a program may make thousands of those.
        static BEST: LazyLock<Option<wgpu::Adapter>> = LazyLock::new(|| adapter::all().into_iter().next());
        let hardware_only = self.wanted() == Backend::Auto;
        let adapter = match self.options.gpu.get() {
            Some(gpu) => gpu.adapter.clone(),
            None if hardware_only => {
                BEST.clone().ok_or_else(|| Error::run("no graphics adapter was found"))?
            }
            None => adapter::choose(self.options.adapter.as_deref(), None)?,
        };
        if hardware_only && adapter::is_software(&adapter) {
            let name = adapter.get_info().name;
            return Err(Error::run(format!("the only adapter, {name}, is software and slower")));
        }
        self.options.gpu.get_or_open(|| Gpu::on(adapter)).cloned()
    }
}

/// Whether the field is small, and its rule has chains, mirrors or wormholes.
fn is_small_and_defers(setup: &Setup) -> bool {
    let Algorithm::Matcher(rules_file) = setup.rule.algorithm() else { return false };
    setup.worlds.iter().map(|world| world.size.cells()).sum::<u64>() <= SMALL_DEFERRING_CELLS
        && (!setup.wormholes.is_empty() || rules_file.needs().any(|(_, needs)| !needs.is_empty()))
}
