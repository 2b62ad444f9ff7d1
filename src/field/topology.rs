//! What lies beyond a world's sides. This is the one place that says so.

/// What lies beyond two opposite sides of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seam {
    /// The two sides are joined. A twist reverses the order of the cells along them, and a shift slides one side
    /// along the other by so many cells, with the sign that Golly gives it.
    Joined { twisted: bool, shift: i32 },
    /// There is only background beyond the sides, for ever.
    Dead,
    /// There are no sides: the world goes on in both directions.
    Open,
}

impl Seam {
    /// Joined with no twist and no shift, as on a torus.
    pub const WRAP: Self = Self::Joined { twisted: false, shift: 0 };
}

/// How the sides of a world are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    /// Each side goes with the opposite one. This gives tori, Klein bottles, the cross-surface, tubes and planes.
    Opposite { top_bottom: Seam, left_right: Seam },
    /// The top is joined to the left side, and the bottom to the right. The world is a square.
    Sphere,
}

impl Topology {
    pub const TORUS: Self = Self::both(Seam::WRAP);
    /// A rectangle with dead edges.
    pub const DEAD: Self = Self::both(Seam::Dead);
    /// The open plane.
    pub const PLANE: Self = Self::both(Seam::Open);

    const fn both(seam: Seam) -> Self {
        Self::Opposite { top_bottom: seam, left_right: seam }
    }

    /// Whether the world has no sides in some direction.
    pub fn is_open(self) -> bool {
        matches!(
            self,
            Self::Opposite { top_bottom: Seam::Open, .. } | Self::Opposite { left_right: Seam::Open, .. }
        )
    }
}
