//! The dialogs.

use std::path::PathBuf;

use super::command::Departure;
use super::forms::{FileForm, NewField, Purpose, ShapeForm};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Dialog {
    Help,
    Scenes,
    NewField(NewField),
    Reshape(ShapeForm),
    /// Go to the step typed so far.
    GoTo(String),
    File(FileForm),
    /// Whether to write over this file.
    Replace(Purpose, PathBuf),
    /// What to do about unsaved edits, before leaving the field.
    Unsaved(Departure),
    /// The same, about keyframes.
    UnsavedFilm(Departure),
}
