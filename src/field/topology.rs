//! What lies beyond a world's sides. This is the one place that says so.

use super::Size;

/// What lies beyond two opposite sides of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seam {
    /// The two sides are joined. A twist reverses the order of the cells along them, and a shift slides one side
    /// along the other by so many cells, with the sign that Golly gives it.
    Joined {
        /// Whether one side is reversed.
        twisted: bool,
        /// The cells by which one side is moved along the other.
        shift: i32,
    },
    /// There is only background beyond the sides, for ever.
    Dead,
    /// There are no sides: the world goes on in both directions.
    Open,
}

impl Seam {
    /// Joined with no twist and no shift, as on a torus.
    pub const WRAP: Self = Self::Joined { twisted: false, shift: 0 };

    /// Where a position along a side of this length comes out after crossing the seam, before it is wrapped.
    /// `forward` is downward or to the right.
    fn along(self, position: i64, length: i64, forward: bool) -> Option<i64> {
        let Self::Joined { twisted, shift } = self else { return None };
        Some(match (twisted, forward) {
            // This is what Golly computes. The diagrams in its manual show the shift going the other way.
            (true, _) => length - 1 - position - i64::from(shift),
            (false, true) => position + i64::from(shift),
            (false, false) => position - i64::from(shift),
        })
    }
}

/// How the sides of a world are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// Each side goes with the opposite one. This gives tori, Klein bottles, the cross-surface, tubes and planes.
    Opposite {
        /// What lies beyond the top and the bottom.
        top_bottom: Seam,
        /// What lies beyond the left and the right.
        left_right: Seam,
    },
    /// The top is joined to the left side, and the bottom to the right. The world is a square.
    Sphere,
}

impl Topology {
    /// Each side is joined to the opposite one.
    pub const TORUS: Self = Self::both(Seam::WRAP);
    /// A rectangle with dead edges.
    pub const DEAD: Self = Self::both(Seam::Dead);
    /// The open plane.
    pub const PLANE: Self = Self::both(Seam::Open);

    const fn both(seam: Seam) -> Self {
        Self::Opposite { top_bottom: seam, left_right: seam }
    }

    /// The cell that is seen at a position which is inside a bounded world or touches it, or with plain sides at any
    /// position. `None` is the background beyond a dead edge. The corners are as in Golly.
    pub(crate) fn cell_at(self, size: Size, x: i64, y: i64) -> Option<(u32, u32)> {
        let (width, height) = (i64::from(size.width), i64::from(size.height));
        let (is_beside, is_above_or_below) = (!(0..width).contains(&x), !(0..height).contains(&y));
        let Self::Opposite { top_bottom, left_right } = self else {
            let (x, y) = (x.clamp(0, width - 1) as u32, y.clamp(0, height - 1) as u32);
            return Some(if is_beside == is_above_or_below { (x, y) } else { (y, x) });
        };
        let seen_x = if is_above_or_below { top_bottom.along(x, width, y > 0)? } else { x };
        let seen_y = if is_beside { left_right.along(y, height, x > 0)? } else { y };
        Some(size.wrap(seen_x, seen_y))
    }

    /// Whether each pair of sides is dead, or joined as on a torus. Only then can ghost cells be stepped like any
    /// others, which a pass of several steps needs.
    pub(crate) fn is_plain(self) -> bool {
        let is_plain = |seam| seam == Seam::WRAP || seam == Seam::Dead;
        matches!(self, Self::Opposite { top_bottom, left_right } if is_plain(top_bottom) && is_plain(left_right))
    }

    /// Whether any sides are joined with a twist or a shift, or as on a sphere.
    pub(crate) fn has_odd_seams(self) -> bool {
        !self.closed().is_plain()
    }

    /// Whether the left and right sides are dead, and whether the top and bottom are.
    pub(crate) fn dead_edges(self) -> [bool; 2] {
        match self {
            Self::Opposite { top_bottom, left_right } => {
                [left_right, top_bottom].map(|seam| seam == Seam::Dead)
            }
            Self::Sphere => [false; 2],
        }
    }

    /// Whether the row above the top is simply the bottom row, with that row's own ghost cells.
    pub(crate) fn wraps_rows(self) -> bool {
        self.is_plain() && !self.dead_edges()[1]
    }

    /// Whether the world has no sides in some direction.
    pub fn is_open(self) -> bool {
        matches!(
            self,
            Self::Opposite { top_bottom: Seam::Open, .. } | Self::Opposite { left_right: Seam::Open, .. }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A world of lettered cells with what is seen around it, one word per row.
    fn surroundings(topology: Topology, width: u32, height: u32) -> String {
        let letter = |x, y| match topology.cell_at(Size::new(width, height), x, y) {
            Some((x, y)) => char::from(b'A' + (y * width + x) as u8),
            None => '.',
        };
        let row = |y| (-1..=i64::from(width)).map(|x| letter(x, y)).collect::<String>();
        (-1..=i64::from(height)).map(row).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn sides_are_joined_as_in_golly() {
        let joined = |twisted, shift| Seam::Joined { twisted, shift };
        for (top_bottom, left_right, expected) in [
            (Seam::Dead, Seam::Dead, "...... .ABCD. .EFGH. .IJKL. ......"),
            (Seam::WRAP, Seam::WRAP, "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
            (joined(false, 1), Seam::WRAP, "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
            (Seam::WRAP, joined(false, 1), "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
            (joined(true, 0), Seam::WRAP, "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
            (joined(true, 1), Seam::WRAP, "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
            (joined(true, 0), joined(true, 0), "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
        ] {
            assert_eq!(surroundings(Topology::Opposite { top_bottom, left_right }, 4, 3), expected);
        }
        assert_eq!(surroundings(Topology::Sphere, 3, 3), "AADGC AABCG BDEFH CGHII GCFII");
    }
}
