//! How a run is to be computed. None of this changes its result.

#[cfg(feature = "gpu")]
use crate::gpu::SharedGpu;
use crate::settings::{Backend, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub backend: Backend,
    /// Part of an adapter's name.
    pub adapter: Option<String>,
    /// The device. If it is open already, `adapter` does not count.
    #[cfg(feature = "gpu")]
    pub gpu: SharedGpu,
    /// Whether tiles that cannot change are left alone.
    pub skip: bool,
    /// Bytes for Back. 0 turns it off; `None` is enough for the field.
    pub history: Option<u64>,
    pub max_worlds: u32,
    /// The least empty space around the cells of an open world. Tests make it thin, so that the field often grows.
    pub plane_margin: Option<u64>,
    pub tuning: Tuning,
}

impl From<&Settings> for Options {
    fn from(settings: &Settings) -> Self {
        Self {
            backend: settings.backend,
            adapter: settings.adapter.clone(),
            #[cfg(feature = "gpu")]
            gpu: SharedGpu::default(),
            skip: settings.skip,
            history: settings.history,
            max_worlds: settings.max_worlds,
            plane_margin: None,
            tuning: Tuning::default(),
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::from(&Settings::default())
    }
}

/// Overrides for what an engine would choose, so that tests reach seams and paths that only huge fields have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub tile_rows: Option<u32>,
    pub buffer_words: Option<u32>,
    /// Steps in a fused pass: an odd number.
    pub fused_steps: Option<u32>,
    /// The shape of the GPU's bit-sliced kernel. `tile_rows` and `fused_steps` can only lower what it allows.
    pub geometry: Option<super::packed::geometry::Geometry>,
    /// Plan for a software adapter as for a hardware GPU.
    pub as_hardware: bool,
    /// Look every cell up in the table, even if the rule could run as a circuit.
    pub no_circuits: bool,
    /// Narrower SIMD than the processor has.
    pub simd: Option<fearless_simd::Level>,
}
