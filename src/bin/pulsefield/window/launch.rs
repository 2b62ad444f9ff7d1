//! What the window opens with.

use std::path::PathBuf;

use pulsefield::film::{Keyframe, Script};
use pulsefield::{Error, Loaded, Look, Result, Settings, Topology};

use super::worker::FirstField;

pub(crate) struct Launch {
    pub field: FirstField,
    /// What the field was loaded with, so that it can be loaded again.
    pub settings: Settings,
    /// The one world to show, or all.
    pub world: Option<u32>,
    pub look: Look,
    /// A camera and a look in place of those two, as [`Keyframe::to_view`] writes them.
    pub view: Option<String>,
    /// The film to work on, and the file that it was read from.
    pub script: Option<(PathBuf, Script)>,
    pub paused: bool,
}

impl Launch {
    /// Runs a field, with all its worlds on show. A `look` that is not the default replaces any that came with the field.
    pub fn new(mut loaded: Loaded, settings: Settings, look: Look) -> Result<Self> {
        if look.torus && loaded.shape().topology != Topology::TORUS {
            return Err(Error::input("--torus needs a field whose sides are joined as a plain torus"));
        }
        let (is_given, look) = (look != Look::default(), Look { grid: true, letters: true, ..look });
        let view = loaded.view.take().map(|view| match Keyframe::from_view(&view, &(&loaded).into()) {
            Ok(keyframe) if is_given => Keyframe { look: look.clone(), ..keyframe }.to_view(),
            _ => view,
        });
        let field = FirstField::Loaded(Box::new(loaded));
        Ok(Self { field, settings, world: None, look, view, script: None, paused: false })
    }
}
