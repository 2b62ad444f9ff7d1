//! How each setting overrides what an input says.

use std::path::Path;

use crate::error::{Error, Result, Setting, message};
use crate::field::Topology;
use crate::format::grid::{Grid, Suffix};
use crate::format::lookup::{self, Found, Search};
use crate::platform::paths;
use crate::rule::Rule;
use crate::rule::golly::{Wolfram, WolframForm};
use crate::settings::Settings;

/// The value of the `rule` setting without its suffix, and the suffix. A path may hold colons of its own.
pub(super) fn split_rule(value: &str) -> (&str, Option<Suffix<'_>>) {
    if lookup::names_a_file(value) { (value, None) } else { Suffix::split(value) }
}

impl Settings {
    pub(super) fn search(&self) -> Search<'_> {
        Search {
            beside: self.input.as_deref().map_or(Path::new("."), paths::folder),
            rule_paths: &self.rule_path,
        }
    }

    /// The rule that the settings themselves name.
    pub(super) fn own_rule(&self) -> Result<Option<Found>> {
        if let Some(text) = &self.rule_text {
            return Ok(Some((Rule::from_text(text).map_err(|error| error.in_setting("rule_text"))?, None)));
        }
        let found = self.rule.as_ref().map(|rule| self.search().by_value(split_rule(rule).0, Path::new(".")));
        found.transpose().map_err(|error| error.in_setting("rule"))
    }

    /// The rule that they name, for a field that has its size and its edges already.
    pub(crate) fn rule_alone(&self) -> Result<Found> {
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
        Ok(Grid { topology: self.edges.map_or(grid.topology, Topology::from), ..grid })
    }

    /// The grid for a generated start.
    pub(super) fn own_grid(&self) -> Result<Grid> {
        self.grid(|| Ok(Grid::of_any_size(Topology::TORUS)))
    }

    /// As [`Rule::with_settings`], for a file that has cells of its own. It also refuses the settings of a generated start.
    /// One of Wolfram's odd rules gains its marker, until [`super::rows::take_marker`] has looked for that.
    pub(super) fn adjust_for_file(&self, file: &str, rule: Rule) -> Result<Rule> {
        let why = format!(" is for a generated start, and {file} has cells of its own");
        refuse_given(&self.for_generated_start(), &why)?;
        let is_seed_unused = self.seed.is_some() && !rule.has_chance();
        refuse_given(&[("seed", is_seed_unused)], &format!("{why}, under a rule with no chance"))?;
        let has_marker = rule.family().row_rule().is_some_and(Wolfram::is_odd);
        let rule = if has_marker { rule.in_wolfram_form(WolframForm::MarkedPicture) } else { rule };
        rule.with_settings(self)
    }
}

/// Refuses the first of these settings that was given.
fn refuse_given(settings: &[(&'static str, bool)], why: &str) -> Result<()> {
    let given = settings.iter().find(|&&(_, is_given)| is_given);
    given.map_or(Ok(()), |&(name, _)| Err(Error::input(message![Setting::named(name), why])))
}
