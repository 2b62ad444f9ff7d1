//! The options of every command that simulates.

use std::path::PathBuf;

use super::console;
use crate::engine::{Backend, Options};
use crate::error::Result;
use crate::field::Size;
use crate::field::start::Start;
use crate::format::load::{self, Edges, Loaded, Request};

#[derive(Clone, Debug, clap::Args)]
pub(super) struct SimulationArgs {
    /// A pattern, project, snapshot, rules file, .npy array or picture, a built-in scene, or - for standard input
    pub input: Option<PathBuf>,

    /// pulse, a rulestring, a built-in name, or a .rules or .rule file; overrides the input's
    #[arg(long, help_heading = "Field")]
    rule: Option<String>,
    /// Where else to look for a rule's name
    #[arg(long, value_name = "DIR", help_heading = "Field")]
    rule_path: Vec<PathBuf>,
    /// The field: WxH, or N for a square
    #[arg(long, value_name = "WxH", help_heading = "Field")]
    size: Option<Size>,
    /// What lies beyond the sides [default: as the input or the rule's suffix says; open for a pattern with none]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Field")]
    edges: Option<Edges>,
    /// Read a B0 pattern as Golly does, even if it looks like one that pulsefield 0.1.0 wrote
    #[arg(long, help_heading = "Field")]
    golly_b0: bool,
    /// one, sparks:COUNT, disc:RADIUS, soup:DENSITY, soup:STATE=PROBABILITY,... or empty
    #[arg(long, help_heading = "Field")]
    start: Option<Start>,
    /// Picks one of the starts of that kind, and the draws of a rule's chances
    #[arg(long, value_name = "N", help_heading = "Field")]
    seed: Option<u64>,
    /// The world that a picture or a pattern shows
    #[arg(long, value_name = "N", help_heading = "Field")]
    pub world: Option<u32>,

    /// Colours in a start, 1 to 64
    #[arg(long, alias = "colors", value_name = "N", help_heading = "Pulse rule")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=64))]
    colours: Option<u8>,
    /// From -1 to 1; positive spin grows eastward
    #[arg(long, allow_negative_numbers = true, conflicts_with = "weights", help_heading = "Pulse rule")]
    spin: Option<f64>,
    /// Eight weights from 0 to 64, clockwise from north
    #[arg(long, value_name = "N,NE,E,SE,S,SW,W,NW", value_parser = weights, help_heading = "Pulse rule")]
    weights: Option<[u8; 8]>,
    /// Folds after this step seed wells
    #[arg(long, value_name = "STEP", help_heading = "Pulse rule")]
    nova: Option<u64>,

    /// What computes the steps
    #[arg(long, value_enum, default_value_t, help_heading = "Engine")]
    backend: Backend,
    /// Part of an adapter's name, from `pulsefield adapters`
    #[arg(long, value_name = "NAME", help_heading = "Engine")]
    adapter: Option<String>,
    /// Compute every cell in every step, settled or not
    #[arg(long, help_heading = "Engine")]
    no_skip: bool,
    /// Memory for Back, such as 512M or 2G; 0 turns it off
    #[arg(long, value_name = "SIZE", value_parser = bytes, help_heading = "Engine")]
    history: Option<u64>,
    /// Stop a run that would make more worlds than this
    #[arg(long, value_name = "N", default_value_t = Options::default().max_worlds, help_heading = "Engine")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_worlds: u32,
}

impl SimulationArgs {
    pub fn request(&self) -> Request {
        Request {
            input: self.input.clone(),
            rule: self.rule.clone(),
            rule_paths: self.rule_path.clone(),
            size: self.size,
            edges: self.edges,
            start: self.start.clone(),
            seed: self.seed,
            colours: self.colours,
            spin: self.spin,
            weights: self.weights,
            nova: self.nova,
            golly_b0: self.golly_b0,
            ..Request::default()
        }
    }

    /// Loads the input, and tells the user what there is to know about it.
    pub fn load(&self) -> Result<Loaded> {
        let loaded = load::load(&self.request())?;
        console::notes(&loaded.notes);
        Ok(loaded)
    }

    pub fn options(&self) -> Options {
        Options {
            backend: self.backend,
            adapter: self.adapter.clone(),
            skip: !self.no_skip,
            history: self.history,
            max_worlds: self.max_worlds,
            ..Options::default()
        }
    }
}

fn weights(text: &str) -> Result<[u8; 8], &'static str> {
    let weights: Option<Vec<u8>> = text.split(',').map(|weight| weight.trim().parse().ok()).collect();
    weights
        .and_then(|weights| weights.try_into().ok())
        .ok_or("give eight whole numbers from 0 to 64, with commas")
}

/// A number of bytes, with a unit that is a power of 1024.
fn bytes(text: &str) -> Result<u64, &'static str> {
    let lower = text.trim().to_ascii_lowercase();
    let number = lower.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = lower[number.len()..].trim_end_matches("ib").trim_end_matches('b');
    let power = ["", "k", "m", "g", "t"].iter().position(|&prefix| prefix == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number >= 0.0 => Ok((number * 1024f64.powi(power as i32)).ceil() as u64),
        _ => Err("give a size such as 512M or 2G"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_their_usual_spellings() {
        for text in ["1536K", "1.5M", "1.5 MiB", "1.5mb", "1572864", "1572864B"] {
            assert_eq!(bytes(text), Ok(1_572_864), "{text}");
        }
        for text in ["", "M", "-1", "1X", "nan"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }
}
