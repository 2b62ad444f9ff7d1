//! Chooses the bounded field for a pattern that names none.
//!
//! Digests and places count from this field, and release 0.2.0 counted the open plane from it too. So the choice must
//! never change.

use crate::field::{Area, Size};

/// A field up to this side is worth its cost, to keep a pattern where its file puts it.
const CHEAP_SIDE: u64 = 8192;
/// The side that is chosen for a pattern that no field could hold.
const TOKEN_SIDE: u32 = 1024;

/// A field, and where the pattern's extent lies on it. Each array has the value across and then the one down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fit {
    pub sides: [u32; 2],
    /// From the field's top left to the extent's.
    pub start: [i64; 2],
    /// Whether the extent was too far out for a field that is centred on 0,0, so that the field is centred on it.
    pub is_recentred: bool,
}

impl Fit {
    pub fn size(self) -> Size {
        Size::new(self.sides[0], self.sides[1])
    }
}

/// Keeps the sides that are given, and leaves ample room around the extent along the others.
pub(super) fn fit(extent: Area, given: [Option<u32>; 2]) -> Fit {
    let (corner, lengths) = ([extent.x, extent.y], [extent.width, extent.height]);
    let most = u64::from(Size::MAX_SIDE);
    let margin = (extent.width.max(extent.height) / 4).clamp(128, 1024);
    let side_for = |start: i64, length: u64| {
        let reach = start.unsigned_abs().max(start.saturating_add_unsigned(length).unsigned_abs());
        (2 * (reach + margin)).next_multiple_of(64)
    };
    let centred = lengths.map(|length| -((length / 2) as i64));
    let side_at = |corner: [i64; 2], axis: usize| side_for(corner[axis], lengths[axis]);
    let any_free_axis = |test: &dyn Fn(usize) -> bool| (0..2).any(|axis| given[axis].is_none() && test(axis));
    let is_vast = any_free_axis(&|axis| lengths[axis] > most);
    let is_far =
        any_free_axis(&|axis| side_at(corner, axis) > side_at(centred, axis).clamp(CHEAP_SIDE, most));
    let [across, down] = [0, 1].map(|axis| {
        let on = |side: u32, corner: [i64; 2]| (side, corner[axis] + i64::from(side / 2));
        let roomy = |corner| on(side_at(corner, axis).min(most) as u32, corner);
        match given[axis] {
            Some(side) => on(side, corner),
            None if is_vast => (TOKEN_SIDE, 0),
            None if is_far => roomy(centred),
            None => roomy(corner),
        }
    });
    Fit { sides: [across.0, down.0], start: [across.1, down.1], is_recentred: is_far }
}
