//! How a GPU's invocations share out the bit-sliced steps. This is plain data, so that it can be measured and saved.
//!
//! Both kernels hold a row of a tile as a *strip* of words. The strip's last word is a margin: its low half continues
//! the tile to the east, and its high half leads into it from the west. Each step spoils one more cell of each half,
//! so the tile's own cells stay right for as many steps as a pass may take.

use serde::{Deserialize, Serialize};

/// Which kernel runs a circuit, and in what shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Geometry {
    /// One invocation walks down a whole tile, through a pipeline with a stage for each step.
    Sweep { tile_rows: u32, steps: u32 },
    /// Many invocations share each tile.
    Cooperative(Cooperative),
}

/// The shape of the kernel in which each invocation keeps a few rows of a tile in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cooperative {
    /// Words in a strip, with the margin: 4 or 8.
    pub words: u32,
    /// Rows that one invocation holds.
    pub rows: u32,
    /// Invocations that share a tile, from top to bottom.
    pub down: u32,
    /// Tiles that a workgroup takes side by side.
    pub across: u32,
    /// The most steps between loading a tile and storing it. As many rows above and below it are margin.
    pub steps: u32,
    /// Whether rows are traded through two areas of workgroup memory in turn, which saves a barrier in each step.
    pub double_buffered: bool,
}
