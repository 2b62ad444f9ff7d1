//! Writes a script as a file that `read` gives back.

use std::path::Path;

use toml::Value;

use super::Script;
use super::framing::Framing;
use super::keyframe::{Ease, Keyframe};
use crate::colour::{Look, Palette};
use crate::format::load::Request;
use crate::format::{lookup, paths};

impl Script {
    /// `field` is what the film is of, and `folder` is where the file will lie.
    pub fn to_toml(&self, field: &Request, folder: &Path) -> String {
        let mut lines = field_keys(field, folder);
        lines.extend([("resolution", string(self.resolution)), ("fps", self.rate.to_toml())]);
        let mut text = table(lines);
        let defaults = Keyframe::new(0, Look::for_films());
        for (before, keyframe) in [&defaults].into_iter().chain(&self.keyframes).zip(&self.keyframes) {
            let (earlier, is_first) = (keys(before, folder), std::ptr::eq(before, &defaults));
            let own = keys(keyframe, folder);
            let is_new = |key: &str| own.iter().any(|line| line.0 == key && !earlier.contains(line));
            // A `look` resets the span, and a script that never says `tile` decides that by its views.
            let sets_look = is_new("look") || (before.look.span.is_some() && keyframe.look.span.is_none());
            let is_needed = |(key, _): &&(&str, String)| match *key {
                "time" | "step" | "view" | "area" | "caption" | "ease" => true,
                "look" => sets_look,
                "span" => sets_look || is_new(key),
                "tile" => is_first || is_new(key),
                _ => is_new(key),
            };
            text += &format!("\n[[keyframe]]\n{}", table(own.iter().filter(is_needed).cloned()));
        }
        text
    }
}

fn field_keys(field: &Request, folder: &Path) -> Vec<(&'static str, String)> {
    let name = |name: &Path| if name.is_file() { path(name, folder) } else { string(name.display()) };
    let rule = |rule: &String| if lookup::names_a_file(rule) { name(Path::new(rule)) } else { string(rule) };
    let number =
        |number: u64| if i64::try_from(number).is_ok() { number.to_string() } else { string(number) };
    let keys = [
        ("input", field.input.as_deref().map(name)),
        ("rule", field.rule.as_ref().map(rule)),
        ("size", field.size.map(string)),
        ("edges", field.edges.map(|edges| string(edges.name()))),
        ("start", field.start.clone().map(string)),
        ("seed", field.seed.map(number)),
        ("colours", field.colours.map(|colours| colours.to_string())),
        ("spin", field.spin.map(|spin| spin.to_string())),
        ("weights", field.weights.map(|weights| format!("{weights:?}"))),
        ("nova", field.nova.map(number)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// Each key that a keyframe could be written with, and its value.
fn keys(keyframe: &Keyframe, folder: &Path) -> Vec<(&'static str, String)> {
    let Keyframe { time, step, world, view, rotation, tilt, look, caption, ease } = keyframe;
    let Palette { scheme, file } = &look.palette;
    let mut keys = vec![
        ("time", time.to_string()),
        ("step", step.to_string()),
        if let Framing::Cells(_) = view { ("area", format!("[{view}]")) } else { ("view", string(view)) },
        ("world", world.map_or(string("all"), |world| world.to_string())),
        ("rotation", rotation.to_string()),
        ("tilt", tilt.to_string()),
        ("look", string(look.time.name())),
    ];
    keys.extend(look.span.map(|span| ("span", span.to_string())));
    keys.push(("palette", file.as_ref().map_or(string(scheme.name()), |file| path(&file.path, folder))));
    keys.extend(
        [("glow", look.glow), ("exposure", look.exposure)].map(|(key, value)| (key, value.to_string())),
    );
    let switches = [
        ("torus", look.torus),
        ("tile", look.tile),
        ("counter", look.counter),
        ("grid", look.grid),
        ("letters", look.letters),
        ("icons", look.icons),
        ("links", look.links),
        ("squares", look.squares),
        ("blink", look.blink),
    ];
    keys.extend(switches.map(|(key, is_on)| (key, is_on.to_string())));
    keys.extend((*ease != Ease::Smooth).then(|| ("ease", string(ease.name()))));
    keys.extend((!caption.is_empty()).then(|| ("caption", string(caption))));
    keys
}

fn table(lines: impl IntoIterator<Item = (&'static str, String)>) -> String {
    lines.into_iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
}

fn string(text: impl ToString) -> String {
    Value::String(text.to_string()).to_string()
}

fn path(file: &Path, folder: &Path) -> String {
    string(paths::relative(file, folder).unwrap_or_else(|| file.display().to_string()))
}
