//! A script's file as TOML gives it, before any of it is checked.

use std::ops::Range;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::framing::Framing;

type Entry<T> = Option<Spanned<T>>;

/// What may be a number or a string is held as a [`Value`], and then read as the flag of that name would be.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScriptEntry {
    pub input: Option<String>,
    pub rule: Option<String>,
    pub size: Entry<Value>,
    pub edges: Entry<String>,
    pub start: Entry<Value>,
    pub seed: Entry<Value>,
    #[serde(alias = "colors")]
    pub colours: Option<u8>,
    pub spin: Option<f64>,
    pub weights: Entry<Vec<u8>>,
    pub nova: Option<u64>,
    pub resolution: Entry<Value>,
    pub fps: Entry<Value>,
    #[serde(default)]
    pub keyframe: Vec<Spanned<KeyframeEntry>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[keyframe]] with a `time`")]
pub(super) struct KeyframeEntry {
    pub time: Entry<f64>,
    pub step: Entry<Value>,
    pub world: Entry<Value>,
    pub view: Entry<Value>,
    pub area: Entry<Value>,
    pub rotation: Entry<f64>,
    pub tilt: Entry<f64>,
    pub caption: Entry<String>,
    pub ease: Entry<String>,
    pub look: Entry<String>,
    pub span: Entry<u32>,
    pub palette: Entry<String>,
    pub glow: Entry<f32>,
    pub exposure: Entry<f32>,
    pub torus: Entry<bool>,
    pub tile: Option<bool>,
    pub counter: Option<bool>,
    pub grid: Option<bool>,
    pub letters: Option<bool>,
    pub icons: Option<bool>,
    pub links: Option<bool>,
    pub squares: Option<bool>,
    pub blink: Option<bool>,
}

impl KeyframeEntry {
    /// Whether `view` is a rectangle, as it could be in release 0.2.0.
    pub fn has_old_view(&self) -> bool {
        self.view
            .as_ref()
            .is_some_and(|view| matches!(as_typed(view.as_ref()).parse(), Ok(Framing::Cells(_))))
    }

    /// Where it has a key that [`Keyframe::mistakes`](super::Keyframe) may blame, if it has.
    pub fn span_of(&self, key: &str) -> Option<Range<usize>> {
        match key {
            "step" => self.step.as_ref().map(Spanned::span),
            "world" => self.world.as_ref().map(Spanned::span),
            "area" => self.area.as_ref().or(self.view.as_ref()).map(Spanned::span),
            "torus" => self.torus.as_ref().map(Spanned::span),
            "look" => self.look.as_ref().map(Spanned::span),
            "caption" => self.caption.as_ref().map(Spanned::span),
            _ => None,
        }
    }
}

/// A value as it would be typed after a flag. A list has commas between its members.
pub(super) fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Float(number) => number.to_string(),
        Value::Array(members) => members.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
