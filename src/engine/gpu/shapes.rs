//! Which shapes of bit-sliced kernel suit a circuit on a device: the defaults, and the candidates for tuning.

use super::circuit::seen_planes;
use crate::engine::Tuning;
use crate::engine::packed::costs::Costs;
use crate::engine::packed::geometry::{Cooperative, Geometry, Trade};
use crate::engine::packed::program::{Compiled, Logic, Program};
use crate::field::Size;
use crate::field::layout::GHOST_WIDTH;
use crate::gpu::Gpu;
use crate::setup::Setup;

/// The longest pass that the ghost cells allow.
const STEPS: u32 = GHOST_WIDTH - 1;
/// About what it takes to keep a large GPU busy.
pub(crate) const ENOUGH_INVOCATIONS: u64 = 50_000;
/// The most words of cells that an invocation keeps by default. The gates need about as many registers again, and up
/// to 128 leave a GPU enough waves to hide its barriers.
const REGISTER_WORDS: u32 = 72;
/// The most gates in the body of the loop over steps by default, so that it stays in the instruction cache.
const LOOP_GATES: u32 = 2400;
/// Invocations in a workgroup by default. It is also all that WebGPU promises.
const GROUP: u32 = 256;
/// A sweep's invocations are long, so its workgroups are as small as can run at full speed, to share the tiles out
/// evenly: one warp of a GPU, or one SIMD register of a software adapter.
const WARP: u32 = 32;
const SOFTWARE_LANES: u32 = 8;

/// Words, rows and invocations down a tile. The first waste the least on margins, and the last make the most
/// invocations and need the fewest registers.
const BLOCKS: [[u32; 3]; 9] = [
    [8, 8, 64],
    [8, 4, 64],
    [4, 8, 64],
    [4, 4, 64],
    [4, 2, 128],
    [4, 2, 64],
    [4, 2, 48],
    [4, 1, 128],
    [4, 1, 64],
];

/// What a circuit asks of a kernel, and what the device allows.
pub(crate) struct Needs {
    /// The planes that stay in registers from step to step, with one for gathering events.
    pub held_planes: u32,
    /// The planes that invocations trade.
    pub seen_planes: u32,
    pub gates: u32,
    /// The most steps in a pass.
    steps: u32,
    limits: wgpu::Limits,
    /// The fewest and the most invocations in a subgroup, if the device has shuffles.
    subgroup_sizes: Option<[u32; 2]>,
}

impl Needs {
    /// `None` if the rule runs through a table, which has no shapes to choose from.
    pub fn of(setup: &Setup, limits: wgpu::Limits) -> Option<Self> {
        let program =
            Program::new(setup.rule.clone(), setup.cell_kinds(), Tuning::default(), Costs::HARDWARE_GPU);
        let Compiled::Logic(logic) = &program.compiled else { return None };
        Some(Self::new(&program, logic, limits))
    }

    pub(super) fn new(program: &Program, logic: &Logic, limits: wgpu::Limits) -> Self {
        let (circuit, events) = logic.as_circuit();
        Self {
            held_planes: program.encoding.state_planes() + u32::from(!events.step_counters.is_empty()),
            seen_planes: seen_planes(&circuit),
            gates: circuit.cost().max(1),
            steps: if program.has_draws { 1 } else { STEPS },
            limits,
            subgroup_sizes: None,
        }
    }

    /// Allows the shapes with shuffles, if this device has those.
    pub fn with_subgroups_of(self, gpu: &Gpu) -> Self {
        let (info, has_shuffles) =
            (gpu.adapter.get_info(), gpu.device.features().contains(wgpu::Features::SUBGROUP));
        Self {
            subgroup_sizes: has_shuffles.then_some([info.subgroup_min_size, info.subgroup_max_size]),
            ..self
        }
    }

    /// Whether the kernels can run this geometry on the device. It may come from a file, so nothing is assumed.
    pub fn allow(&self, geometry: Geometry) -> bool {
        let is_within = |value: u32, most: u32| (1..=most).contains(&value);
        let is_built = match geometry {
            Geometry::Sweep { across, .. } => is_within(across, GROUP),
            Geometry::Cooperative(shape @ Cooperative { words, rows, down, across, .. }) => {
                let limits = &self.limits;
                let most =
                    limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
                let fills_subgroups = |[fewest, most]: [u32; 2]| {
                    fewest.is_multiple_of(down) && (down * across).is_multiple_of(most)
                };
                [4, 8].contains(&words)
                    && is_within(rows, 16)
                    // The first few invocations clear the counts of events.
                    && (4..=most).contains(&down)
                    && is_within(across, most / down)
                    && self.workgroup_bytes(shape) <= limits.max_compute_workgroup_storage_size
                    && (shape.trade != Trade::Shuffles || self.subgroup_sizes.is_some_and(fills_subgroups))
            }
        };
        is_built
            && is_within(geometry.steps(), self.steps)
            && geometry.steps() % 2 == 1
            && (GHOST_WIDTH..=1024).contains(&geometry.tile_rows())
    }

    fn workgroup_bytes(&self, shape: Cooperative) -> u32 {
        /// For the workgroup's counts of events.
        const OTHER_BYTES: u32 = 16;
        let traded_rows = 2 * shape.trade.areas() * shape.down * shape.across;
        traded_rows * self.seen_planes * shape.words * 4 + OTHER_BYTES
    }

    /// The shape with these blocks in the widest workgroup that the device allows, up to `most_across` tiles.
    fn widest(&self, [words, rows, down]: [u32; 3], most_across: u32) -> Option<Cooperative> {
        let shape =
            |across| Cooperative { words, rows, down, across, steps: self.steps, trade: Trade::OneArea };
        (1..=most_across).rev().map(shape).find(|&shape| self.allow(Geometry::Cooperative(shape)))
    }

    /// Saves a barrier per step, if that still leaves workgroup memory for several workgroups at once.
    fn with_spare_memory(&self, shape: Cooperative) -> Geometry {
        let doubled = Cooperative { trade: Trade::TwoAreas, ..shape };
        let is_cheap =
            self.workgroup_bytes(doubled) <= 17 << 10 && self.allow(Geometry::Cooperative(doubled));
        Geometry::Cooperative(if is_cheap { doubled } else { shape })
    }

    fn is_light(&self, [words, rows, _]: [u32; 3]) -> bool {
        words * rows * self.held_planes <= REGISTER_WORDS && words * rows * self.gates <= LOOP_GATES
    }

    /// A shape whose one workgroup holds all of a small world.
    pub fn resident(&self, size: Size) -> Option<Geometry> {
        let across = size.width.div_ceil(3 * 32);
        // Rounding the height up lets worlds of similar sizes share a kernel.
        let block = |rows: u32| [4, rows, (size.height + 2 * STEPS).next_multiple_of(64) / rows];
        let mut blocks = [2, 4, 8, 1].map(block).into_iter().filter(|&block| self.is_light(block));
        let shape = blocks.find_map(|block| {
            self.widest(block, across).filter(|shape| shape.across == across && across * shape.down <= GROUP)
        });
        shape.filter(|_| across <= 3 && self.steps == STEPS).map(|shape| self.with_spare_memory(shape))
    }

    /// The least wasteful shape that makes enough invocations. If none does, it is the shape that makes the most.
    /// Shapes with one row per invocation are left out, since they spend longer trading rows than stepping them.
    pub fn for_hardware(&self, size: Size) -> Geometry {
        let light = BLOCKS.into_iter().filter(|&block| self.is_light(block));
        let shapes: Vec<_> = light.filter_map(|block| self.widest(block, GROUP / block[2])).collect();
        let fills =
            |&&shape: &&Cooperative| Geometry::Cooperative(shape).invocations(size) >= ENOUGH_INVOCATIONS;
        let shape =
            shapes.iter().find(fills).or(shapes.iter().rfind(|shape| shape.rows > 1)).or(shapes.first());
        // A circuit too large for any of them has work enough for a sweep, which trades nothing.
        let sweep = Geometry::Sweep { tile_rows: 16, across: WARP, steps: 1 };
        self.resident(size).or(shape.map(|&shape| self.with_spare_memory(shape))).unwrap_or(sweep)
    }

    /// Barriers are slow on a software adapter, so it sweeps. Memory is its bottleneck, which calls for many steps in a
    /// pass, but a long pipeline takes it a second to compile, and a small field would not earn that back.
    pub fn for_software(&self, size: Size) -> Geometry {
        let (tile_rows, most_steps, most_gates) = match size.cells() {
            0..0x4_0000 => (32, 1, 0),
            // One step wastes little on margins, and a taller tile's draws could pass the limit on turns of loops.
            _ if self.steps == 1 => (64, 1, 0),
            0x4_0000..0x10_0000 => (64, 5, 600),
            0x10_0000..0x20_0000 => (128, 15, 500),
            _ => (256, 15, 2400),
        };
        let fitting =
            [15, 7, 5, 3].into_iter().find(|&steps| steps <= most_steps && steps * self.gates <= most_gates);
        Geometry::Sweep { tile_rows, across: SOFTWARE_LANES, steps: fitting.unwrap_or(1) }
    }

    /// Every shape that is worth timing, with both defaults. It includes those that take up to twice the registers.
    pub fn candidates(&self, size: Size) -> Vec<Geometry> {
        let mut candidates = vec![self.for_hardware(size), self.for_software(size)];
        let blocks = BLOCKS.into_iter().chain([[4, 4, 128], [8, 2, 128], [4, 8, 32], [4, 16, 32]]);
        let may_pay = |words: u32, rows: u32| {
            words * rows * self.held_planes <= 2 * REGISTER_WORDS
                && words * rows * self.gates <= 2 * LOOP_GATES
        };
        for block @ [words, rows, down] in blocks {
            if may_pay(words, rows) {
                let shapes =
                    [GROUP, 2 * GROUP].into_iter().filter_map(|group| self.widest(block, group / down));
                let both =
                    |shape| [Trade::OneArea, Trade::TwoAreas].map(|trade| Cooperative { trade, ..shape });
                candidates.extend(shapes.flat_map(both).map(Geometry::Cooperative));
            }
        }
        if let Some([down, _]) = self.subgroup_sizes {
            let blocks =
                [[8, 8], [4, 16], [4, 8], [4, 4]].into_iter().filter(|&[words, rows]| may_pay(words, rows));
            let (across, steps, trade) = (GROUP / down, self.steps, Trade::Shuffles);
            let shapes = blocks.map(|[words, rows]| Cooperative { words, rows, down, across, steps, trade });
            candidates.extend(shapes.map(Geometry::Cooperative));
        }
        let sweeps = [(16, 3), (32, 3), (64, 5), (128, 7), (256, 15)].into_iter();
        let short_enough = sweeps.filter(|&(_, steps)| steps * self.gates <= LOOP_GATES);
        candidates.extend(short_enough.map(|(tile_rows, steps)| Geometry::Sweep {
            tile_rows,
            across: WARP,
            steps,
        }));
        let mut distinct = Vec::new();
        for geometry in candidates {
            if self.allow(geometry) && !distinct.contains(&geometry) {
                distinct.push(geometry);
            }
        }
        distinct
    }
}
