//! A list of rules for a survey, and the text file that holds one.

use std::path::Path;

use super::input::{self, Contents};
use crate::error::{Error, Result};
use crate::platform::output::Inputs;
use crate::platform::paths;

/// Rules, each spelled as the `rule` setting takes it, or else a rule's whole text.
#[derive(Clone, Debug)]
pub(crate) struct RuleList {
    rules: Vec<String>,
    /// The file that they came from, and the line of each.
    origin: Option<(String, Vec<usize>)>,
    pub inputs: Inputs,
}

impl RuleList {
    pub fn new(rules: Vec<String>) -> Self {
        Self { rules, origin: None, inputs: Inputs::default() }
    }

    /// Reads one rule from each line. Blank lines and lines that start with `#` are passed over.
    pub fn read(path: &Path) -> Result<Self> {
        let file = paths::label(path);
        let (contents, inputs) = Inputs::read_by(|| input::read(path));
        let Contents::Text(text) = contents? else {
            return Err(Error::in_file(&file, "a list of rules is a text file, with one rule on each line"));
        };
        let lines = (1..).zip(text.lines().map(str::trim));
        let rules = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let (numbers, rules) = rules.map(|(number, rule)| (number, rule.to_owned())).unzip();
        Ok(Self { rules, origin: Some((file, numbers)), inputs })
    }

    pub fn rules(&self) -> &[String] {
        &self.rules
    }

    /// Adds to an error in one of the rules the line that lists it.
    pub fn blame(&self, index: usize, error: Error) -> Error {
        match &self.origin {
            // A report already quotes the lines of the rule's own file.
            Some((file, lines)) if !error.is_report() => Error::at_line(file, lines[index], error),
            _ => error,
        }
    }
}
