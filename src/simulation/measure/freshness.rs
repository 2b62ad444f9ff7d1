//! Tells which tiles have changed since they were last measured.

use crate::engine::{Planes, Version};

/// For each of the field's two sides, the version at its last measurement.
#[derive(Default)]
pub(super) struct Freshness([Option<Version>; 2]);

impl Freshness {
    /// Tiles with this stamp or a later one must be measured again. It is 0 if all must.
    pub fn first_stale_stamp(&self, planes: &Planes) -> u32 {
        self.0[planes.side].map_or(0, |last| planes.version.first_stamp_after(last))
    }

    /// Every tile of this side has now been measured.
    pub fn renew(&mut self, planes: &Planes) {
        self.0[planes.side] = Some(planes.version);
    }
}
