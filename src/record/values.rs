//! The values of a film's options, as they are typed. Each error says what to give.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::field::Size;

pub(super) fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|cause: T::Err| cause.to_string())
}

pub(super) fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: Clone + PartialOrd + Display + FromStr,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

pub(super) fn choice<T: Copy, const N: usize>(text: &str, choices: [(&str, T); N]) -> Result<T, String> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, value)| value);
    chosen.ok_or_else(|| format!("give one of {}", choices.map(|(name, _)| name).join(", ")))
}

pub(super) fn resolution(text: &str) -> Result<Size, &'static str> {
    text.replace(',', "x").parse().map_err(|_| "give pixels as 1920x1080, or 512 for a square")
}

pub(super) fn degrees(text: &str) -> Result<f64, &'static str> {
    within(-360.0..=360.0)(text).map_err(|_| "give degrees from -360 to 360")
}

pub(super) fn frames(text: &str) -> Result<u64, String> {
    within(1..=1_000_000)(text)
}
