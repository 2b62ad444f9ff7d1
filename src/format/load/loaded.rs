//! What loading gives.

use std::path::PathBuf;

use crate::error::Message;
use crate::setup::Setup;

pub(crate) struct Loaded {
    pub setup: Setup,
    /// What to call it in a title.
    pub name: String,
    /// The file that the rule came from.
    pub rule_file: Option<PathBuf>,
    /// What the user should be told, such as a size that was chosen, or a warning.
    pub notes: Vec<Message>,
}

impl Loaded {
    /// It is named after its rule, and has no notes.
    pub(super) fn new(setup: Setup, rule_file: Option<PathBuf>) -> Self {
        Self { name: setup.rule.name().to_owned(), setup, rule_file, notes: Vec::new() }
    }
}
