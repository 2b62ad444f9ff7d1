//! The suffix of a rule that gives its grid, such as `:T30,20`.

use crate::error::{Fault, Result, quoted};
use crate::field::Size;

/// The text after the colon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Topology<'a>(&'a str);

impl<'a> Topology<'a> {
    /// A rule's name, and its suffix.
    pub fn split(rule: &'a str) -> (&'a str, Option<Self>) {
        let (name, suffix) = rule.split_once(':').unwrap_or((rule, ""));
        (name.trim(), Some(Self(suffix.trim())).filter(|suffix| !suffix.0.is_empty()))
    }

    /// The size of a plain torus. Every other topology is refused by name.
    pub fn torus(self) -> Result<Size> {
        let shown = quoted(&format!(":{}", self.0));
        let (kind, sides) = self.0.split_at_checked(1).unwrap_or_default();
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
        let name = match (kind.to_ascii_uppercase().as_str(), width.trim().parse(), height.trim().parse()) {
            ("T", Ok(0), Ok(_)) | ("T", Ok(_), Ok(0)) => "a tube, with an infinite side of 0",
            ("T", Ok(width), Ok(height)) => return Size::checked(width, height),
            ("T", ..) if sides.contains(['+', '-']) => "a shifted torus",
            ("P", ..) => "a bounded plane",
            ("K", ..) => "a Klein bottle",
            ("C", ..) => "a cross-surface",
            ("S", ..) => "a sphere",
            _ => {
                let limit = Size::MAX_SIDE;
                return Err(Fault::input(format!(
                    "{shown} is no topology: write :T30,20, with sides up to the limit of {limit}"
                )));
            }
        };
        Err(Fault::input(format!(
            "the topology {shown} is {name}, which is not supported; give --size to run on a plain torus instead"
        )))
    }
}
