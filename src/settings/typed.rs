//! Values as people type them. In a script, in JSON or in Python, a value can be written as it would be after its flag.
//! A number may also stand for its digits, and a list for its members with commas between them.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::de::{self, DeserializeOwned, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result, quoted};
use crate::field::Size;
use crate::field::start::Start;

/// Has serde write each of these types with `Display`, and read it with `FromStr`.
macro_rules! stored_as_typed {
    ($($type:ty),+) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }

        impl<'a> serde::Deserialize<'a> for $type {
            fn deserialize<D: serde::Deserializer<'a>>(input: D) -> std::result::Result<Self, D::Error> {
                <$crate::settings::typed::Typed as serde::Deserialize>::deserialize(input)?.read(str::parse)
            }
        }
    )+};
}
pub(crate) use stored_as_typed;

/// Lets users choose each variant of these enums by the name that `strum` gives it, in any case.
macro_rules! choice_of_names {
    ($($type:ty),+) => {$(
        impl $type {
            /// All the choices.
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            /// Its name in lower case, as users type it.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> $crate::error::Result<Self> {
                $crate::settings::typed::choice(text, Self::ALL, Self::name)
            }
        }

        $crate::settings::typed::stored_as_typed!($type);
    )+};
}
pub(crate) use choice_of_names;

stored_as_typed!(Size, Start);

/// Any plain value, as it would be typed.
pub(crate) struct Typed {
    pub text: String,
    /// What it was, if it was of a type that few settings take.
    unusual: Option<Unexpected<'static>>,
}

impl Typed {
    fn usual<E>(text: impl Display) -> Result<Self, E> {
        Ok(Self { text: text.to_string(), unusual: None })
    }

    pub fn read<T, E: de::Error, C: Display>(self, parse: impl FnOnce(&str) -> Result<T, C>) -> Result<T, E> {
        parse(&self.text).map_err(|cause| match self.unusual {
            Some(unusual) => E::invalid_type(unusual, &format!("another value: {cause}").as_str()),
            None => E::custom(cause),
        })
    }
}

impl<'a> Deserialize<'a> for Typed {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(TypedVisitor)
    }
}

struct TypedVisitor;

impl<'a> Visitor<'a> for TypedVisitor {
    type Value = Typed;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a number, or a list of numbers")
    }

    fn visit_str<E>(self, text: &str) -> Result<Typed, E> {
        Typed::usual(text)
    }

    fn visit_u64<E>(self, number: u64) -> Result<Typed, E> {
        Typed::usual(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Typed, E> {
        Typed::usual(number)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Typed, E> {
        Ok(Typed { text: number.to_string(), unusual: Some(Unexpected::Float(number)) })
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Typed, A::Error> {
        let members = std::iter::from_fn(|| list.next_element::<Typed>().transpose());
        Typed::usual(members.map(|member| Ok(member?.text)).collect::<Result<Vec<_>, _>>()?.join(","))
    }
}

/// Reads a whole number, which may be written as text since TOML has none past 2^63.
pub(crate) fn whole<'a, D: Deserializer<'a>>(input: D) -> Result<Option<u64>, D::Error> {
    let parse = |text: &str| text.parse().map_err(|_| "give a whole number, from 0");
    Option::<Typed>::deserialize(input)?.map(|typed| typed.read(parse)).transpose()
}

pub(super) fn eight<'a, D: Deserializer<'a>>(input: D) -> Result<Option<[u8; 8]>, D::Error> {
    Option::<Typed>::deserialize(input)?.map(|typed| typed.read(weights)).transpose()
}

pub(super) fn weights(text: &str) -> Result<[u8; 8], &'static str> {
    let weights: Option<Vec<u8>> = text.split(',').map(|weight| weight.trim().parse::<u8>().ok()).collect();
    weights
        .and_then(|weights| weights.try_into().ok())
        .ok_or("give eight whole numbers from 0 to 64, with commas")
}

/// A number of bytes, with a unit that is a power of 1024.
#[cfg(feature = "cli")]
pub(super) fn bytes(text: &str) -> Result<u64, &'static str> {
    let lower = text.trim().to_ascii_lowercase();
    let number = lower.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = lower[number.len()..].trim_end_matches("ib").trim_end_matches('b');
    let power = ["", "k", "m", "g", "t"].iter().position(|&prefix| prefix == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number >= 0.0 => Ok((number * 1024f64.powi(power as i32)).ceil() as u64),
        _ => Err("give a size such as 512M or 2G"),
    }
}

pub(crate) fn choice<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    all.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(text)).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        Error::input(format!("{} is not one of {}", quoted(text), names.join(", ")))
    })
}

/// Refuses a setting's value if it is out of range.
pub(crate) fn within<T: PartialOrd + Display>(
    name: &'static str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
    let advice = format!(" is out of range: give a number from {} to {}", range.start(), range.end());
    Err(Error::input(crate::error::message![crate::error::Setting::with_value(name, value), advice]))
}

/// The value of each of a struct's fields, by its name. The struct must hold no path that is not Unicode.
pub(crate) fn keys(data: &impl Serialize) -> Map<String, Value> {
    // Going through text gives a 32-bit number its shortest digits, and not those of its exact value.
    serde_json::to_string(data).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// Those of its [`keys`] that differ from the default.
pub(crate) fn changes<T: Serialize + Default>(data: &T) -> Map<String, Value> {
    let usual = keys(&T::default());
    keys(data).into_iter().filter(|(name, value)| usual.get(name) != Some(value)).collect()
}

/// A copy of a struct, with another value for the field of this name.
pub(crate) fn with<T: Serialize + DeserializeOwned>(data: &T, name: &str, value: Value) -> Result<T, String> {
    let mut keys = keys(data);
    keys.insert(name.into(), value);
    T::deserialize(keys).map_err(|cause| cause.to_string())
}
