//! How the command line spells the choices that lower layers offer.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::colour::Palette;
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

impl ValueEnum for Palette {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let value = |name: &'static str, help: &'static str| PossibleValue::new(name).help(help);
        Some(match self {
            Self::Aurora => {
                value("aurora", "Clear hues on a night sky, or the colours that the rule's file sets")
            }
            Self::Ember => value("ember", "Golds and reds"),
            Self::Ocean => value("ocean", "Greens and blues"),
            Self::Paper => value("paper", "Inks on white, for print"),
            Self::Mono => value("mono", "Greys"),
            Self::ColourBlind => value(
                "colour-blind",
                "Told apart by lightness and by blue against yellow, never by red against green",
            )
            .alias("color-blind"),
        })
    }
}
