//! Reading and writing files.

#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod input;
mod kind;
pub(crate) mod load;
pub(crate) mod lookup;
pub(crate) mod output;
mod pattern;
pub(crate) mod png;
pub(crate) mod project;
pub(crate) mod rle;
pub(crate) mod save;
mod scenes;
mod snapshot;
mod text;

/// The last step that a run may reach, which is the largest number that a project file can hold.
pub(crate) const MAX_STEP: u64 = i64::MAX as u64;
