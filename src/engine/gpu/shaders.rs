//! The source of each kernel, for one plan.

use super::tuning::{self, GROUP};
use crate::engine::packed::machine::{Plan, STABLE, WAS_QUIET};
use crate::engine::packed::program::{Algorithm, Logic, Lookup};
use crate::gpu::shader::{Shader, wgsl};
use crate::rule::Rule;
use crate::rule::circuit::{self, Circuit, Op};
use crate::rule::table::{Answer, Levels};

/// Where each count lies among the counters. All but the void are cleared before each pass.
pub(super) const VOID: u32 = 0;
pub(super) const BORN: u32 = 2;
pub(super) const FOLDED: u32 = 4;
pub(super) const AWAKE: u32 = 6;
pub(super) const COUNTER_WORDS: u32 = 7;

/// A sweep's invocations are long, so small workgroups spread a few tiles over more of the device.
const SWEEP_GROUP: u32 = 32;

fn base(label: &'static str, plan: &Plan) -> Shader {
    Shader::new(label)
        .constant("GROUP", GROUP)
        .layout(&plan.program.encoding, plan.tiling)
        .include(wgsl!("step/work.wgsl"))
}

fn for_pass(label: &'static str, plan: &Plan) -> Shader {
    let (tiles_in_group, groups_in_tile) = match plan.program.algorithm {
        Algorithm::Logic(_) => (SWEEP_GROUP, 1),
        Algorithm::Lookup(_) => (1, invocations_in_tile(plan).div_ceil(GROUP)),
    };
    base(label, plan).constants([
        ("SKIP", plan.skip.into()),
        ("STABLE", STABLE),
        ("WAS_QUIET", WAS_QUIET),
        ("TILES_IN_GROUP", tiles_in_group),
        ("GROUPS_IN_TILE", groups_in_tile),
    ])
}

/// For a lookup kernel.
pub(super) fn invocations_in_tile(plan: &Plan) -> u32 {
    plan.tiling.tile_words * plan.tiling.tile_rows * 32 / tuning::cells_in_invocation(&plan.program)
}

fn with_counters(shader: Shader, plan: &Plan) -> Shader {
    shader
        .constant("PULSE", matches!(plan.program.rule, Rule::Pulse(_)))
        .include(wgsl!("common/counters.wgsl"))
}

fn with_marks(shader: Shader, plan: &Plan) -> Shader {
    let linked =
        ["LINKED_0", "LINKED_1", "LINKED_2", "LINKED_3"].into_iter().zip(plan.program.linked_codes().words());
    shader.constants(linked).include(wgsl!("step/marks.wgsl"))
}

pub(super) fn schedule(plan: &Plan) -> Shader {
    for_pass("schedule", plan).constant("AWAKE", AWAKE).include(wgsl!("step/schedule.wgsl"))
}

pub(super) fn step(plan: &Plan, steps: u32) -> Shader {
    match &plan.program.algorithm {
        Algorithm::Logic(logic) => sweep(plan, logic, steps),
        Algorithm::Lookup(lookup) => look_up(plan, lookup),
    }
}

fn sweep(plan: &Plan, logic: &Logic, steps: u32) -> Shader {
    let shader = with_counters(for_pass("sweep", plan), plan)
        .constants([("STEPS", steps), ("VOID", VOID), ("BORN", BORN), ("FOLDED", FOLDED)])
        .include(wgsl!("step/strip.wgsl"));
    let shader = match logic {
        Logic::Pulse { pulse, packing } => shader
            .constants([("EXPOSURE_BITS", packing.exposure_bits), ("COLOUR_BITS", packing.colour_bits)])
            .include(&circuit_function(&circuit::exposure(pulse, *packing)))
            .include(wgsl!("step/pulse.wgsl")),
        Logic::Circuit(circuit) => {
            shader.include(&circuit_function(circuit)).include(wgsl!("step/circuit.wgsl"))
        }
    };
    shader.include(wgsl!("step/sweep.wgsl"))
}

fn circuit_function(circuit: &Circuit) -> String {
    let mut text = format!(
        "fn circuit(above: Row, here: Row, below: Row) -> array<Strip, {}> {{\n",
        circuit.outputs.len()
    );
    for (wire, gate) in circuit.gates.iter().enumerate() {
        let [a, b, c] =
            [0, 1, 2].map(|input| gate.inputs.get(input).map_or(String::new(), |wire| format!("w{wire}")));
        let value = match gate.op {
            Op::Zero => "Strip()".into(),
            Op::Cell { row, plane } => {
                format!("{}.planes[{plane}]", ["above", "here", "below"][usize::from(row)])
            }
            Op::West => format!("west({a})"),
            Op::East => format!("east({a})"),
            Op::Not => format!("~{a}"),
            Op::And => format!("{a} & {b}"),
            Op::AndNot => format!("{a} & ~{b}"),
            Op::Or => format!("{a} | {b}"),
            Op::Xor => format!("{a} ^ {b}"),
            Op::Xor3 => format!("{a} ^ {b} ^ {c}"),
            Op::Majority => format!("majority({a}, {b}, {c})"),
            Op::Count { bit } => format!("count_ring({a}, {b}, {c})[{bit}]"),
            Op::Choose => format!("choose({a}, {b}, {c})"),
        };
        text += &format!("    let w{wire} = {value};\n");
    }
    let outputs: Vec<_> = circuit.outputs.iter().map(|wire| format!("w{wire}")).collect();
    text + &format!("    return array({});\n}}\n", outputs.join(", "))
}

fn look_up(plan: &Plan, lookup: &Lookup) -> Shader {
    let shader = with_marks(for_pass("lookup", plan), plan)
        .constants(Answer::CONSTANTS)
        .constant("CELLS", tuning::cells_in_invocation(&plan.program))
        .constant("DEFERS", plan.program.can_defer);
    let shader = match lookup {
        Lookup::Levels(table) => shader.include(&levels_function(table)),
        Lookup::Walk(walk) => {
            let end = walk.words().len() as u32;
            shader
                .constants([("STATE_OF_CODE", end), ("CODE_OF_STATE", end + 256)])
                .include(&walk.shader())
                .include(wgsl!("step/walk_codes.wgsl"))
        }
    };
    shader.include(wgsl!("step/lookup.wgsl"))
}

fn levels_function(table: &Levels) -> String {
    let mut text = String::from("fn look_up(codes: array<u32, 9>) -> u32 {\n    var entry = 0u;\n");
    for level in &table.levels {
        let terms: String =
            level.iter().map(|(place, weight)| format!(" + codes[{place}] * {weight}u")).collect();
        text += &format!("    entry = table[entry{terms}];\n");
    }
    text + "    return entry;\n}\n"
}

/// What the lookup kernel finds in `table`.
pub(super) fn table_words(plan: &Plan) -> Vec<u32> {
    match &plan.program.algorithm {
        Algorithm::Logic(_) => Vec::new(),
        Algorithm::Lookup(Lookup::Levels(table)) => table.entries.clone(),
        Algorithm::Lookup(Lookup::Walk(walk)) => {
            let mut maps = [0; 512];
            for (code, &state) in plan.program.encoding.states.iter().enumerate() {
                maps[code] = state.into();
                maps[256 + usize::from(state)] = code as u32;
            }
            [walk.words(), &maps].concat()
        }
    }
}

pub(super) fn wrap(plan: &Plan) -> Shader {
    base("wrap", plan).include(wgsl!("step/wrap.wgsl"))
}

pub(super) fn census(plan: &Plan) -> Shader {
    with_counters(base("census", plan), plan).include(wgsl!("step/census.wgsl"))
}

pub(super) fn linked(plan: &Plan) -> Shader {
    with_marks(base("linked", plan), plan).include(wgsl!("step/linked.wgsl"))
}

pub(super) fn gather(plan: &Plan) -> Shader {
    base("gather", plan).include(wgsl!("step/gather.wgsl"))
}

pub(super) fn scatter() -> Shader {
    Shader::new("scatter").constant("GROUP", GROUP).include(wgsl!("step/scatter.wgsl"))
}
