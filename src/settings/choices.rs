//! The settings that are a choice among names.

use super::typed::choice_of_names;
use crate::field::Topology;

/// What computes the steps. All give the same cells, bit for bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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

/// What lies beyond the sides of a field. A rule's suffix can ask for Golly's other topologies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Edges {
    /// Each side is joined to the opposite one
    Torus,
    /// There is only background beyond the sides
    Dead,
    /// There are no sides, and the size is only where the start lies
    Open,
}

choice_of_names!(Backend, Edges);

impl From<Edges> for Topology {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Torus => Self::TORUS,
            Edges::Dead => Self::DEAD,
            Edges::Open => Self::PLANE,
        }
    }
}
