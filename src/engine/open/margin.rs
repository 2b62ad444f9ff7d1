//! How much empty space a growing field keeps around its cells.

use crate::engine::{Backend, Options};
use crate::error::{Error, Result};
use crate::field::{Area, Point, Size, Topology};

/// The corner of a stored rectangle is a multiple of this, so that the blocks of a zoomed-out picture stay in place.
const ALIGNMENT: i64 = 64;
/// The least margin that is worth the cost of moving the field.
const THINNEST: u64 = 32;
/// A pattern that keeps travelling has its least margin doubled, up to so many times, so that it moves less often.
const MAX_DOUBLINGS: u32 = 3;
/// A field is moved once its cells come closer to a side than the margin divided by this.
const ALARM_SHARE: u64 = 4;

/// The margins to try on an axis, the best first.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    least: u64,
    /// A margin is at least the pattern's length divided by this, which makes the field grow by a factor.
    divisor: u64,
    alignment: i64,
    /// What the least margin has on top, for a rule whose cells spread faster than one per step.
    for_range: u64,
}

impl Margins {
    /// `moves` is how often the field has been moved so far.
    pub fn new(options: &Options, backend: Backend, range: u32, moves: u32) -> Self {
        // Empty space is nearly free where tiles are skipped. On a GPU, looking at the margin costs a wait.
        let (least, divisor) = match backend {
            Backend::Reference => (16, 8),
            _ if !options.skip => (64, 40),
            Backend::Gpu => (256 << moves.min(MAX_DOUBLINGS), 6),
            _ => (128 << moves.min(MAX_DOUBLINGS), 6),
        };
        Self {
            least: options.plane_margin.unwrap_or(least),
            for_range: ALARM_SHARE * u64::from(range - 1),
            divisor,
            alignment: if backend == Backend::Reference { 1 } else { ALIGNMENT },
        }
    }

    /// The least that lets a run go on, for when memory is short.
    pub fn thinnest(self) -> Self {
        Self { least: self.least.min(THINNEST), divisor: 256, ..self }
    }

    /// How close to a side of `stored` its cells may come before they are moved.
    pub fn alarm(self, stored: Area, topology: Topology) -> u64 {
        let lengths = [stored.width, stored.height].into_iter().zip(topology.open_axes());
        let shortest = lengths.filter(|&(_, is_open)| is_open).map(|(length, _)| length).min().unwrap_or(0);
        ((self.least + self.for_range).max(shortest / (self.divisor + 2)) / ALARM_SHARE).max(1)
    }

    /// The rectangle to store for cells within `bounds`. An axis that is not open keeps the side that `world` has.
    pub fn around(self, bounds: Area, world: Size, topology: Topology) -> Result<(Point, Size)> {
        let axis = |start: i64, length: u64| {
            let spare = u64::from(Size::MAX_SIDE).checked_sub(length + self.alignment as u64)? / 2;
            let margin = (self.least + self.for_range).max(length / self.divisor).min(spare) as i64;
            let (first, end) = (start - margin, start + length as i64 + margin);
            let first = first - first.rem_euclid(self.alignment);
            let fits = margin as u64 >= self.least.min(THINNEST) + self.for_range;
            fits.then_some((first, (end - first) as u32))
        };
        let [open_x, open_y] = topology.open_axes();
        let across = if open_x { axis(bounds.x, bounds.width) } else { Some((0, world.width)) };
        let down = if open_y { axis(bounds.y, bounds.height) } else { Some((0, world.height)) };
        let ((x, width), (y, height)) = across.zip(down).ok_or_else(|| {
            Error::input(format!(
                "cells that span {}x{} at {} leave no margin within the limits of this back end: {} cells a side",
                bounds.width,
                bounds.height,
                bounds.corner(),
                Size::MAX_SIDE
            ))
        })?;
        Ok((Point::new(x, y), Size::new(width, height)))
    }
}

/// The fewest empty cells between `inner` and an open side of `stored`.
pub(super) fn clearance(inner: Area, stored: Area, topology: Topology) -> u64 {
    let across = inner.x.saturating_sub(stored.x).min(stored.right().saturating_sub(inner.right()));
    let down = inner.y.saturating_sub(stored.y).min(stored.bottom().saturating_sub(inner.bottom()));
    let gaps = [across, down].into_iter().zip(topology.open_axes());
    gaps.filter(|&(_, is_open)| is_open).map(|(gap, _)| gap.max(0) as u64).min().unwrap_or(u64::MAX)
}

/// The strips of this thickness along the open sides of `stored`.
pub(super) fn rim(stored: Area, thickness: u64, topology: Topology) -> Vec<Area> {
    let [open_x, open_y] = topology.open_axes();
    let mut strips = Vec::new();
    if open_x {
        let left = Area { width: thickness, ..stored };
        strips.extend([left, Area { x: stored.right() - thickness as i64, ..left }]);
    }
    if open_y {
        let top = Area { height: thickness, ..stored };
        strips.extend([top, Area { y: stored.bottom() - thickness as i64, ..top }]);
    }
    strips
}
