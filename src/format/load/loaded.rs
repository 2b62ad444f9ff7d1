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
    /// Those of the notes that tell of something in the input that the run lacks.
    pub left_out: Vec<Message>,
    /// What the input holds that no save of this run would, if there is such a thing.
    pub only_in_input: Option<&'static str>,
    pub close_up: Option<CloseUp>,
}

/// Where a camera starts out on a scene that is all but empty at first. It draws back as the cells spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CloseUp {
    /// The cell in the middle of the picture at step 0, and the rows that are shown around it.
    pub centre: [u32; 2],
    pub rows: u32,
    /// The step by which the whole world is shown.
    pub until: u64,
}

impl Loaded {
    /// It is named after its rule, and has no notes.
    pub(super) fn new(setup: Setup, rule_file: Option<PathBuf>) -> Self {
        Self {
            name: setup.rule.name().to_owned(),
            setup,
            rule_file,
            notes: Vec::new(),
            left_out: Vec::new(),
            only_in_input: None,
            close_up: None,
        }
    }
}
