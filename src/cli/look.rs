//! The options of how a field is drawn, which the window and `record` share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::colour::{Look, TimeLook};
use crate::error::Result;
use crate::format::palette;

#[derive(Clone, Debug, clap::Args)]
pub(super) struct LookArgs {
    /// How time is drawn
    #[arg(long, value_enum, ignore_case = true, default_value_t, help_heading = "Look")]
    look: TimeLook,
    /// The steps over which cells age or trails fade [default: 500 for age, 60 for trails]
    #[arg(long, value_name = "STEPS", value_parser = within(Look::SPANS), help_heading = "Look")]
    span: Option<u32>,
    /// aurora, ember, ocean, paper, mono, colour-blind, or a file of your own colours
    #[arg(long, value_name = "NAME", default_value = "aurora", help_heading = "Look")]
    palette: PathBuf,
    /// How strongly live cells light their surroundings, from 0 to 1
    #[arg(long, value_name = "AMOUNT", value_parser = within(Look::GLOWS), help_heading = "Look")]
    #[arg(default_value_t = Look::default().glow)]
    glow: f32,
    /// How much a sparse field is brightened when zoomed out, from 0 for not at all to 10
    #[arg(long, value_name = "STOPS", value_parser = within(Look::EXPOSURES), help_heading = "Look")]
    #[arg(default_value_t = Look::default().exposure)]
    exposure: f32,
    /// Fill the picture with copies of a torus
    #[arg(long, help_heading = "Look")]
    tile: bool,
    /// Draw square cells even under a hexagonal rule
    #[arg(long, help_heading = "Look")]
    squares: bool,
    /// Leave out the icons in a rule's file
    #[arg(long, help_heading = "Look")]
    no_icons: bool,
}

impl LookArgs {
    /// A look with these options in place of its own.
    pub fn over(&self, look: Look) -> Result<Look> {
        let Self { look: time, span, glow, exposure, tile, squares, no_icons, .. } = *self;
        let palette = palette::find(&self.palette, Path::new(""))?;
        Ok(Look { palette, time, span, glow, exposure, tile, squares, icons: !no_icons, ..look })
    }
}

fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: Clone + PartialOrd + std::fmt::Display + std::str::FromStr,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}
