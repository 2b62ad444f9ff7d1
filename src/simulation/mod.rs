//! An engine with its history and edits: what every front end drives.

pub(crate) mod check;
mod edit;
mod history;
mod run;

pub(crate) use run::Run;
#[cfg(test)]
mod engine_tests;
#[cfg(test)]
mod rules_tests;
