//! How users and files name a field's topology: by a word, or by a suffix of the rule such as `:T30,20`.
//!
//! The suffixes are Golly's, and `Help/bounded.html` in its manual defines them.

use crate::error::{Error, Result, quoted};
use crate::field::{Seam, Size, Topology};
use crate::settings::Edges;

/// A topology, and as much of the field's size as has been given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub topology: Topology,
    /// The width and the height. Along an open axis, a side is that of a generated start.
    pub sides: [Option<u32>; 2],
}

impl Grid {
    pub fn of_any_size(topology: Topology) -> Self {
        Self { topology, sides: [None; 2] }
    }

    pub fn torus(size: Size) -> Self {
        Self { topology: Topology::TORUS, sides: [Some(size.width), Some(size.height)] }
    }

    /// A bounded field of another size, with the same edges. The open plane has none, and becomes a torus.
    pub fn resized(self, size: Size) -> Result<Self> {
        let topology = match self.topology.dead_edges() {
            [false, false] => self.topology.closed(),
            _ => Topology::DEAD,
        };
        if topology == Topology::Sphere && size.width != size.height {
            return Err(Error::input(format!(
                "the field is a sphere, whose sides are equal, so it cannot be {size}"
            )));
        }
        // What a shift comes to depends on the length of its side.
        Suffix(&suffix_for(topology, size)[1..]).grid()
    }

    /// The size, with any missing side taken from `default`.
    pub fn size_or(self, default: Size) -> Size {
        Size::new(self.sides[0].unwrap_or(default.width), self.sides[1].unwrap_or(default.height))
    }
}

/// What JSON, projects and snapshots call a field's edges: `torus`, `dead`, `open`, or else the suffix.
pub(crate) fn edges_name(topology: Topology, size: Size) -> String {
    let edges = Edges::ALL.iter().find(|&&edges| Topology::from(edges) == topology);
    edges.map_or_else(|| suffix_for(topology, size), |edges| edges.name().into())
}

/// The topology that [`edges_name`] gives this name, on a world of this size.
pub(super) fn topology_named(name: &str, size: Size) -> Result<Topology> {
    let name = name.trim();
    if let Ok(edges) = name.parse::<Edges>() {
        return Ok(edges.into());
    }
    let Some(suffix) = name.strip_prefix(':') else {
        let name = quoted(name);
        return Err(Error::input(format!(
            "{name} is none of torus, dead, open, or a suffix such as :K30*,20"
        )));
    };
    let grid = Suffix(suffix.trim()).grid()?;
    if grid.size_or(size) != size {
        return Err(Error::input(format!(
            "the sides in {} are not those of the world, {size}",
            quoted(name)
        )));
    }
    Ok(grid.topology)
}

/// The suffix for a field, with its colon, as Golly spells it. The open plane is `:P0,0`.
pub(super) fn suffix_for(topology: Topology, size: Size) -> String {
    let Topology::Opposite { top_bottom, left_right } = topology else { return format!(":S{}", size.width) };
    let is_joined = |seam| matches!(seam, Seam::Joined { .. });
    let is_twisted = |seam| matches!(seam, Seam::Joined { twisted: true, .. });
    let letter = match (is_twisted(top_bottom), is_twisted(left_right)) {
        (true, true) => 'C',
        (true, false) | (false, true) => 'K',
        _ if is_joined(top_bottom) || is_joined(left_right) => 'T',
        _ => 'P',
    };
    // The marks after a side describe the two edges that have that length.
    let side = |length: u32, at_its_ends: Seam, along_it: Seam| {
        let length = if at_its_ends == Seam::Open { 0 } else { length };
        let star = if letter == 'K' && is_twisted(along_it) { "*" } else { "" };
        match along_it {
            Seam::Joined { shift, .. } if shift != 0 => format!("{length}{star}{shift:+}"),
            _ => format!("{length}{star}"),
        }
    };
    format!(
        ":{letter}{},{}",
        side(size.width, left_right, top_bottom),
        side(size.height, top_bottom, left_right)
    )
}

/// The text after the colon in a rule. It is parsed only when needed, so that a setting can override a bad one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suffix<'a>(&'a str);

/// One side in a suffix, such as `30*+1`. A length of 0 means that there is no end to it.
#[derive(Clone, Copy)]
struct SuffixPart {
    length: u64,
    twisted: bool,
    shift: i64,
}

impl<'a> Suffix<'a> {
    /// A rule's name, and its suffix.
    pub fn split(rule: &'a str) -> (&'a str, Option<Self>) {
        let (name, suffix) = rule.split_once(':').unwrap_or((rule, ""));
        (name.trim(), Some(Self(suffix.trim())).filter(|suffix| !suffix.0.is_empty()))
    }

    pub fn grid(self) -> Result<Grid> {
        let shown = quoted(&format!(":{}", self.0));
        self.parse().map_err(|cause| Error::input(format!("{shown} is no topology: {cause}")))
    }

    fn parse(self) -> Result<Grid, String> {
        const FORM: &str = "write T, P, K, C or S and then the sides, as in :T30,20";
        let (letter, sides) = self.0.split_at_checked(1).ok_or(FORM)?;
        let (width, height) = sides.split_once(',').unwrap_or((sides, ""));
        let width = SuffixPart::parse(width).ok_or(FORM)?;
        let height = match height.trim() {
            "" => SuffixPart { length: width.length, twisted: false, shift: 0 },
            height => SuffixPart::parse(height).ok_or(FORM)?,
        };
        let letter = letter.to_ascii_uppercase();
        if let Some(cause) = refusal(&letter, width, height) {
            return Err(cause.into());
        }
        if width.length.max(height.length) > Size::MAX_SIDE.into() {
            return Err(format!("a side is past the limit of {} cells", Size::MAX_SIDE));
        }
        // With no star at all, it is a Klein bottle's left and right sides that are twisted.
        let height = SuffixPart { twisted: height.twisted || (letter == "K" && !width.twisted), ..height };
        let seam = |along: SuffixPart, across: SuffixPart| match letter.as_str() {
            _ if across.length == 0 => Seam::Open,
            "P" => Seam::Dead,
            _ => Seam::Joined { twisted: along.twisted || letter == "C", shift: along.reduced_shift() },
        };
        let topology = match letter.as_str() {
            "S" => Topology::Sphere,
            "T" | "P" | "K" | "C" => {
                Topology::Opposite { top_bottom: seam(width, height), left_right: seam(height, width) }
            }
            _ => return Err(FORM.into()),
        };
        Ok(Grid {
            topology,
            sides: [width, height].map(|side| Some(side.length as u32).filter(|&side| side > 0)),
        })
    }
}

/// Why Golly has no such topology, if it has none.
fn refusal(letter: &str, width: SuffixPart, height: SuffixPart) -> Option<&'static str> {
    let either = |test: fn(SuffixPart) -> bool| test(width) || test(height);
    let (is_endless, is_shifted) = (either(|side| side.length == 0), either(|side| side.shift != 0));
    Some(match letter {
        "T" | "P" | "C" | "S" if either(|side| side.twisted) => "only a Klein bottle takes a `*`",
        "K" | "C" | "S" if is_endless => "only a torus or a plane can have a side of 0",
        "P" | "C" | "S" if is_shifted => "only a torus or a Klein bottle can have a shift",
        "T" if is_shifted && is_endless => "a tube cannot have a shift",
        "T" if width.shift != 0 && height.shift != 0 => "only one side can have a shift",
        "K" if width.twisted && height.twisted => "a Klein bottle has one `*`; with two twists it is :C",
        "K" if either(|side| side.shift != 0 && !side.twisted) => "the shift belongs after the `*`",
        "S" if width.length != height.length => "a sphere's sides are equal",
        _ => return None,
    })
}

impl SuffixPart {
    fn parse(text: &str) -> Option<Self> {
        let text: String = text.split_whitespace().collect();
        let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let shift = rest.strip_prefix('*').unwrap_or(rest);
        Some(Self {
            // Only too many digits can fail here, and those are past the limit too.
            length: if length.is_empty() { 0 } else { length.parse().unwrap_or(u64::MAX) },
            twisted: rest.starts_with('*'),
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }

    /// Golly takes every shift along a twisted side as 1 if the side is even, and as 0 if it is odd.
    fn reduced_shift(self) -> i32 {
        let shift = self.shift.checked_rem(self.length as i64).unwrap_or(0) as i32;
        if self.twisted { i32::from(shift != 0 && self.length.is_multiple_of(2)) } else { shift }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelled(suffix: &str) -> Result<String> {
        let grid = Suffix::split(&format!("Life : {suffix}")).1.unwrap().grid()?;
        let size = grid.size_or(Size::new(7, 7));
        assert_eq!(topology_named(&edges_name(grid.topology, size), size), Ok(grid.topology), "{suffix}");
        Ok(suffix_for(grid.topology, size))
    }

    #[test]
    fn suffixes_are_respelled_as_golly_respells_them() {
        let kept = "T30,20 P30,20 P30,0 T0,20 T30+5,20 T30,20-2 K30*,20 K30,20* K30,20*+1 C30,20 S30 P0,0";
        for suffix in kept.split(' ') {
            assert_eq!(respelled(suffix), Ok(format!(":{suffix}")));
        }
        for (written, meant) in [
            ("t 30, 20", ":T30,20"),
            ("T30", ":T30,30"),
            ("T", ":P0,0"),
            ("T,20", ":T0,20"),
            ("T30-35,20", ":T30-5,20"),
            ("T30+30,20", ":T30,20"),
            ("T30+5", ":T30+5,30"),
            ("K30,20", ":K30,20*"),
            ("K30*", ":K30*,30"),
            ("K30*-2,20", ":K30*+1,20"),
            ("K31*+1,20", ":K31*,20"),
        ] {
            assert_eq!(respelled(written).as_deref(), Ok(meant), "{written}");
        }
    }

    #[test]
    fn what_is_no_topology_is_refused_with_the_reason() {
        for (suffix, cause) in [
            ("T2000000,3", "limit of 1048576"),
            ("T99999999999999999999999+1", "limit of 1048576"),
            ("é", "write T, P, K, C or S"),
            ("Q3,3", "write T, P, K, C or S"),
            ("T3x3", "write T, P, K, C or S"),
            ("T3+1,3+1", "only one side"),
            ("T3+1,0", "a tube"),
            ("T3*,3", "only a Klein bottle"),
            ("K3*,3*", "one `*`"),
            ("K4+1,3*", "after the `*`"),
            ("P3+1,3", "can have a shift"),
            ("C0,3", "a side of 0"),
            ("S3,4", "sides are equal"),
        ] {
            let error = respelled(suffix).unwrap_err().to_string();
            assert!(error.contains("is no topology") && error.contains(cause), "{suffix}: {error}");
        }
    }
}
