//! How a run is to be computed. None of this changes its result.

#[cfg(feature = "gpu")]
use crate::gpu::SharedGpu;

/// What computes the steps. All give the same cells, bit for bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if there is one, and otherwise the CPU; on the open plane, HashLife while that is faster
    #[default]
    Auto,
    /// Compute shaders on any adapter, a software one too
    Gpu,
    /// SIMD on all cores
    Cpu,
    /// The plain model that the others are tested against
    Reference,
    /// HashLife, on the open plane: fast for patterns that are sparse or repeat themselves
    Hash,
}

impl Backend {
    /// Its name in lower case, as users type it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
            Self::Hash => "hash",
        }
    }
}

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

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: Backend::Auto,
            adapter: None,
            #[cfg(feature = "gpu")]
            gpu: SharedGpu::default(),
            skip: true,
            history: None,
            max_worlds: 1024,
            plane_margin: None,
            tuning: Tuning::default(),
        }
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
