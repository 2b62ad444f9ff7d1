//! How the command line spells the choices that lower layers offer.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::colour::TimeLook;
use crate::engine::Backend;
use crate::format::load::Edges;

impl ValueEnum for Backend {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Auto, Self::Gpu, Self::Cpu, Self::Hash, Self::Reference]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Auto => "A hardware GPU if there is one, or else the CPU; HashLife while that is faster",
            Self::Gpu => "Compute shaders on any adapter, a software one too",
            Self::Cpu => "SIMD on all cores",
            Self::Hash => {
                "HashLife, on the open plane: fast for patterns that are sparse or repeat themselves"
            }
            Self::Reference => "The plain model that the others are tested against",
        }))
    }
}

impl ValueEnum for Edges {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Torus => "Each side is joined to the opposite one",
            Self::Dead => "There is only background beyond the sides",
            Self::Open => "There are no sides, and --size is only where the start lies",
        }))
    }
}

impl ValueEnum for TimeLook {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Plain => "Each cell has the colour of its state",
            Self::Age => "A cell's colour tells how long it has held its state",
            Self::Trails => "Cells that have died fade",
        }))
    }
}
