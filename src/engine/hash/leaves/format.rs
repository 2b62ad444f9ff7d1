//! What HashLife asks of its leaves.

/// The unit in which nodes are stored. A leaf takes one or more.
pub(in crate::engine::hash) type Slot = [u64; 4];

/// The slots of a bit-sliced leaf with 256 states.
pub(in crate::engine::hash) const MAX_LEAF_SLOTS: usize = 8;

/// One byte's worth of what a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::hash) enum Layer {
    States,
    /// 1 for a well.
    Wells,
    /// 1 for a pulser that has not folded since its leaf was packed.
    Unfolded,
}

/// How the cells of a leaf are packed under one rule, and how they are stepped. Empty space packs to zeros.
pub(in crate::engine::hash) trait Leaves: Send + Sync {
    fn level(&self) -> u32;

    fn slots(&self) -> usize;

    /// Packs cells that are given in row order. `wells` may be empty if there are none.
    fn pack(&self, states: &[u8], wells: &[u8], leaf: &mut [Slot]);

    /// Only the pulse rule's leaves are asked for any layer but the states.
    fn unpack(&self, leaf: &[Slot], layer: Layer, cells: &mut [u8]);

    /// Writes the leaf at the centre of the leaves NW, NE, SW and SE, after no more steps than half a leaf's side.
    fn step(&mut self, quarters: [&[Slot]; 4], steps: u32, centre: &mut [Slot]);
}
