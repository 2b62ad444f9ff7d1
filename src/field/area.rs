//! Signed positions and rectangles, which can lie anywhere on the open plane.

use std::fmt;

use super::{Place, Rect, Size};

/// The position of a cell. Along an open axis it is Golly's, and along any other it counts from the world's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column, which grows to the right.
    pub x: i64,
    /// The row, which grows downward.
    pub y: i64,
}

impl Point {
    /// No cell lies further than this from 0 on either axis, so that sums of two positions do not overflow.
    pub const LIMIT: i64 = (1 << 62) - 1;

    /// The cell at column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// Golly's position for the top left of a bounded world of this size.
    pub(crate) fn centring(size: Size) -> Self {
        Self::new(-i64::from(size.width / 2), -i64::from(size.height / 2))
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }

    pub(crate) fn is_within_limit(self) -> bool {
        self.x.unsigned_abs().max(self.y.unsigned_abs()) <= Self::LIMIT as u64
    }
}

impl From<Place> for Point {
    fn from(place: Place) -> Self {
        Self::new(place.x.into(), place.y.into())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A rectangle of cells at a signed position. It can be far larger than a [`Rect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// Cells in a row.
    pub width: u64,
    /// Cells in a column.
    pub height: u64,
}

impl Area {
    /// The rectangle of this size with its top left at `corner`.
    pub const fn at(corner: Point, size: Size) -> Self {
        Self { x: corner.x, y: corner.y, width: size.width as u64, height: size.height as u64 }
    }

    /// The rectangle between these sides. The right and bottom ones lie just outside it.
    pub(crate) fn between(left: i64, top: i64, right: i64, bottom: i64) -> Self {
        let length = |start: i64, end: i64| end.max(start).abs_diff(start);
        Self { x: left, y: top, width: length(left, right), height: length(top, bottom) }
    }

    /// Its top left cell.
    pub const fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The first column past it.
    pub const fn right(self) -> i64 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row below it.
    pub const fn bottom(self) -> i64 {
        self.y.saturating_add_unsigned(self.height)
    }

    /// Its size, if each side fits 32 bits.
    pub fn size(self) -> Option<Size> {
        Some(Size::new(self.width.try_into().ok()?, self.height.try_into().ok()?))
    }

    pub(crate) fn cells(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    pub(crate) fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::between(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    /// The cells that are in both, if there are any.
    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Some(Self::between(self.x.max(other.x), self.y.max(other.y), right, bottom))
            .filter(|shared| shared.cells() > 0)
    }

    /// What is left when the cells of `other` are taken away, as up to four rectangles.
    pub(crate) fn without(self, other: Self) -> Vec<Self> {
        let Some(hole) = self.intersection(other) else { return vec![self] };
        let parts = [
            Self::between(self.x, self.y, self.right(), hole.y),
            Self::between(self.x, hole.y, hole.x, hole.bottom()),
            Self::between(hole.right(), hole.y, self.right(), hole.bottom()),
            Self::between(self.x, hole.bottom(), self.right(), self.bottom()),
        ];
        parts.into_iter().filter(|part| part.cells() > 0).collect()
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        let holds = |start: i64, length: u64, inner: i64, inner_length: u64| {
            inner >= start && u128::from(inner.abs_diff(start)) + u128::from(inner_length) <= length.into()
        };
        holds(self.x, self.width, other.x, other.width) && holds(self.y, self.height, other.y, other.height)
    }

    /// The same cells, counted from the corner of `outer`, which holds them and has sides that fit 32 bits.
    pub(crate) fn within(self, outer: Self) -> Rect {
        debug_assert!(outer.contains(self) && outer.size().is_some(), "{self:?} in {outer:?}");
        let size = Size::new(self.width as u32, self.height as u32);
        Rect::new((self.x - outer.x) as u32, (self.y - outer.y) as u32, size)
    }

    /// Cuts it into pieces of at most `most`, in row order.
    pub(crate) fn pieces(self, most: Size) -> impl Iterator<Item = (Point, Size)> {
        let cuts = |start: i64, end: i64, most: u32| {
            (start..end).step_by(most as usize).map(move |at| (at, end.abs_diff(at).min(most.into()) as u32))
        };
        cuts(self.y, self.bottom(), most.height).flat_map(move |(y, height)| {
            cuts(self.x, self.right(), most.width)
                .map(move |(x, width)| (Point::new(x, y), Size::new(width, height)))
        })
    }

    /// Cuts it into pieces that are each small enough to hold at one byte per cell, and as wide as can be.
    pub(crate) fn readable_pieces(self) -> impl Iterator<Item = (Point, Size)> {
        const PIECE_CELLS: u32 = 1 << 22;
        let width = self.width.clamp(1, PIECE_CELLS.into()) as u32;
        self.pieces(Size::new(width, PIECE_CELLS / width))
    }
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        Self::at(Point::new(rect.x.into(), rect.y.into()), rect.size)
    }
}

/// All of a world of this size.
impl From<Size> for Area {
    fn from(size: Size) -> Self {
        Self::at(Point::default(), size)
    }
}
