//! STUB (language helper): the rules language.
use super::table::Table;
use crate::error::Result;
use crate::field::StateSet;

/// `a`-`z` are 0-25, `A`-`Z` 26-51, `a'`-`z'` 52-77, `A'`-`Z'` 78-103.
pub(crate) const STATES: usize = 104;

pub(crate) fn state_name(state: u8) -> String {
    todo!()
}

#[derive(Debug)]
pub(crate) struct Language;

impl Language {
    /// `name` is the file's stem; `file` is what errors call it. The error holds all the file's errors, rendered.
    pub fn parse(name: &str, file: &str, text: &str) -> Result<Self> {
        todo!()
    }
    pub fn name(&self) -> &str {
        todo!()
    }
    pub fn text(&self) -> &str {
        todo!()
    }
    /// Rendered warnings.
    pub fn warnings(&self) -> Vec<String> {
        todo!()
    }
    pub fn background(&self) -> u8 {
        todo!()
    }
    pub fn link_states(&self) -> StateSet {
        todo!()
    }
    pub fn wormhole_states(&self) -> Option<[u8; 2]> {
        todo!()
    }
    /// The background, then `!states`: what 0, 1, 2... mean in RLE.
    pub fn numbered_states(&self) -> &[u8] {
        todo!()
    }
    /// States that a step can put in a field that does not hold them yet (written results, wormhole states).
    pub fn written_states(&self) -> StateSet {
        todo!()
    }
    /// The file's `!colour` for a state.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        todo!()
    }
    pub fn table(&self) -> &Table {
        todo!()
    }
}

/// A rules file that is built in, with its scene.
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub about: &'static str,
    pub rules: &'static str,
    /// A project file whose `rule` is `NAME.rules`.
    pub scene: &'static str,
}

pub(crate) const BUILT_IN: &[BuiltIn] = &[];
