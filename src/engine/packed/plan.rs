//! A program, and how a machine has chosen to run it.

use super::costs::Costs;
use super::geometry::Geometry;
use super::program::Program;
use crate::engine::Tuning;
use crate::error::Result;
use crate::field::layout::{GHOST_WIDTH, Tiling};
use crate::field::{Point, Size, Topology};
use crate::rule::tally::Counter;

#[derive(Debug)]
pub(crate) struct Plan {
    pub program: Program,
    pub topology: Topology,
    /// The position of the top left cell, which chances depend on.
    pub corner: Point,
    pub tiling: Tiling,
    /// How a GPU runs a circuit. The CPU, and tables, have no such choice.
    pub geometry: Option<Geometry>,
    /// The rows that one of a GPU's invocations takes through a table.
    pub lookup_rows: u32,
    pub pace: Pace,
    /// Whether a start that has a formula is made where the field lies.
    pub generates_starts: bool,
    /// Whether stable tiles are left alone.
    pub skip: bool,
    /// As in [`Tuning`].
    pub is_cautious: bool,
}

/// The CPU or the GPU that a machine is made on.
pub(crate) trait Processor: Clone + Send {
    /// Fails if it cannot run the program at all.
    fn check_program(&self, _program: &Program) -> Result<()> {
        Ok(())
    }

    /// What tables cost on it, against circuits.
    fn costs(&self, tuning: Tuning) -> Costs;

    /// Chooses the tiles, the kernel's shape and the length of passes.
    fn choose_strategy(&self, workload: Workload) -> Strategy;

    /// Whether fields take the process's own memory.
    fn shares_memory(&self) -> bool;

    /// The memory that is free for fields, if that is known.
    fn free_bytes(&self) -> Option<u64>;

    #[cfg(feature = "gpu")]
    fn gpu(&self) -> Option<&crate::gpu::Gpu> {
        None
    }
}

/// What a [`Processor`] needs to know to plan a run.
#[derive(Clone, Copy)]
pub(crate) struct Workload<'a> {
    pub program: &'a Program,
    pub sizes: &'a [Size],
    pub topology: Topology,
    pub tuning: Tuning,
}

/// The part of a plan that a [`Processor`] decides.
pub(crate) struct Strategy {
    pub tiling: Tiling,
    pub geometry: Option<Geometry>,
    pub lookup_rows: u32,
    pub pace: Pace,
    pub generates_starts: bool,
}

/// How steps are grouped into passes, and passes into batches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// The most steps in a pass. It is odd.
    pub fused_steps: u32,
    /// Whether each length of pass is a kernel of its own to compile, so that only a few lengths are used.
    pub few_lengths: bool,
    /// The cells that a batch may pass over, in all its passes together. It takes a fraction of a second, so that
    /// the user sees progress and can stop the run.
    pub cells_in_batch: u64,
}

impl Plan {
    pub fn new(
        processor: &impl Processor,
        program: Program,
        sizes: &[Size],
        topology: Topology,
        tuning: Tuning,
        skip: bool,
    ) -> Self {
        let program = program.fitted(sizes, topology);
        let Strategy { tiling, geometry, lookup_rows, mut pace, generates_starts } =
            processor.choose_strategy(Workload { program: &program, sizes, topology, tuning });
        let widest = sizes.iter().map(|size| size.width).max().unwrap_or(1);
        let mut tiling = tiling.fitted(&program.encoding, widest);
        tiling.tile_rows = tuning
            .tile_rows
            .map_or(tiling.tile_rows, |rows| rows.clamp(tiling.ghost_width, tiling.tile_rows));
        tiling.buffer_words = tuning.buffer_words.unwrap_or(tiling.buffer_words);
        // Drawing takes far longer than loading and storing, so a fused pass would only add draws for its ghost cells.
        if topology.has_odd_seams() || program.has_draws {
            pace.fused_steps = 1;
        }
        Self {
            program,
            topology,
            corner: Point::default(),
            tiling,
            geometry,
            lookup_rows,
            pace,
            generates_starts,
            skip,
            is_cautious: tuning.is_cautious,
        }
    }

    /// Whether passes may skip what repeats. The events of a skipped pass would go uncounted, and the rounds of a
    /// resident world overwrite the back before they could compare with it.
    pub fn may_skip_repeats(&self) -> bool {
        let counts_events =
            |counter: &Counter| matches!(counter, Counter::EventsInStep | Counter::EventsInRun);
        self.skip && !self.is_resident() && !self.program.counters.iter().any(counts_events)
    }

    /// Whether a pass takes several rounds of the kernel, over a world that one workgroup holds.
    pub fn is_resident(&self) -> bool {
        self.geometry.is_some_and(|geometry| self.pace.fused_steps > geometry.steps())
    }
}

impl Workload<'_> {
    /// How far a pass reads past its tile.
    pub fn ghost_width(&self) -> u32 {
        GHOST_WIDTH.max(self.program.rule.range())
    }

    pub fn largest_world(&self) -> Size {
        self.sizes.iter().copied().max_by_key(|size| size.cells()).unwrap_or(Size::new(1, 1))
    }
}

impl Pace {
    /// The length of the next pass, with this many steps to go. It is odd.
    pub fn pass_length(self, steps_left: u64) -> u32 {
        let most = steps_left.min(self.fused_steps.into()) as u32;
        if self.few_lengths {
            [self.fused_steps, 5].into_iter().find(|&steps| steps <= most).unwrap_or(1)
        } else {
            (most - 1) | 1
        }
    }
}
