//! The axes along which a world has no sides.

use super::topology::Seam;
use super::{Area, Point, Size, Topology};
use crate::error::{Error, Result};

impl Topology {
    /// What lies beyond the left and right sides, and beyond the top and bottom. A sphere has no such pairs.
    pub(crate) fn axis_seams(self) -> [Option<Seam>; 2] {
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
    pub(crate) fn closed(self) -> Self {
        let Self::Opposite { top_bottom, left_right } = self else { return self };
        let close = |seam| if seam == Seam::Open { Seam::WRAP } else { seam };
        Self::Opposite { top_bottom: close(top_bottom), left_right: close(left_right) }
    }

    /// The size with 0 along each open axis, as in Golly's suffixes.
    pub(crate) fn sides(self, size: Size) -> Size {
        self.sides_or(size, 0)
    }

    /// The size with `length` along each open axis.
    pub(crate) fn sides_or(self, size: Size, length: u32) -> Size {
        let [open_x, open_y] = self.open_axes();
        Size::new(if open_x { length } else { size.width }, if open_y { length } else { size.height })
    }

    /// The point with 0 along each axis that is not open.
    pub(crate) fn along_open_axes(self, point: Point) -> Point {
        let [open_x, open_y] = self.open_axes();
        Point::new(if open_x { point.x } else { 0 }, if open_y { point.y } else { 0 })
    }

    /// Golly's position for the cell at 0,0 of a world of this size. Golly centres each axis that is not open.
    pub(crate) fn origin(self, size: Size) -> Point {
        Point::centring(self.sides(size))
    }

    /// Every position in a world of this size.
    pub(crate) fn extent(self, size: Size) -> Area {
        let ends =
            |is_open, side: u32| if is_open { (-Point::LIMIT, Point::LIMIT + 1) } else { (0, side.into()) };
        let [open_x, open_y] = self.open_axes();
        let ((left, right), (top, bottom)) = (ends(open_x, size.width), ends(open_y, size.height));
        Area::between(left, top, right, bottom)
    }

    /// Fails unless all these cells exist in a world of this size.
    pub(crate) fn check_area(self, world: u32, size: Size, area: Area) -> Result<()> {
        if self.extent(size).contains(area) {
            return Ok(());
        }
        let Area { x, y, width, height } = area;
        let shape = match self.open_axes() {
            [false, false] => format!("is {size} and counts from 0,0"),
            [true, true] => "ends at positions of 2^62".into(),
            [true, false] => format!("has {} rows, counted from 0", size.height),
            [false, true] => format!("has {} columns, counted from 0", size.width),
        };
        Err(Error::input(match area.cells() {
            1 => format!("{x},{y} is outside world {world}, which {shape}"),
            _ => {
                format!("{width}x{height} cells from {x},{y} do not lie within world {world}, which {shape}")
            }
        }))
    }
}
