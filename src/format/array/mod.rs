//! Fields as plain 2D arrays: state numbers in memory or in a `.npy` file, and pictures.
//!
//! States are numbered as in RLE. An array holds the cells as the field shows them, and on a bounded field it
//! is read as the true cells of a B0 rule.

pub(super) mod indexed;
pub(super) mod npy;
pub(crate) mod numbers;
pub(super) mod picture;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::error::Result;
use crate::field::{Area, CompactCells, Field, Size};

/// One value for each cell of a rectangle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Array<T> {
    /// The cells that it shows.
    pub area: Area,
    /// Its columns and rows. They are those of `area`, except in a picture at a reduced scale.
    pub size: Size,
    /// The values, in row order.
    pub values: Vec<T>,
}

/// The cells that an array gave, with its top left at 0,0.
pub(crate) struct ArrayCells {
    pub size: Size,
    pub cells: Arc<CompactCells>,
}

/// What an array or a picture of a world shows: the world, or on the plane the first field. Once cells have left the
/// first field, it is the rectangle around them.
pub(super) fn shown_area(field: &dyn Field, world: u32) -> Result<Area> {
    let whole = Area::from(field.sizes()[world as usize]);
    let bounds = if field.topology().is_open() { field.bounds(world)? } else { None };
    Ok(bounds.filter(|&bounds| !whole.contains(bounds)).unwrap_or(whole))
}
