//! The options of how a field is drawn, which the window and films share.

use std::path::{Path, PathBuf};

use super::values::{choice, parsed, within};
use crate::colour::{Look, TimeLook};
use crate::error::Result;
use crate::format::palette;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct LookOptions {
    /// How time is drawn
    #[cfg_attr(
        feature = "cli",
        arg(long, value_enum, ignore_case = true, default_value_t, help_heading = "Look")
    )]
    look: TimeLook,
    /// The steps over which cells age or trails fade [default: 500 for age, 60 for trails]
    #[cfg_attr(feature = "cli", arg(long, value_name = "STEPS", value_parser = within(Look::SPANS), help_heading = "Look"))]
    span: Option<u32>,
    /// aurora, ember, ocean, paper, mono, colour-blind, or a file of your own colours
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "NAME", default_value = "aurora", help_heading = "Look")
    )]
    palette: PathBuf,
    /// How strongly live cells light their surroundings, from 0 to 1
    #[cfg_attr(feature = "cli", arg(long, value_name = "AMOUNT", value_parser = within(Look::GLOWS), help_heading = "Look"))]
    #[cfg_attr(feature = "cli", arg(default_value_t = Look::default().glow))]
    glow: f32,
    /// How much a sparse field is brightened when zoomed out, from 0 for not at all to 10
    #[cfg_attr(feature = "cli", arg(long, value_name = "STOPS", value_parser = within(Look::EXPOSURES), help_heading = "Look"))]
    #[cfg_attr(feature = "cli", arg(default_value_t = Look::default().exposure))]
    exposure: f32,
    /// Fill the picture with copies of a torus
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    tile: bool,
    /// Draw square cells even under a hexagonal rule
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    squares: bool,
    /// Leave out the icons in a rule's file
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Look"))]
    no_icons: bool,
}

impl Default for LookOptions {
    fn default() -> Self {
        let Look { time: look, span, glow, exposure, tile, squares, icons, .. } = Look::default();
        Self { look, span, palette: "aurora".into(), glow, exposure, tile, squares, no_icons: !icons }
    }
}

impl LookOptions {
    /// Sets the option that has this name, or says why it cannot.
    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        match name {
            "look" => self.look = choice(text, TimeLook::ALL.map(|look| (look.name(), look)))?,
            "span" => self.span = Some(within(Look::SPANS)(text)?),
            "palette" => self.palette = text.into(),
            "glow" => self.glow = within(Look::GLOWS)(text)?,
            "exposure" => self.exposure = within(Look::EXPOSURES)(text)?,
            "tile" => self.tile = parsed(text)?,
            "squares" => self.squares = parsed(text)?,
            "icons" => self.no_icons = !parsed::<bool>(text)?,
            _ => return Err("there is no such option".into()),
        }
        Ok(())
    }

    /// A look with these options in place of its own.
    pub fn over(&self, look: Look) -> Result<Look> {
        let Self { look: time, span, glow, exposure, tile, squares, no_icons, .. } = *self;
        let palette = palette::find(&self.palette, Path::new(""))?;
        Ok(Look { palette, time, span, glow, exposure, tile, squares, icons: !no_icons, ..look })
    }
}
