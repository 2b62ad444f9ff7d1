//! Golly's rules: rulestrings, and `.rule` files that hold a table or a tree.

mod compile;
mod file;
mod hensel;
mod lines;
mod rulestring;
mod table;
mod tree;

use std::sync::OnceLock;

use file::Legend;
pub(crate) use file::{defines_rule, renamed};
use lines::Lines;
use rulestring::Rulestring;
pub(crate) use rulestring::unsupported_family;
use tree::Tree;

use super::table::{Neighbourhood, Table};
use crate::error::{Fault, Result, quoted};

/// A rule on a cell's state and its ring's, with no links.
#[derive(Debug)]
pub(crate) struct GollyRule {
    name: String,
    /// The `.rule` file, if there is one.
    text: Option<String>,
    definition: Definition,
    legend: Legend,
    table: OnceLock<Table>,
}

#[derive(Debug)]
enum Definition {
    Rulestring(Box<Rulestring>),
    Lines(Lines),
    Tree(Tree),
}

impl GollyRule {
    /// Reads a rule such as `B3/S23`, `345/2/4` or `B2-a/S12`, with no topology after it.
    pub fn from_rulestring(text: &str) -> Result<Self> {
        let rulestring = Rulestring::parse(text)
            .map_err(|cause| Fault::input(format!("{} is no rulestring: {cause}", quoted(text))))?;
        Ok(Self {
            name: rulestring.to_string(),
            text: None,
            definition: Definition::Rulestring(Box::new(rulestring)),
            legend: Legend::default(),
            table: OnceLock::new(),
        })
    }

    /// Reads a `.rule` file, or the part of a pattern from `@RULE` on. `name` takes the place of the one after
    /// `@RULE`. Errors call the text `file`, and its first line `first_line`.
    pub fn parse(name: Option<&str>, file: &str, first_line: usize, text: &str) -> Result<Self> {
        let (written_name, definition, legend) = file::parse(file, first_line, text)?;
        Ok(Self {
            name: name.unwrap_or(written_name).to_owned(),
            text: Some(text.to_owned()),
            definition,
            legend,
            table: OnceLock::new(),
        })
    }

    /// The name that Golly knows the rule by. For a rulestring, that is its canonical spelling.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The `.rule` file's text. A rulestring has none: its name says all.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn state_count(&self) -> usize {
        self.definition.state_count()
    }

    pub fn state_name(&self, state: u8) -> String {
        self.legend.names.get(&state).map_or_else(|| state.to_string(), |name| format!("{state} ({name})"))
    }

    /// The file's `@COLORS` for a state.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        self.legend.colours.get(&state).copied()
    }

    /// The rule as written, with no compiled table: the reference.
    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        match &self.definition {
            Definition::Rulestring(rulestring) => rulestring.next(cells),
            Definition::Lines(lines) => lines.next(cells),
            Definition::Tree(tree) => tree.next(cells),
        }
    }

    /// Which line or clause gives `next`, in words.
    pub fn explain(&self, cells: &Neighbourhood) -> String {
        match &self.definition {
            Definition::Rulestring(rulestring) => rulestring.explain(cells),
            Definition::Lines(lines) => lines.explain(cells),
            Definition::Tree(tree) => tree.explain(cells),
        }
    }

    pub fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            Table::Diagram(match &self.definition {
                Definition::Rulestring(rulestring) => rulestring.diagram(),
                Definition::Lines(lines) => compile::diagram(lines, compile::BUDGET),
                Definition::Tree(tree) => tree.diagram(),
            })
        })
    }
}

impl Definition {
    fn state_count(&self) -> usize {
        match self {
            Self::Rulestring(rulestring) => rulestring.states,
            Self::Lines(lines) => lines.states,
            Self::Tree(tree) => tree.states,
        }
    }
}

fn state_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (2..=256).contains(count));
    count.ok_or_else(|| format!("the number of states is from 2 to 256, not {}", quoted(text)))
}

#[cfg(test)]
mod tests;
