//! The rules files under `rules/`, embedded with their scenes.

/// A rules file that is built in, with its scene.
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub about: &'static str,
    pub rules: &'static str,
    /// A project file whose `rule` is `NAME.rules`.
    pub scene: &'static str,
}

pub(crate) const BUILT_IN: &[BuiltIn] = &[];
