//! The axes along which a world has no sides.

use super::topology::Seam;
use super::{Area, Point, Size, Topology};

impl Topology {
    /// What lies beyond the left and right sides, and beyond the top and bottom. A sphere has no such pairs.
    pub fn axis_seams(self) -> [Option<Seam>; 2] {
        match self {
            Self::Opposite { top_bottom, left_right } => [Some(left_right), Some(top_bottom)],
            Self::Sphere => [None; 2],
        }
    }

    /// Whether the world goes on for ever across, and down.
    pub fn open_axes(self) -> [bool; 2] {
        self.axis_seams().map(|seam| seam == Some(Seam::Open))
    }

    /// The same with each open axis wrapped, which makes no difference to cells that stay clear of its sides.
    pub fn closed(self) -> Self {
        let Self::Opposite { top_bottom, left_right } = self else { return self };
        let close = |seam| if seam == Seam::Open { Seam::WRAP } else { seam };
        Self::Opposite { top_bottom: close(top_bottom), left_right: close(left_right) }
    }

    /// Every position in a world that has this size, or this first field.
    pub fn extent(self, size: Size) -> Area {
        let ends =
            |is_open, side: u32| if is_open { (-Point::LIMIT, Point::LIMIT + 1) } else { (0, side.into()) };
        let [open_x, open_y] = self.open_axes();
        let ((left, right), (top, bottom)) = (ends(open_x, size.width), ends(open_y, size.height));
        Area::between(left, top, right, bottom)
    }
}
