//! Corners and rectangles in numbers that are wider than positions, so that sums near their limit cannot overflow.

use crate::field::Area;

/// A top left corner.
pub(super) type Corner = (i128, i128);

/// A rectangle by its sides. The right and the bottom are just outside it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sides {
    pub left: i128,
    pub top: i128,
    pub right: i128,
    pub bottom: i128,
}

impl Sides {
    pub fn square((left, top): Corner, level: u32) -> Self {
        Self { left, top, right: left + (1 << level), bottom: top + (1 << level) }
    }

    pub fn moved(self, (x, y): Corner) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// `None` if they share no cell.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }
}

impl From<Area> for Sides {
    fn from(Area { x, y, width, height }: Area) -> Self {
        Self { left: 0, top: 0, right: width.into(), bottom: height.into() }.moved((x.into(), y.into()))
    }
}

impl From<Sides> for Area {
    fn from(Sides { left, top, right, bottom }: Sides) -> Self {
        Self { x: left as i64, y: top as i64, width: (right - left) as u64, height: (bottom - top) as u64 }
    }
}

/// The corners of the quarters NW, NE, SW and SE of a square of this level.
pub(super) fn quarter_corners((x, y): Corner, level: u32) -> [Corner; 4] {
    let half = 1 << (level - 1);
    [(x, y), (x + half, y), (x, y + half), (x + half, y + half)]
}

impl Area {
    /// Every position that a tree can hold.
    pub(crate) const ALL: Self = Self { x: i64::MIN, y: i64::MIN, width: u64::MAX, height: u64::MAX };
}
