//! STUB (formats helper): from what the user asked for to a `Setup`.
use std::path::PathBuf;

use crate::error::Result;
use crate::field::Size;
use crate::field::start::Start;
use crate::rule::{Rule, Setup};

/// An input, and the options that override it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// A file, `-` for standard input, or a built-in scene's name.
    pub input: Option<PathBuf>,
    pub rule: Option<String>,
    pub rule_paths: Vec<PathBuf>,
    pub size: Option<Size>,
    pub start: Option<Start>,
    pub seed: Option<u64>,
    pub colours: Option<u8>,
    pub spin: Option<f64>,
    pub weights: Option<[u8; 8]>,
    pub nova: Option<u64>,
}

pub(crate) struct Loaded {
    pub setup: Setup,
    /// What to call it in a title.
    pub name: String,
    /// The file that the rule came from.
    pub rule_file: Option<PathBuf>,
    /// What the user should be told: a size chosen, a warning.
    pub notes: Vec<String>,
}

pub(crate) fn load(request: &Request) -> Result<Loaded> {
    todo!()
}

/// A rule as `--rule` names it, and the file that it came from.
pub(crate) fn find_rule(rule: &str, rule_paths: &[PathBuf]) -> Result<(Rule, Option<PathBuf>)> {
    todo!()
}

/// The name of each built-in scene (pulse scenes and the built-in rules'), and a line about it.
pub(crate) fn scenes() -> Vec<(&'static str, &'static str)> {
    todo!()
}
