//! Finds the rectangle around a field's cells, reading little besides its rim.

use super::{Area, Patch, Point, Size};
use crate::error::Result;

/// The first strip that is read along a side. Each later one is twice as thick.
const FIRST_STRIP: u64 = 16;

#[derive(Clone, Copy)]
enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    /// How far an area reaches on this side. Further out is larger.
    fn reach(self, area: Area) -> i64 {
        match self {
            Self::Top => -area.y,
            Self::Bottom => area.bottom(),
            Self::Left => -area.x,
            Self::Right => area.right(),
        }
    }

    /// The part of an area from `inner` to `outer`, which are measured as [`Self::reach`] is.
    fn strip(self, area: Area, inner: i64, outer: i64) -> Option<Area> {
        area.intersection(match self {
            Self::Top => Area::between(area.x, -outer, area.right(), -inner),
            Self::Bottom => Area::between(area.x, inner, area.right(), outer),
            Self::Left => Area::between(-outer, area.y, -inner, area.bottom()),
            Self::Right => Area::between(inner, area.y, outer, area.bottom()),
        })
    }
}

/// The smallest rectangle that holds every cell that is not background. All such cells lie in `areas`.
pub(super) fn find(
    mut areas: Vec<Area>,
    background: u8,
    read: impl Fn(Point, Size) -> Result<Patch>,
) -> Result<Option<Area>> {
    let mut found: Option<Area> = None;
    for side in [Side::Top, Side::Bottom, Side::Left, Side::Right] {
        areas.sort_by_key(|&area| -side.reach(area));
        for &area in &areas {
            let (mut outer, mut thickness) = (side.reach(area), FIRST_STRIP);
            // Cells that are no further out than those already found cannot move this side.
            let inner = |found: Option<Area>, outer: i64, thickness| {
                outer
                    .saturating_sub_unsigned(thickness)
                    .max(found.map_or(-i64::MAX, |found| side.reach(found)))
            };
            while let Some(strip) = side.strip(area, inner(found, outer, thickness), outer) {
                for (corner, size) in strip.readable_pieces() {
                    if let Some(rect) = read(corner, size)?.bounds(background) {
                        let cells = Area::from(rect).moved(corner);
                        found = Some(found.map_or(cells, |found| found.union(cells)));
                    }
                }
                outer = outer.saturating_sub_unsigned(thickness);
                thickness = thickness.saturating_mul(2);
            }
        }
        if found.is_none() {
            break;
        }
    }
    Ok(found)
}
