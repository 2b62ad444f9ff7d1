//! Project files: the worlds that a rules file runs on, in TOML.

mod drawing;
mod entries;
mod read;
mod reader;
#[cfg(test)]
mod tests;
mod write;

pub(super) use entries::plain_toml;
pub(crate) use read::read;
pub(crate) use write::write;
