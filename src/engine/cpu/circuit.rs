//! An interpreter for circuits. It applies one gate at a time to a whole chunk, so that choosing the gate costs little.

use fearless_simd::prelude::*;

use super::bits::{Bits, add, choose, total};
use super::chunk::{Chunk, WorkArea};
use super::scratch::{Layer, Workspace, spare_origin};
use crate::rule::circuit::{COUNT_BITS, Circuit, Op, Wire};

/// The spare chunks that [`count_ring`] uses. Those after them hold wires.
const COUNT_SPARES: usize = 2;

/// The chunk that holds a wire's values.
#[derive(Clone, Copy, PartialEq)]
enum Operand {
    /// A plane, from one of the first three rows of its chunk on.
    Plane {
        plane: usize,
        row: usize,
    },
    Spare(usize),
}

impl Operand {
    /// Stands for an input or an output that a gate does not have.
    const UNUSED: Self = Self::Spare(0);

    #[inline(always)]
    fn chunk<'a, S: Simd>(self, workspace: &Workspace<'a, S>) -> Chunk<'a, S> {
        workspace.chunk_at(match self {
            Self::Plane { plane, row } => {
                Layer::Plane(plane).origin() + row * workspace.stride() - workspace.lag()
            }
            Self::Spare(index) => spare_origin(index),
        })
    }
}

struct Instruction {
    /// [`Op::Cell`] copies its input.
    op: Op,
    inputs: [Operand; 3],
    /// Only a count has more than one.
    outputs: [Operand; COUNT_BITS],
}

/// A circuit as a list of instructions, with a chunk assigned to each wire.
pub(super) struct Interpreter {
    instructions: Vec<Instruction>,
    /// The spare chunks that it uses.
    pub spares: usize,
}

impl Interpreter {
    /// A spare chunk is reused once the last gate that reads its wire has run.
    pub fn new(circuit: &Circuit) -> Self {
        let gates = &circuit.gates;
        let mut last_use = vec![0; gates.len()];
        for (wire, gate) in gates.iter().enumerate() {
            gate.inputs.iter().for_each(|&input| last_use[input] = wire);
        }
        circuit.outputs.iter().for_each(|&wire| last_use[wire] = usize::MAX);

        let mut interpreter = Self { instructions: Vec::new(), spares: COUNT_SPARES };
        let mut operands = vec![Operand::UNUSED; gates.len()];
        let mut free = Vec::new();
        for (wire, gate) in gates.iter().enumerate() {
            let mut inputs = [Operand::UNUSED; 3];
            inputs.iter_mut().zip(&gate.inputs).for_each(|(operand, &input)| *operand = operands[input]);
            if let Op::Cell { row, plane } = gate.op {
                inputs[0] = Operand::Plane { plane: plane.into(), row: row.into() };
                // A plane is read where it lies, unless it is an output: those are read while planes are overwritten.
                if last_use[wire] != usize::MAX {
                    operands[wire] = inputs[0];
                }
            }
            if operands[wire] == Operand::UNUSED {
                let mut outputs = [Operand::UNUSED; COUNT_BITS];
                let mut unread = Vec::new();
                for (output, result) in outputs.iter_mut().zip(results_of(circuit, wire)) {
                    *output = free.pop().unwrap_or_else(|| interpreter.new_spare());
                    match result {
                        Some(result) => operands[result] = *output,
                        None => unread.push(*output),
                    }
                }
                free.extend(unread);
                interpreter.instructions.push(Instruction { op: gate.op, inputs, outputs });
            }
            for (operand, &input) in inputs.iter().zip(&gate.inputs) {
                if last_use[input] == wire && matches!(operand, Operand::Spare(_)) && !free.contains(operand)
                {
                    free.push(*operand);
                }
            }
        }
        for (plane, &wire) in circuit.outputs.iter().enumerate() {
            interpreter.instructions.push(Instruction {
                op: Op::Cell { row: 0, plane: 0 },
                inputs: [operands[wire]; 3],
                outputs: [Operand::Plane { plane, row: 0 }; COUNT_BITS],
            });
        }
        interpreter
    }

    fn new_spare(&mut self) -> Operand {
        self.spares += 1;
        Operand::Spare(self.spares - 1)
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, workspace: Workspace<S>) {
        let Workspace { simd, area, .. } = workspace;
        for Instruction { op, inputs, outputs } in &self.instructions {
            let (a, b, c) =
                (inputs[0].chunk(&workspace), inputs[1].chunk(&workspace), inputs[2].chunk(&workspace));
            let output = outputs[0].chunk(&workspace);
            macro_rules! fill {
                (|$at:pat_param| $value:expr) => {
                    for group in area.outputs::<S>() {
                        for at in group {
                            let $at = at;
                            output.set(at, $value);
                        }
                    }
                };
            }
            match op {
                Op::Zero => fill!(|_| Bits::splat(simd, 0)),
                Op::Cell { .. } => fill!(|at| a.get(at)),
                Op::West => fill!(|at| a.across(at)[0]),
                Op::East => fill!(|at| a.across(at)[2]),
                Op::Not => fill!(|at| !a.get(at)),
                Op::And => fill!(|at| a.get(at) & b.get(at)),
                Op::AndNot => fill!(|at| a.get(at) & !b.get(at)),
                Op::Or => fill!(|at| a.get(at) | b.get(at)),
                Op::Xor => fill!(|at| a.get(at) ^ b.get(at)),
                Op::Xor3 => fill!(|at| add(a.get(at), b.get(at), c.get(at)).0),
                Op::Majority => fill!(|at| add(a.get(at), b.get(at), c.get(at)).1),
                Op::Choose => fill!(|at| choose(a.get(at), b.get(at), c.get(at))),
                Op::Count { .. } => {
                    let [twos, fours, eights] = [
                        outputs[1].chunk(&workspace),
                        outputs[2].chunk(&workspace),
                        outputs[3].chunk(&workspace),
                    ];
                    let spares = [workspace.spares().get(0), workspace.spares().get(1)];
                    count_ring(area, [a, b, c], spares, [output, twos, fours, eights]);
                }
            }
        }
    }
}

/// Finds the bits of the number of neighbours in which a value is set. It sums each column first.
#[inline(always)]
fn count_ring<S: Simd>(
    area: WorkArea,
    [above, here, below]: [Chunk<S>; 3],
    [ones, twos]: [Chunk<S>; COUNT_SPARES],
    outputs: [Chunk<S>; COUNT_BITS],
) {
    for group in area.outputs::<S>() {
        for at in group {
            let (low, high) = add(above.get(at), here.get(at), below.get(at));
            ones.set(at, low);
            twos.set(at, high);
        }
    }
    for group in area.outputs::<S>() {
        for at in group {
            let (north, south, ones, twos) = (above.get(at), below.get(at), ones.across(at), twos.across(at));
            let count = total([ones[0], ones[2], north ^ south], [twos[0], twos[2], north & south]);
            for bit in 0..COUNT_BITS {
                outputs[bit].set(at, count[bit]);
            }
        }
    }
}

/// The wires that the instruction for this wire computes. A count computes all of its bits, and `None` stands for a
/// bit that no gate reads.
fn results_of(circuit: &Circuit, wire: Wire) -> Vec<Option<Wire>> {
    let gate = &circuit.gates[wire];
    let bit_of_count = |bit| {
        circuit.gates.iter().position(|other| other.op == Op::Count { bit } && other.inputs == gate.inputs)
    };
    match gate.op {
        Op::Count { .. } => (0..COUNT_BITS as u8).map(bit_of_count).collect(),
        _ => vec![Some(wire)],
    }
}
