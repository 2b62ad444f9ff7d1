//! Golly's rules: rulestrings, and `.rule` files that hold a table or a tree.

mod alternating;
mod bare;
mod compile;
mod counts;
mod definition;
mod equivalent;
mod families;
#[cfg(test)]
mod family_tests;
mod file;
mod hensel;
mod history;
mod icons;
mod map;
mod names;
mod rulestring;
mod section;
mod table_section;
mod tabulate;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;
mod tree_writer;
mod wolfram;

use std::sync::OnceLock;

use alternating::Alternating;
pub(crate) use alternating::Marks;
pub(crate) use bare::missing_heading;
use definition::Definition;
pub(crate) use equivalent::Equivalent;
pub(crate) use families::{resembles_rulestring, unsupported_family};
use file::Legend;
pub(crate) use file::{SELF_BEYOND_EDGES, defines_rule, renamed, unique_name};
pub(crate) use icons::{IconSet, Icons};
pub(crate) use names::common_name;
use rulestring::Rulestring;
pub(crate) use wolfram::{NOT_DRAWN, Wolfram, WolframForm};

use super::Family;
use super::edges::Complement;
use super::table::{Neighbourhood, Table};
use crate::error::{Error, Result, quoted};
use crate::field::start::Seeds;

/// A rule in which a cell's next state depends only on its own state and on those of its eight neighbours.
#[derive(Debug)]
pub(crate) struct GollyRule {
    name: String,
    /// The `.rule` file, if there is one.
    text: Option<String>,
    definition: Definition,
    legend: Legend,
    sees_itself_beyond_edges: bool,
    table: OnceLock<Table>,
}

impl GollyRule {
    /// Reads a rule such as `B3/S23`, `345/2/4`, `B2-a/S12History`, `MAPAAD//w` or `W110`, with no topology after it.
    pub fn from_rulestring(text: &str) -> Result<Self> {
        let (definition, name) = Definition::of_rulestring(text)
            .map_err(|cause| Error::input(format!("{} is no rulestring: {cause}", quoted(text))))?;
        Ok(Self::with_no_file(name, definition))
    }

    fn with_no_file(name: String, definition: Definition) -> Self {
        let legend = Legend::of_family(&definition);
        Self { name, text: None, definition, legend, sees_itself_beyond_edges: false, table: OnceLock::new() }
    }

    /// Reads a `.rule` file, or the part of a pattern from `@RULE` on. If `name` is given, it replaces the
    /// name after `@RULE`. Errors call the text `file`, and number its lines from `first_line`.
    pub fn parse(name: Option<&str>, file: &str, first_line: usize, text: &str) -> Result<Self> {
        let (written_name, definition, legend) = file::parse(file, first_line, text)?;
        Ok(Self {
            name: name.unwrap_or(written_name).to_owned(),
            text: Some(text.to_owned()),
            definition,
            legend,
            sees_itself_beyond_edges: file::sees_itself_beyond_edges(text),
            table: OnceLock::new(),
        })
    }

    /// Reads a `.table` or a `.tree` file, which lacks this `heading`, with the text of its `.colors` file.
    pub fn parse_bare(
        name: &str,
        file: &str,
        heading: &str,
        text: &str,
        colours: Option<&str>,
    ) -> Result<Self> {
        let colours = colours.map(bare::colours_section).unwrap_or_default();
        // The heading is line 0, so that the file's own lines keep their numbers.
        Self::parse(Some(name), file, 0, &format!("{heading}\n{text}{colours}"))
    }

    /// The name that Golly knows the rule by. For a rulestring, that is its canonical spelling.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The `.rule` file's text. A rulestring has none, since its name defines it.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn state_count(&self) -> usize {
        self.definition.state_count()
    }

    /// The rule, if it is one of Wolfram's.
    pub fn wolfram(&self) -> Option<Wolfram> {
        if let Definition::Wolfram(wolfram) = self.definition { Some(wolfram) } else { None }
    }

    /// Whether a cell finds its own state beyond a dead edge. A cyclic rule then counts nothing there.
    pub fn sees_itself_beyond_edges(&self) -> bool {
        self.sees_itself_beyond_edges
    }

    pub(super) fn complement(&self) -> Option<Complement> {
        let base = self.definition.two_state_base()?;
        Complement::of(base.next(&[0; 9]) == 1, base.next(&[1; 9]) == 1)
    }

    /// The rule that takes the same step on cells that are complemented before it, after it, or both. `None` if the
    /// cells have no complement.
    pub fn between(&self, complemented: [bool; 2]) -> Option<Self> {
        Some(Self::with_no_file(self.name.clone(), self.definition.between(complemented)?))
    }

    /// For a B0 rule, the rule that steps Golly's cells. If space blinks, its live cells have [`Marks`] at odd steps.
    pub fn for_golly_cells(&self) -> Option<Self> {
        let complement = self.complement()?;
        let after = |step| self.definition.between(complement.around(step));
        let definition = match complement {
            Complement::Always => after(0)?,
            Complement::AtOddSteps => Definition::Alternating(Box::new(Alternating([after(0)?, after(1)?]))),
        };
        Some(Self::with_no_file(self.name.clone(), definition))
    }

    /// A cell's next state, found from the rule as it is written. The compiled table is tested against this.
    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        self.definition.next(cells)
    }

    /// For a Life-like or Generations rulestring that only counts the eight neighbours: the counts that give birth,
    /// and those that let a cell survive. Bit `n` stands for a count of `n`.
    pub fn totalistic_counts(&self) -> Option<[u16; 2]> {
        let Definition::Rulestring(rulestring) = &self.definition else { return None };
        rulestring.totalistic_counts()
    }

    /// Says in words which transition or clause gives a cell its next state.
    pub fn explain(&self, cells: &Neighbourhood) -> String {
        self.definition.explain(cells)
    }

    /// What to give Golly instead of this rule, if it needs anything else.
    pub fn equivalent(&self) -> Option<Equivalent> {
        match &self.definition {
            // Only later versions of Golly read the suffix, but all have this one rule.
            Definition::History(history) if history.base.to_string() == "B3/S23" => {
                Some(Equivalent::Shipped("LifeHistory"))
            }
            Definition::Wolfram(rule) if rule.needs_next_row() => {
                Self::from(Wolfram { form: WolframForm::MarkedPicture, ..*rule }).equivalent()
            }
            Definition::Wolfram(rule) if rule.form != WolframForm::Picture => {
                Equivalent::of(&rule.diagram(), rule.states())
            }
            _ => None,
        }
    }

    /// The lookup table, compiled on first use.
    pub fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::Diagram(self.definition.diagram()))
    }
}

impl From<Wolfram> for GollyRule {
    fn from(wolfram: Wolfram) -> Self {
        Self::with_no_file(format!("W{}", wolfram.number), Definition::Wolfram(wolfram))
    }
}

/// Today's spelling of a rulestring that release 0.2.0 saved. That read a hexagonal MAP with History from the bottom
/// row up, as if it had no History.
pub(crate) fn respelled_since_0_2(rulestring: &str) -> String {
    let base =
        rulestring.strip_suffix(history::SUFFIX).filter(|_| Rulestring::parse(rulestring, false).is_err());
    match base.map(|base| Rulestring::parse(base, false)) {
        Some(Ok(base)) => format!("{}{}", base.for_history(), history::SUFFIX),
        _ => rulestring.into(),
    }
}

/// The simplest rulestring for a rule of Life's kind, or of the Generations kind if it has more than two states.
/// `will_live` is asked about neighbourhoods of 0 and 1.
pub(crate) fn rulestring_for(states: usize, will_live: impl Fn(&Neighbourhood) -> bool) -> String {
    Rulestring::simplest(states, will_live).to_string()
}

impl Family for GollyRule {
    fn family_name(&self) -> &'static str {
        "golly"
    }

    fn name(&self) -> &str {
        GollyRule::name(self)
    }

    fn source(&self) -> &str {
        self.text().unwrap_or(&self.name)
    }

    fn state_count(&self) -> usize {
        self.definition.state_count()
    }

    fn state_name(&self, state: u8) -> String {
        self.legend.names.get(&state).map_or_else(|| state.to_string(), |name| format!("{state} ({name})"))
    }

    fn state_word(&self, state: u8) -> Option<&str> {
        self.legend.names.get(&state).map(String::as_str)
    }

    /// A state's name has its word in it already.
    fn state_label(&self, state: u8) -> String {
        self.state_name(state)
    }

    fn colour(&self, state: u8) -> Option<[u8; 3]> {
        self.legend.colours.get(&state).copied()
    }

    fn icons(&self) -> Option<&Icons> {
        Some(&self.legend.icons).filter(|icons| !icons.is_empty())
    }

    fn warnings(&self) -> Vec<String> {
        self.legend.icons.warnings.clone()
    }

    fn has_dying_states(&self) -> bool {
        matches!(self.definition, Definition::Rulestring(_))
    }

    fn is_hexagonal(&self) -> bool {
        self.legend.icons.asks_for_hexagons || self.definition.is_hexagonal()
    }

    fn seeds(&self, _colours: u8) -> Result<Seeds> {
        let soup = match self.definition {
            // Their other states only annotate the live cells.
            Definition::History(_) | Definition::Wolfram(_) => vec![1],
            _ => self.numbered_states().split_off(1),
        };
        Ok(Seeds { background: 0, solid: vec![1], soup, names: self.state_names() })
    }

    fn table(&self) -> Option<&Table> {
        Some(GollyRule::table(self))
    }
}
