//! Text for the user that can mention settings without knowing how the user gives them.
//!
//! The same setting is `--max-worlds 4` on the command line and `max_worlds(4)` in the library. Lower layers name
//! the [`Setting`], and each front end spells it in its own way.

use std::fmt;

/// A setting of a simulation, and perhaps a value for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// Its name in [`Settings`](crate::Settings) or in the options of a film.
    pub name: &'static str,
    /// The value, as it would be typed.
    pub value: Option<String>,
}

impl Setting {
    pub(crate) const fn named(name: &'static str) -> Self {
        Self { name, value: None }
    }

    pub(crate) fn with_value(name: &'static str, value: impl fmt::Display) -> Self {
        Self { name, value: Some(value.to_string()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Setting(Setting),
}

/// The cause of an error, or a note. Its `Display` spells settings as the library does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

/// Joins text, settings and other messages: `message!["give ", Setting::named("size"), " too"]`.
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::error::Message::default()$(.then($part))+
    };
}
pub(crate) use message;

impl Message {
    /// This text, and more after it.
    #[must_use]
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    pub(super) fn first_setting(&self) -> Option<&'static str> {
        self.0
            .iter()
            .find_map(|part| if let Part::Setting(setting) = part { Some(setting.name) } else { None })
    }

    /// The whole text, with each setting as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Setting) -> String) -> String {
        let words = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting) => spell(setting),
        };
        self.0.iter().map(words).collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spelled(|Setting { name, value }| match value {
            Some(value) => format!("`{name}({value})`"),
            None => format!("`{name}`"),
        }))
    }
}

/// The start of some of the user's text, made safe to show in a message.
pub(crate) fn quoted(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(80).collect();
    format!("`{start}{}`", if characters.next().is_some() { "..." } else { "" })
}
