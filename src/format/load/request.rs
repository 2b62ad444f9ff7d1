//! What the user asks for, and how each setting overrides what an input says.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result, Setting, message};
use crate::field::start::Start;
use crate::field::{Size, Topology};
use crate::format::grid::{Edges, Grid, Suffix};
use crate::format::lookup::{self, Found, Search};
use crate::format::paths;
use crate::rule::Rule;
use crate::rule::golly::{Wolfram, WolframForm};
use crate::rule::pulse::Pulse;

/// An input, and the settings that override it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Request {
    /// A file, `-` for standard input, or a built-in scene's name.
    pub input: Option<PathBuf>,
    /// An input that is no file. It takes the place of `input`.
    pub in_memory: Option<InMemory>,
    /// A name, a rulestring or a path. The first two may have a suffix that gives the grid.
    pub rule: Option<String>,
    /// The text of a `.rules` or a `.rule` file. It takes the place of `rule`.
    pub rule_text: Option<String>,
    pub rule_paths: Vec<PathBuf>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub start: Option<Start>,
    pub seed: Option<u64>,
    pub colours: Option<u8>,
    pub spin: Option<f64>,
    pub weights: Option<[u8; 8]>,
    pub nova: Option<u64>,
    /// Whether a pattern under a B0 rule is read as Golly reads it, even if it looks like one of ours.
    pub golly_b0: bool,
}

/// An input that a program hands over.
#[derive(Clone, PartialEq)]
pub(crate) enum InMemory {
    /// The contents of a file.
    File(Arc<[u8]>),
    /// State numbers in row order.
    Cells(Size, Arc<Vec<u8>>),
}

/// It leaves out the bytes, of which there may be millions.
impl fmt::Debug for InMemory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(bytes) => write!(f, "a file of {} bytes", bytes.len()),
            Self::Cells(size, _) => write!(f, "{size} cells"),
        }
    }
}

/// The value of the `rule` setting without its suffix, and the suffix. A path may hold colons of its own.
pub(super) fn split_rule(value: &str) -> (&str, Option<Suffix<'_>>) {
    if lookup::names_a_file(value) { (value, None) } else { Suffix::split(value) }
}

impl Request {
    /// This request, with whatever it leaves unset taken from another. Spin and weights are two ways to say one thing.
    pub fn or(self, other: Self) -> Self {
        let weighs = self.spin.is_some() || self.weights.is_some();
        Self {
            input: self.input.or(other.input),
            rule: self.rule.or(other.rule),
            size: self.size.or(other.size),
            edges: self.edges.or(other.edges),
            start: self.start.or(other.start),
            seed: self.seed.or(other.seed),
            colours: self.colours.or(other.colours),
            spin: if weighs { self.spin } else { other.spin },
            weights: if weighs { self.weights } else { other.weights },
            nova: self.nova.or(other.nova),
            ..self
        }
    }

    pub(super) fn search(&self) -> Search<'_> {
        Search {
            beside: self.input.as_deref().map_or(Path::new("."), paths::folder),
            rule_paths: &self.rule_paths,
        }
    }

    /// The rule that the request itself names.
    pub(super) fn own_rule(&self) -> Result<Option<Found>> {
        if let Some(text) = &self.rule_text {
            return Ok(Some((
                lookup::rule_in_text(text).map_err(|error| error.in_setting("rule_text"))?,
                None,
            )));
        }
        let found = self.rule.as_ref().map(|rule| self.search().by_value(split_rule(rule).0, Path::new(".")));
        found.transpose().map_err(|error| error.in_setting("rule"))
    }

    /// The rule that it names, for a field that has its size and its edges already.
    pub fn rule_alone(&self) -> Result<Found> {
        if self.own_suffix().is_some() {
            let cause = "a suffix cannot change the size or the edges of a field that is running";
            return Err(Error::input(cause).in_setting("rule"));
        }
        self.own_rule()?.ok_or_else(|| Error::input(message![Setting::named("rule"), " is missing"]))
    }

    pub(super) fn own_suffix(&self) -> Option<Suffix<'_>> {
        self.rule.as_ref().and_then(|rule| split_rule(rule).1)
    }

    /// What the suffix of `rule` says, or else the input's grid. `size` overrides its sides, and `edges` its topology.
    pub(super) fn grid(&self, of_input: impl FnOnce() -> Result<Grid>) -> Result<Grid> {
        let named = self
            .own_suffix()
            .map_or_else(of_input, |suffix| suffix.grid().map_err(|error| error.in_setting("rule")));
        let grid = match (self.size, named) {
            (None, named) => named?,
            (Some(size), Ok(named)) if self.edges.is_none() => {
                named.resized(size).map_err(|error| error.in_setting("size"))?
            }
            // A suffix that is wrong names no edges to keep.
            (Some(size), _) => Grid::torus(size),
        };
        Ok(Grid { topology: self.edges.map_or(grid.topology, Edges::topology), ..grid })
    }

    /// The grid for a generated start.
    pub(super) fn own_grid(&self) -> Result<Grid> {
        self.grid(|| Ok(Grid::of_any_size(Topology::TORUS)))
    }

    /// Gives a rule the settings that belong to its family, and refuses those that belong to another.
    pub(super) fn adjust(&self, rule: Rule) -> Result<Rule> {
        if let Some(&pulse) = rule.as_pulse() {
            return self.adjust_pulse(pulse).map(Rule::from);
        }
        let for_pulse = [
            ("spin", self.spin.is_some()),
            ("weights", self.weights.is_some()),
            ("nova", self.nova.is_some()),
            ("colours", self.colours.is_some()),
        ];
        refuse_given(&for_pulse, &format!(" is for the pulse rule, not for {}", rule.name())).map(|()| rule)
    }

    fn adjust_pulse(&self, pulse: Pulse) -> Result<Pulse> {
        let pulse = match (self.spin, self.weights) {
            (Some(_), Some(_)) => {
                let [spin, weights] = ["spin", "weights"].map(Setting::named);
                return Err(Error::input(message!["give ", spin, " or ", weights, ", not both"]));
            }
            (Some(spin), None) => pulse.with_spin(spin).map_err(|error| error.in_setting("spin"))?,
            (None, Some(weights)) => {
                pulse.with_weights(weights).map_err(|error| error.in_setting("weights"))?
            }
            (None, None) => pulse,
        };
        Ok(Pulse { nova: self.nova.or(pulse.nova), ..pulse })
    }

    /// As [`Self::adjust`], for a file that has cells of its own. It also refuses the settings of a generated start.
    /// One of Wolfram's odd rules gains its marker, until [`super::rows::take_marker`] has looked for that.
    pub(super) fn adjust_for_file(&self, file: &str, rule: Rule) -> Result<Rule> {
        let why = format!(" is for a generated start, and {file} has cells of its own");
        refuse_given(&[("start", self.start.is_some()), ("colours", self.colours.is_some())], &why)?;
        let is_seed_unused = self.seed.is_some() && !rule.has_chance();
        refuse_given(&[("seed", is_seed_unused)], &format!("{why}, under a rule with no chance"))?;
        let has_marker = rule.as_wolfram().is_some_and(Wolfram::is_odd);
        self.adjust(if has_marker { rule.in_wolfram_form(WolframForm::MarkedPicture) } else { rule })
    }
}

/// Refuses the first of these settings that was given.
fn refuse_given(settings: &[(&'static str, bool)], why: &str) -> Result<()> {
    let given = settings.iter().find(|&&(_, is_given)| is_given);
    given.map_or(Ok(()), |&(name, _)| Err(Error::input(message![Setting::named(name), why])))
}
