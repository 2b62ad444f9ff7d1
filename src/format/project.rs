//! STUB (language helper): project files.
use crate::error::Result;
use crate::rule::{Moment, Rule, Setup};

/// `find_rule` gets the file's `rule` value, and may answer with an overriding rule. `file` is what errors call it.
pub(crate) fn read(file: &str, text: &str, find_rule: impl FnOnce(&str) -> Result<Rule>) -> Result<Setup> {
    todo!()
}

/// `rule` is the value to write for the `rule` key.
pub(crate) fn write(out: &mut dyn std::io::Write, rule: &str, moment: Moment) -> Result<()> {
    todo!()
}
