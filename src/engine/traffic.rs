//! What stepping costs besides the steps themselves.

/// Totals over all of an engine's steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Cells that the matcher decided.
    pub fallback_cells: u64,
    /// Bytes moved between the device and the host.
    pub transfer_bytes: u64,
    /// Times that the host asked the device for data.
    pub readbacks: u64,
    /// The passes that the device ran, the dispatches recorded for them, and the compute passes that held those.
    pub passes: u64,
    /// The dispatches that have been recorded.
    pub dispatches: u64,
    /// The compute passes that held them.
    pub compute_passes: u64,
    /// The cells that were not skipped, each as often as it was stepped. A device tells them only when it is waited for, and
    /// counts a whole tile and the longest pass for each. The count begins again with a change of rule.
    pub cell_steps: u64,
}

impl Traffic {
    /// Adds what has happened between two readings of another total.
    pub(crate) fn add_difference(&mut self, before: Self, after: Self) {
        self.fallback_cells += after.fallback_cells - before.fallback_cells;
        self.transfer_bytes += after.transfer_bytes - before.transfer_bytes;
        self.readbacks += after.readbacks - before.readbacks;
        self.passes += after.passes - before.passes;
        self.dispatches += after.dispatches - before.dispatches;
        self.compute_passes += after.compute_passes - before.compute_passes;
    }
}
