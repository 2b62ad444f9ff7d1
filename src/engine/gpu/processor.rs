//! How work is cut up for an adapter.

use super::lookup::{cells_in_invocation, rows_in_invocation};
use super::shapes::Needs;
use super::{tuned, wide};
use crate::engine::Tuning;
use crate::engine::packed::costs::Costs;
use crate::engine::packed::geometry::{Cooperative, Geometry};
use crate::engine::packed::plan::{Pace, Plan, Processor, Strategy, Workload};
use crate::engine::packed::program::{Compiled, Logic, Lookup, Program};
use crate::error::Result;
use crate::field::layout::Tiling;
use crate::gpu::Gpu;

/// Invocations in a workgroup of every kernel but the bit-sliced ones.
pub(super) const GROUP: u32 = 64;
/// WebGPU's limit on workgroups along one dimension.
pub(super) const MAX_GROUPS: u32 = 65_535;
/// Consecutive tiles that one invocation of `prepare` schedules.
pub(super) const TILES_IN_INVOCATION: u32 = 8;
/// The most words of a run that one invocation of `gather` copies.
pub(super) const GATHER_CHUNK: u32 = 64;

/// Work is reckoned in gates on one cell. This is one turn of a table's loop on one cell, in that unit.
const LOOKUP_WORK: u64 = 1 << 9;
/// The most steps in a pass over a resident world. It keeps a software adapter within its limit on turns of loops.
const RESIDENT_STEPS: u32 = 1023;
/// A start with fewer cells is made on the host in less time than its kernel takes to compile.
const CELLS_WORTH_GENERATING: u64 = 1 << 22;

impl Processor for Gpu {
    fn check_program(&self, program: &Program) -> Result<()> {
        if let Compiled::Wide(stencil) = &program.compiled { wide::check(stencil) } else { Ok(()) }
    }

    fn costs(&self, tuning: Tuning) -> Costs {
        if is_hardware(self, tuning) { Costs::HARDWARE_GPU } else { Costs::SOFTWARE_ADAPTER }
    }

    fn choose_strategy(&self, workload: Workload) -> Strategy {
        let Workload { program, tuning, .. } = workload;
        let (buffer_words, ghost_width) = (self.binding_words(), workload.ghost_width());
        let tiles = |tile_words, tile_rows, buffer_tiles: u32| Tiling {
            tile_words,
            tile_rows,
            ghost_width,
            buffer_words,
            buffer_tiles: buffer_tiles.min(MAX_GROUPS),
        };
        let is_hardware = is_hardware(self, tuning);
        let (mut tiling, geometry, fused_steps) = match &program.compiled {
            Compiled::Logic(logic) => {
                let (geometry, fused_steps) = geometry_for(self, workload, logic, is_hardware);
                (tiles(geometry.tile_words(), geometry.tile_rows(), MAX_GROUPS), Some(geometry), fused_steps)
            }
            Compiled::Lookup(_) => {
                let (tile_words, tile_rows) = (2, 32);
                // A list of deferred cells takes two words for each invocation, and must fit one binding too.
                let tiles_in_list =
                    buffer_words / (4 * tile_words * tile_rows * (32 / cells_in_invocation(program)));
                (tiles(tile_words, tile_rows, tiles_in_list), None, 1)
            }
            Compiled::Wide(stencil) => {
                let (tile_words, tile_rows) = wide::tile_size(stencil, workload.largest_world(), is_hardware);
                let tiling = tiles(tile_words, tile_rows, MAX_GROUPS);
                (tiles(tile_words, tile_rows, wide::tiles_in_scratch(stencil, tiling)), None, 1)
            }
        };
        // A batch is one submission, and a pass over one buffer cannot be cut, so neither may be too much work.
        let pass_work = tile_work(program, tiling) * u64::from(fused_steps);
        tiling.buffer_tiles =
            (work_in_submission(self) / pass_work).max(4).min(tiling.buffer_tiles.into()) as u32;
        let work_in_batch = match (is_hardware, fused_steps) {
            (false, _) => 1 << 35,
            // A resident world keeps only one of the GPU's many cores busy.
            (true, RESIDENT_STEPS) => work_in_submission(self) / 64,
            (true, _) => work_in_submission(self),
        };
        let cells_in_batch = work_in_batch / (cell_work(program) * u64::from(fused_steps));
        let few_lengths = matches!(geometry, Some(Geometry::Sweep { .. }));
        Strategy {
            tiling,
            geometry,
            lookup_rows: rows_in_invocation(program, is_hardware),
            pace: Pace { fused_steps, few_lengths, cells_in_batch },
            // A software adapter runs on the host's own cores, and lacks their 64-bit multiplication.
            generates_starts: tuning.as_hardware
                || is_hardware && workload.largest_world().cells() >= CELLS_WORTH_GENERATING,
        }
    }

    fn shares_memory(&self) -> bool {
        !self.has_own_memory()
    }

    fn free_bytes(&self) -> Option<u64> {
        if self.has_own_memory() { self.free_memory() } else { crate::platform::free_bytes() }
    }

    fn gpu(&self) -> Option<&Gpu> {
        Some(self)
    }
}

fn is_hardware(gpu: &Gpu, tuning: Tuning) -> bool {
    tuning.as_hardware || !gpu.is_software()
}

/// The geometry, and the most steps in a pass.
fn geometry_for(gpu: &Gpu, workload: Workload, logic: &Logic, is_hardware: bool) -> (Geometry, u32) {
    let Workload { program, sizes, topology, tuning } = workload;
    let needs = Needs::new(program, logic, gpu.device.limits()).with_subgroups_of(gpu);
    let size = workload.largest_world();
    let chosen = tuning.geometry.or_else(|| tuned::best(gpu, &needs, size));
    let default = || if is_hardware { needs.for_hardware(size) } else { needs.for_software(size) };
    let geometry = match (chosen.unwrap_or_else(default), tuning.fused_steps) {
        (Geometry::Sweep { tile_rows, across, .. }, Some(steps)) => {
            Geometry::Sweep { tile_rows, across, steps }
        }
        (geometry, _) => geometry,
    };
    let may_reside = sizes.len() == 1
        && gpu.can_share_storage()
        && topology.is_plain()
        && !program.has_draws
        && (tuning.tile_rows, tuning.buffer_words, tuning.fused_steps) == (None, None, None);
    match geometry {
        Geometry::Cooperative(shape) if may_reside && holds_world(shape, size) => (geometry, RESIDENT_STEPS),
        _ => (geometry, tuning.fused_steps.map_or(geometry.steps(), |steps| steps.min(geometry.steps()))),
    }
}

/// Whether one workgroup takes the whole world in every pass that it is awake. With up to three tiles in one row, each
/// is next to all the others, so they sleep and wake together.
fn holds_world(shape: Cooperative, size: crate::field::Size) -> bool {
    let geometry = Geometry::Cooperative(shape);
    let across = size.width.div_ceil(32 * geometry.tile_words());
    across <= shape.across.min(3) && size.height <= geometry.tile_rows() && shape.steps >= 3
}

/// About a tenth of a second on a weak GPU of the adapter's kind, so that no driver takes a submission for a hang.
pub(super) fn work_in_submission(gpu: &Gpu) -> u64 {
    match gpu.adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 1 << 42,
        // No watchdog times a software adapter.
        wgpu::DeviceType::Cpu => 1 << 40,
        _ => 1 << 39,
    }
}

/// The work in one step of one tile.
pub(super) fn tile_work(program: &Program, tiling: Tiling) -> u64 {
    u64::from(tiling.tile_words * 32 * tiling.tile_rows) * cell_work(program)
}

/// The work in one step of one cell.
fn cell_work(program: &Program) -> u64 {
    match &program.compiled {
        Compiled::Logic(logic) => logic.as_circuit().0.cost().max(1).into(),
        Compiled::Lookup(Lookup::Levels(table)) => {
            LOOKUP_WORK * (2 + table.levels.len() + table.draws.len()) as u64
        }
        Compiled::Lookup(Lookup::Walk(walk)) => LOOKUP_WORK * u64::from(walk.cost().max(1)),
        Compiled::Wide(stencil) => wide::cell_work(stencil),
    }
}

/// The invocations that share the counting of one tile. Tiles are tall only where there are many invocations to fill.
pub(super) fn count_slices(plan: &Plan) -> u32 {
    if matches!(plan.geometry, Some(Geometry::Cooperative(_)))
        || matches!(plan.program.compiled, Compiled::Wide(_))
    {
        plan.tiling.tile_rows.div_ceil(32)
    } else {
        1
    }
}

/// The workgroups that fill the ghost cells of one row of tiles, with about one row per invocation.
pub(super) fn ghost_groups(plan: &Plan) -> u32 {
    plan.tiling.tile_rows.div_ceil(GROUP)
}
