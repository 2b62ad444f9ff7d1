//! How a GPU's invocations share out the bit-sliced steps. This is plain data, so that it can be measured and saved.
//!
//! Both kernels hold a row of a tile as a *strip* of words. The strip's last word is a margin: its low half continues
//! the tile to the east, and its high half leads into it from the west. Each step spoils one more cell of each half,
//! so the tile's own cells stay right for as many steps as a pass may take.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::field::Size;

/// Which kernel runs a circuit, and in what shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Geometry {
    /// One invocation walks down a whole tile, through a pipeline with a stage for each step.
    /// A workgroup takes `across` tiles.
    Sweep { tile_rows: u32, across: u32, steps: u32 },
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
    pub trade: Trade,
}

/// How the invocations that share a tile hand each other their first and last rows in each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trade {
    /// Through one area of workgroup memory, which takes two barriers.
    OneArea,
    /// Through two areas in turn, which takes one barrier.
    TwoAreas,
    /// By shuffles within a subgroup, which takes none. But a tile can then have no more invocations than a subgroup.
    Shuffles,
}

impl Trade {
    /// The areas of workgroup memory that it needs.
    pub fn areas(self) -> u32 {
        match self {
            Self::Shuffles => 0,
            Self::OneArea => 1,
            Self::TwoAreas => 2,
        }
    }
}

impl Geometry {
    /// Words of the field in a row of a tile.
    pub fn tile_words(self) -> u32 {
        match self {
            Self::Sweep { .. } => 3,
            Self::Cooperative(shape) => shape.words - 1,
        }
    }

    pub fn tile_rows(self) -> u32 {
        match self {
            Self::Sweep { tile_rows, .. } => tile_rows,
            Self::Cooperative(shape) => (shape.rows * shape.down).saturating_sub(2 * shape.steps),
        }
    }

    pub fn steps(self) -> u32 {
        match self {
            Self::Sweep { steps, .. } | Self::Cooperative(Cooperative { steps, .. }) => steps,
        }
    }

    pub fn invocations_in_tile(self) -> u32 {
        match self {
            Self::Sweep { .. } => 1,
            Self::Cooperative(shape) => shape.down,
        }
    }

    /// The invocations in a pass over all of a world.
    pub fn invocations(self, size: Size) -> u64 {
        let tiles =
            Size::new(size.width.div_ceil(32 * self.tile_words()), size.height.div_ceil(self.tile_rows()));
        tiles.cells() * u64::from(self.invocations_in_tile())
    }
}

impl fmt::Display for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Sweep { tile_rows, across, steps } => {
                write!(f, "sweep, {tile_rows} rows, {across} invocations, {steps} steps")
            }
            Self::Cooperative(Cooperative { words, rows, down, across, steps, trade }) => write!(
                f,
                "cooperative, {words} words by {rows} rows, {across}x{down} invocations, {steps} steps, {}",
                ["shuffles", "2 barriers", "1 barrier"][trade.areas() as usize]
            ),
        }
    }
}
