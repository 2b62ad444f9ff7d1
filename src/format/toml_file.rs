//! Small TOML files, whose mistakes are all reported at once, each at its line.

use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::input::{self, Contents};
use super::project::plain_toml;
use crate::error::{Error, Result};
use crate::platform::paths;
use crate::rule::language::report::{Problem, Problems};

/// The TOML parser can take a thousand times a text's length in memory.
const MAX_BYTES: usize = 1 << 20;

/// A file's text, and what has been found wrong with it so far.
#[derive(Clone, Debug)]
pub(crate) struct TomlFile {
    /// What messages call it.
    name: String,
    text: String,
    problems: Problems,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let name = paths::label(path);
        match input::read(path)? {
            Contents::Text(text) if text.len() <= MAX_BYTES => Ok(Self::new(name, &text)),
            Contents::Text(_) => {
                Err(Error::in_file(&name, format!("it is past the limit of {} MiB", MAX_BYTES >> 20)))
            }
            _ => Err(Error::in_file(&name, "it is not a text file")),
        }
    }

    pub fn new(name: String, text: &str) -> Self {
        Self { name, text: plain_toml(text), problems: Problems::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// `hint` says what such a file looks like.
    pub fn parse<T: DeserializeOwned>(&self, hint: &str) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            Problems::only(
                Problem::new(error.span().unwrap_or_default(), error.message(), hint),
                &self.name,
                &self.text,
            )
        })
    }

    /// Notes a mistake. It gives `None`, to stand for the value that could not be read.
    pub fn fail<T>(&mut self, span: Range<usize>, message: impl Into<String>, hint: &str) -> Option<T> {
        self.problems.add(Problem::new(span, message, hint));
        None
    }

    /// Fails if any mistake has been noted.
    pub fn check(&self) -> Result<()> {
        self.problems.clone().into_result(&self.name, &self.text)
    }
}
