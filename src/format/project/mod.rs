//! Project files: the worlds that a rules file runs on, in TOML.

mod drawing;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

use crate::error::{Fault, Result};
use crate::rule::Rule;
use crate::rule::language::RulesFile;

/// Only a rules file has the letter states that a project is written in.
fn language_of(rule: &Rule) -> Result<&RulesFile> {
    match rule {
        Rule::RulesFile(rules_file) => Ok(rules_file),
        Rule::Pulse(_) | Rule::Golly(_) => Err(Fault::input(format!(
            "a project (.toml) holds the letter states of a .rules file, and the rule {} is not one: \
             use a pattern (.rle) or a snapshot (.pfs) for it",
            rule.name()
        ))),
    }
}
