//! Project files: the worlds that a rules file runs on, in TOML.

mod drawing;
mod entries;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
