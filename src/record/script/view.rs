//! A keyframe's camera and look as one line of JSON, which goes with a field in a link or a page. These names may never change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::framing::Framing;
use super::keyframe::{InitialState, Keyframe};
use crate::colour::{Look, Palette, PaletteFile, Rgb, Scheme};
use crate::error::{Error, Result};
use crate::settings::typed::{self, within};

#[derive(Serialize, Deserialize)]
struct View {
    world: Option<u32>,
    view: Framing,
    rotation: f64,
    tilt: f64,
    /// Those of the look's keys that differ from the default, but for the palette.
    look: Map<String, Value>,
    scheme: Scheme,
    /// What a palette's file sets. The file itself stays on its owner's computer.
    #[serde(skip_serializing_if = "Option::is_none")]
    colours: Option<Colours>,
}

#[derive(Serialize, Deserialize)]
struct Colours {
    background: Option<Rgb>,
    live: Vec<Rgb>,
    age: Vec<Rgb>,
    trails: Vec<Rgb>,
}

impl Keyframe {
    /// Its camera and its look, as one line of text.
    pub fn to_view(&self) -> String {
        let Self { world, view, rotation, tilt, ref look, .. } = *self;
        let colours =
            look.palette.file.as_deref().map(|PaletteFile { background, live, age, trails, .. }| Colours {
                background: *background,
                live: live.clone(),
                age: age.clone(),
                trails: trails.clone(),
            });
        let (scheme, look) =
            (look.palette.scheme, typed::changes(&Look { palette: Palette::default(), ..look.clone() }));
        serde_json::to_string(&View { world, view, rotation, tilt, look, scheme, colours })
            .expect("JSON has a form for each of these values")
    }

    /// Reads what [`Self::to_view`] wrote. The text may come from a stranger, so it opens no file, and never makes the picture strobe.
    ///
    /// # Errors
    /// If it is no view, or none of this field.
    pub fn from_view(text: &str, initial: &InitialState) -> Result<Self> {
        let read = || {
            let unreadable = |cause: serde_json::Error| Error::input(cause.to_string());
            let View { world, view, rotation, tilt, mut look, scheme, colours } =
                serde_json::from_str(text).map_err(unreadable)?;
            look.retain(|key, _| !["palette", "blink"].contains(&key.as_str()));
            let file = colours.map(|Colours { background, live, age, trails }| {
                Arc::new(PaletteFile { background, live, age, trails, ..PaletteFile::default() })
            });
            let look =
                Look { palette: Palette { scheme, file }, ..Look::deserialize(look).map_err(unreadable)? };
            look.check()?;
            within("rotation", Some(rotation), super::keys::DEGREES)?;
            within("tilt", Some(tilt), super::keys::DEGREES)?;
            let keyframe = Self { world, view, rotation, tilt, ..Self::new(initial.present, look) };
            // A look that the field is too large for is drawn as the plain one.
            let mistake = keyframe.mistakes(initial, true).into_iter().find(|(key, _)| *key != "look");
            mistake.map_or(Ok(keyframe), |(_, error)| Err(error))
        };
        read()
            .map_err(|cause| Error::input(format!("the view that came with the field is left out: {cause}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colour::TimeLook;
    use crate::simulation::Simulation;

    fn initial() -> InitialState {
        (&Simulation::builder().input("life").load().unwrap()).into()
    }

    #[test]
    fn a_view_comes_back_with_its_own_colours_and_without_its_strobe() {
        let file = Some(Arc::new(PaletteFile { live: vec![[1, 2, 3]], ..PaletteFile::default() }));
        let look = Look {
            time: TimeLook::Trails,
            glow: 0.3,
            palette: Palette { scheme: Scheme::Paper, file },
            ..Look::labelled()
        };
        let calm = Keyframe {
            view: "-3,4.5,60,40".parse().unwrap(),
            rotation: 15.0,
            ..Keyframe::new(0, look.clone())
        };
        let strobing = Keyframe { look: Look { blink: true, ..look }, ..calm.clone() };
        assert_eq!(Keyframe::from_view(&strobing.to_view(), &initial()), Ok(calm));
    }

    #[test]
    fn a_strangers_view_names_no_file_and_no_wild_number() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("colours.hex");
        std::fs::write(&file, "000000\nff0000").unwrap();
        let with = |key: &str, value: Value| {
            let mut view: Value = Keyframe::new(0, Look::default()).to_view().parse().unwrap();
            view[key] = value;
            Keyframe::from_view(&view.to_string(), &initial())
        };
        assert_eq!(with("look", serde_json::json!({ "palette": file })).unwrap().look, Look::default());
        for (key, value) in [
            ("scheme", serde_json::json!(file)),
            ("world", 7.into()),
            ("rotation", 1e300.into()),
            ("view", "1e18,0,5,5".into()),
            ("look", serde_json::json!({ "span": 4_000_000_000u32 })),
        ] {
            assert!(with(key, value).is_err(), "{key}");
        }
    }
}
