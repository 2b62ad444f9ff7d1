//! Sizes, positions and vectors.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// The steps to a cell's eight neighbours, clockwise from north.
pub(crate) const RING: [(i32, i32); 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// The cell's own index in a neighbourhood, after the ring's 0 to 7.
pub(crate) const CENTRE: usize = 8;

/// The width and height of a world or a patch, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Cells in a row.
    pub width: u32,
    /// Cells in a column.
    pub height: u32,
}

impl Size {
    /// The longest side of a world.
    pub(crate) const MAX_SIDE: u32 = 1 << 20;
    /// The longest side of a world with links, whose vectors are two `i16`.
    pub(crate) const MAX_LINKED_SIDE: u32 = 1 << 15;

    /// A size of `width` by `height` cells.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// A size that a world may have.
    pub(crate) fn checked(width: u64, height: u64) -> Result<Self> {
        let allowed = 1..=u64::from(Self::MAX_SIDE);
        if allowed.contains(&width) && allowed.contains(&height) {
            return Ok(Self::new(width as u32, height as u32));
        }
        Err(Error::input(format!(
            "a field of {width}x{height} is outside the limit: each side is 1 to {} cells",
            Self::MAX_SIDE
        )))
    }

    /// Width times height.
    pub fn cells(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The cell that a position anywhere in the plane falls on.
    pub(crate) fn wrap(self, x: i64, y: i64) -> (u32, u32) {
        let wrap = |at: i64, side: i64| if (0..side).contains(&at) { at } else { at.rem_euclid(side) };
        (wrap(x, self.width.into()) as u32, wrap(y, self.height.into()) as u32)
    }

    /// The equal vector with `-w/2 < dx <= w/2` and `-h/2 < dy <= h/2`, in a world that may have links.
    pub(crate) fn reduce(self, dx: i64, dy: i64) -> Vector {
        let (dx, dy) = self.wrap(dx, dy);
        let shortest = |d: u32, side: u32| if d > side / 2 { d.wrapping_sub(side) as i16 } else { d as i16 };
        Vector::new(shortest(dx, self.width), shortest(dy, self.height))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Ok(Self::checked(width, height)?),
            _ => {
                Err(Error::input(format!("`{text}` is no size: write it as 1920x1080, or 512 for a square"))
                    .in_setting("size"))
            }
        }
    }
}

/// One cell of one world. Places are ordered by world, then row, then column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The world's number, from 0.
    pub world: u32,
    /// The row, from the top.
    pub y: u32,
    /// The column, from the left.
    pub x: u32,
}

impl Place {
    /// The cell at column `x` and row `y` of a world.
    pub const fn new(world: u32, x: u32, y: u32) -> Self {
        Self { world, y, x }
    }

    /// The size of its world, if there is such a cell among worlds of these sizes.
    pub(crate) fn check(self, sizes: &[Size]) -> Result<Size> {
        let Self { world, x, y } = self;
        let size = world_size(sizes, world)?;
        if x >= size.width || y >= size.height {
            return Err(Error::input(format!(
                "{x},{y} is outside world {world}, which is {size} and counts from 0,0"
            )));
        }
        Ok(size)
    }

    /// The cell `(dx, dy)` away, on a torus of this size. Links and wormholes exist only there.
    pub(crate) fn moved(self, (dx, dy): (i32, i32), size: Size) -> Self {
        let (x, y) = size.wrap(i64::from(self.x) + i64::from(dx), i64::from(self.y) + i64::from(dy));
        Self::new(self.world, x, y)
    }
}

pub(crate) fn check_world(world: u32, worlds: usize) -> Result<()> {
    if world as usize >= worlds {
        return Err(Error::input(format!("there is no world {world}: the last is {}", worlds - 1)));
    }
    Ok(())
}

pub(crate) fn world_size(sizes: &[Size], world: u32) -> Result<Size> {
    check_world(world, sizes.len()).map(|()| sizes[world as usize])
}

/// A step from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vector {
    /// Cells to the right.
    pub dx: i16,
    /// Cells downward.
    pub dy: i16,
}

impl Vector {
    /// A step of `dx` cells to the right and `dy` down.
    pub const fn new(dx: i16, dy: i16) -> Self {
        Self { dx, dy }
    }

    pub(crate) fn offset(self) -> (i32, i32) {
        (self.dx.into(), self.dy.into())
    }
}

/// A rectangle of cells within a world. It does not wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The leftmost column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// Its width and height.
    pub size: Size,
}

impl Rect {
    /// The rectangle with its top left at `(x, y)`.
    pub const fn new(x: u32, y: u32, size: Size) -> Self {
        Self { x, y, size }
    }

    /// All of a world of this size.
    pub const fn whole(size: Size) -> Self {
        Self::new(0, 0, size)
    }

    pub(crate) fn shares_rows(self, other: Self) -> bool {
        self.y < other.y + other.size.height && other.y < self.y + self.size.height
    }

    /// Cuts a world into *bands* of whole rows, each small enough to hold at one byte per cell.
    pub(crate) fn bands(world: Size) -> impl Iterator<Item = Self> {
        const BAND_CELLS: u32 = 1 << 22;
        let rows = (BAND_CELLS / world.width).max(1);
        (0..world.height)
            .step_by(rows as usize)
            .map(move |y| Self::new(0, y, Size::new(world.width, rows.min(world.height - y))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_side_reduces_to_the_positive_vector() {
        assert_eq!(Size::new(8, 7).reduce(-4, 4), Vector::new(4, -3));
        assert_eq!(Size::new(32768, 1).reduce(-16384, 5), Vector::new(16384, 0));
    }

    #[test]
    fn sizes_parse_or_name_the_limit() {
        assert_eq!("640x480".parse(), Ok(Size::new(640, 480)));
        assert_eq!("9".parse(), Ok(Size::new(9, 9)));
        assert!("0x4".parse::<Size>().unwrap_err().to_string().contains("1 to 1048576"));
        assert!("4x".parse::<Size>().is_err());
    }
}
