//! Reading and writing files.

pub(crate) mod array;
pub(crate) mod clipboard;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub(crate) mod grid;
mod input;
mod kind;
pub(crate) mod load;
pub(crate) mod lookup;
pub(crate) mod output;
pub(crate) mod palette;
pub(crate) mod paths;
mod pattern;
pub(crate) mod png;
pub(crate) mod project;
pub(crate) mod rule_list;
pub(crate) mod save;
pub(crate) mod saved_rule;
mod snapshot;
mod text;
pub(crate) mod toml_file;

/// The last step that a run may reach, which is the largest number that a project file can hold.
pub(crate) const MAX_STEP: u64 = i64::MAX as u64;
