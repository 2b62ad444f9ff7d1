//! How work is cut up for an adapter.

use crate::engine::Tuning;
use crate::engine::packed::program::{Algorithm, Lookup, Program};
use crate::field::Size;
use crate::field::layout::Tiling;
use crate::gpu::Gpu;

/// Invocations in a workgroup.
pub(super) const GROUP: u32 = 64;
/// WebGPU's limit on workgroups along one dimension.
pub(super) const MAX_GROUPS: u32 = 65_535;

/// Work is reckoned in gates on one cell. A hardware GPU does this much in well under a second, so no driver
/// takes a submission for a hang.
pub(super) const WORK_IN_SUBMISSION: u64 = 1 << 40;
/// One turn of a table's loop on one cell, in that unit.
const LOOKUP_WORK: u64 = 1 << 9;

pub(super) fn tune(gpu: &Gpu, program: &Program, largest: Size, tuning: Tuning) -> (Tiling, u32) {
    let buffer_words = gpu.binding_words();
    let Algorithm::Logic(logic) = &program.algorithm else {
        let (tile_words, tile_rows) = (2, 32);
        let tile_work = u64::from(tile_words * 32 * tile_rows) * cell_work(program);
        // A list of deferred cells takes two words for each invocation, and must fit one binding too.
        let tiles_in_list = buffer_words / (4 * tile_words * tile_rows * (32 / cells_in_invocation(program)));
        let buffer_tiles = (WORK_IN_SUBMISSION / tile_work).min(MAX_GROUPS.min(tiles_in_list).into()) as u32;
        return (Tiling { tile_words, tile_rows, buffer_words, buffer_tiles }, 1);
    };
    let (tile_rows, most_steps, most_gates) = match (gpu.is_software(), largest.cells()) {
        // Memory is a software adapter's bottleneck, but it takes a second to compile a long pipeline.
        (true, 0..0x4_0000) => (32, 1, 0),
        (true, 0x4_0000..0x10_0000) => (64, 5, 600),
        (true, 0x10_0000..0x20_0000) => (128, 15, 500),
        (true, _) => (256, 15, 2400),
        // A real GPU needs many invocations, and has registers for only a few stages.
        (false, 0..0x400_0000) => (16, 3, 300),
        (false, _) => (32, 3, 300),
    };
    let fitting =
        [15, 7, 5, 3].into_iter().find(|&steps| steps <= most_steps && steps * logic.gates() <= most_gates);
    let tiling = Tiling { tile_words: 3, tile_rows, buffer_words, buffer_tiles: MAX_GROUPS };
    (tiling, tuning.fused_steps.or(fitting).unwrap_or(1))
}

/// The work in one step of one cell.
pub(super) fn cell_work(program: &Program) -> u64 {
    match &program.algorithm {
        Algorithm::Logic(logic) => logic.gates().into(),
        Algorithm::Lookup(Lookup::Levels(table)) => LOOKUP_WORK * (2 + table.levels.len() as u64),
        Algorithm::Lookup(Lookup::Walk(walk)) => LOOKUP_WORK * u64::from(walk.cost().max(1)),
    }
}

/// A walk is long, and a software adapter limits the turns of all an invocation's loops together.
pub(super) fn cells_in_invocation(program: &Program) -> u32 {
    if matches!(program.algorithm, Algorithm::Lookup(Lookup::Walk(_))) { 1 } else { 32 }
}
