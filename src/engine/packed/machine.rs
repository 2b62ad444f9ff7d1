//! What the GPU and the CPU must each do for the engine that they share.
//!
//! A machine keeps two copies of the field, its *sides*. A pass reads the front, writes the back, and swaps them.
//! Every pass takes an odd number of steps, so one side holds even steps and the other odd ones.
//!
//! A tile is *calm* if it equals itself two steps before. Where a tile and all within [`GHOST_WIDTH`] cells of it were
//! calm before this pass and before the last one, the back already holds what the pass would write there, and the
//! tile is skipped. That holds whatever the lengths of the two passes.
//!
//! [`GHOST_WIDTH`]: crate::field::layout::GHOST_WIDTH

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::program::Program;
use crate::engine::{Planes, Tuning};
use crate::error::Result;
use crate::field::layout::{Layout, Span, Tiling};
use crate::field::{Place, Size};
use crate::rule::Tally;

/// The tile equals itself two steps before.
pub(crate) const STABLE: u32 = 1;
/// The tile and those around it were calm before the last pass.
pub(crate) const WAS_QUIET: u32 = 2;

/// A program, and how a machine has chosen to run it.
#[derive(Debug)]
pub(crate) struct Plan {
    pub program: Program,
    pub tiling: Tiling,
    /// The most steps in a pass.
    pub fused_steps: u32,
    pub skip: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub steps: u32,
    pub stage: u32,
    /// Whether the pass can tell which tiles are calm. One of several steps always can. One of a single step
    /// compares with the back, which must then hold the step before the front.
    pub finds_stable: bool,
}

/// Some of 32 cells in a row. `first` is a multiple of 32 cells from the left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marked {
    pub first: Place,
    pub cells: u32,
}

/// Where the words of 32 cells lie in a buffer.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Block {
    pub first_plane: u32,
    pub pitch: u32,
    pub links: u32,
}

/// New values for some bits of a word.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaskedWrite {
    pub offset: u32,
    pub mask: u32,
    pub bits: u32,
}

pub(crate) trait Machine: Send + Sized + 'static {
    /// What a machine is made on.
    type Host: Clone + Send;
    /// A saved front, with its events.
    type Saved: Send;

    /// The shape of tiles and buffers, and the most steps in a pass.
    fn tune(host: &Self::Host, program: &Program, largest: Size, tuning: Tuning) -> (Tiling, u32);

    /// Whether the field takes the host's own memory.
    fn shares_memory(host: &Self::Host) -> bool;

    /// An empty field, in which every tile has these flags.
    fn new(host: &Self::Host, plan: Arc<Plan>, layout: Arc<Layout>, flags: u32) -> Result<Self>;

    /// Adds the empty worlds that `layout` has beyond the present ones. A failure changes nothing.
    fn grow(&mut self, layout: Arc<Layout>) -> Result<()>;

    /// Fills whole rows of a field that is still empty.
    fn write(&mut self, span: Span, words: &[u32]) -> Result<()>;

    /// Whole rows of the front, one span after another.
    fn read(&self, spans: &[Span]) -> Result<Vec<u32>>;

    /// Each block's plane words in the back, then its link words.
    fn gather(&self, buffer: u32, blocks: &[Block]) -> Result<Vec<u32>>;

    /// Changes words of the front, no word twice.
    fn scatter(&mut self, buffer: u32, writes: &[MaskedWrite]) -> Result<()>;

    /// Must follow changes to the front: refreshes the repeated cells, and wakes these tiles, no tile twice.
    fn touch(&mut self, tiles: &[u32]) -> Result<()>;

    /// Forgets which tiles are calm.
    fn wake_all(&mut self);

    /// The length of the next pass, with this many steps to go.
    fn pass_length(&self, steps_left: u64) -> u32;

    /// About how many passes to run before the user is shown progress.
    fn passes_in_batch(&self) -> usize;

    fn run(&mut self, passes: &[Pass]) -> Result<()>;

    /// Whether the last pass skipped every tile. It waits for that pass.
    fn slept(&self) -> Result<bool>;

    fn swap_sides(&mut self);

    /// The cells that the last pass left to the matcher.
    fn deferred(&self) -> Result<Vec<Marked>>;

    /// The cells of the back that are in a link state.
    fn linked(&self) -> Result<Vec<Marked>>;

    fn events(&self) -> Result<Tally>;

    fn set_events(&mut self, events: Tally);

    fn census(&self) -> Result<Tally>;

    fn save(&self) -> Result<Self::Saved>;

    /// Replaces the front with one of the same layout, and wakes all tiles.
    fn load(&mut self, saved: &Self::Saved) -> Result<()>;

    fn wait(&self) -> Result<()> {
        Ok(())
    }

    /// Bytes that this machine has moved to and from a device.
    fn transferred(&self) -> u64 {
        0
    }

    fn planes(&self) -> Planes<'_>;

    #[cfg(feature = "gpu")]
    fn gpu(&self) -> Option<&crate::gpu::Gpu> {
        None
    }
}
