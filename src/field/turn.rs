//! Mirroring and rotating rectangles of cells.

use super::{Cell, Link, Patch, Size, Vector};

/// A way to turn a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Left and right change places.
    LeftRight,
    /// Top and bottom change places.
    TopBottom,
    /// A quarter turn.
    Clockwise,
}

impl Turn {
    pub(crate) fn size(self, size: Size) -> Size {
        if self == Self::Clockwise { Size::new(size.height, size.width) } else { size }
    }

    /// Where a column and row of a rectangle of this size come to lie.
    pub(crate) fn position(self, [x, y]: [u32; 2], Size { width, height }: Size) -> [u32; 2] {
        match self {
            Self::LeftRight => [width - 1 - x, y],
            Self::TopBottom => [x, height - 1 - y],
            Self::Clockwise => [height - 1 - y, x],
        }
    }

    pub(crate) fn vector(self, Vector { dx, dy }: Vector) -> Vector {
        match self {
            Self::LeftRight => Vector::new(-dx, dy),
            Self::TopBottom => Vector::new(dx, -dy),
            Self::Clockwise => Vector::new(-dy, dx),
        }
    }
}

impl Patch {
    /// The same cells, turned. Links turn with them, but for a second vector, which counts from a wormhole's far end.
    #[must_use]
    pub fn turned(&self, turn: Turn) -> Self {
        let size = self.size();
        let mut patch = Self::filled(turn.size(size), 0);
        for (index, cell) in (0..).zip(self.cells()) {
            let [x, y] = turn.position([index % size.width, index / size.width], size);
            patch.set(x, y, Cell { link: Link { first: turn.vector(cell.link.first), ..cell.link }, ..cell });
        }
        patch
    }
}
