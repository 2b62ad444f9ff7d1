//! Runs a circuit a gate at a time over a chunk of rows, which makes choosing the gate cost little.

use fearless_simd::Simd;

use super::strip::{Bits, CHUNK, Lines, choose, east, get, majority, set, west, window};
use crate::rule::circuit::{Circuit, Op};

/// Where a gate finds a chunk of values among the scratch's lines.
#[derive(Clone, Copy, Default)]
struct Operand {
    line: usize,
    /// All ones for a plane, whose chunk moves down the tile; zero for a temporary.
    moves: usize,
}

impl Operand {
    #[inline(always)]
    fn at(self, row: usize) -> usize {
        self.line + (row & self.moves)
    }
}

struct Instruction {
    op: Op,
    inputs: [Operand; 3],
    output: usize,
}

/// A circuit with a place for each wire. Temporaries come first in the scratch, and the planes after them.
pub(super) struct Routine {
    instructions: Vec<Instruction>,
    /// The first line of each output, all among the temporaries.
    pub outputs: Vec<usize>,
    /// The lines that the temporaries take.
    pub lines: usize,
}

impl Routine {
    /// `plane_lines` is the distance from a plane to the next.
    pub fn new(circuit: &Circuit, plane_lines: usize) -> Self {
        let mut last_use = vec![0; circuit.gates.len()];
        for (wire, gate) in circuit.gates.iter().enumerate() {
            gate.inputs.iter().for_each(|&input| last_use[input] = wire);
        }
        circuit.outputs.iter().for_each(|&wire| last_use[wire] = usize::MAX);

        let mut routine = Self { instructions: Vec::new(), outputs: Vec::new(), lines: 0 };
        let (mut operands, mut free) = (Vec::<Operand>::new(), Vec::new());
        for (wire, gate) in circuit.gates.iter().enumerate() {
            let mut inputs = [Operand::default(); 3];
            if let Op::Cell { row, plane } = gate.op {
                inputs[0] =
                    Operand { line: usize::from(plane) * plane_lines + usize::from(row), moves: usize::MAX };
                // An output is copied, since the planes are overwritten while the outputs are read.
                if last_use[wire] != usize::MAX {
                    operands.push(inputs[0]);
                    continue;
                }
            }
            for (operand, &input) in inputs.iter_mut().zip(&gate.inputs) {
                *operand = operands[input];
                if last_use[input] == wire && operand.moves == 0 && !free.contains(&operand.line) {
                    free.push(operand.line);
                }
            }
            let output = free.pop().unwrap_or_else(|| {
                routine.lines += CHUNK;
                routine.lines - CHUNK
            });
            operands.push(Operand { line: output, moves: 0 });
            routine.instructions.push(Instruction { op: gate.op, inputs, output });
        }
        let inputs = routine.instructions.iter_mut().flat_map(|instruction| &mut instruction.inputs);
        inputs.for_each(|operand| operand.line += routine.lines & operand.moves);
        routine.outputs = circuit.outputs.iter().map(|&wire| operands[wire].line).collect();
        routine
    }

    /// Computes the outputs for the chunk whose row above is `row`.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, lines: &Lines, row: usize) {
        for instruction in &self.instructions {
            let [a, b, c] = instruction.inputs;
            let (a, b, c) = (
                window::<CHUNK>(lines, a.at(row)),
                window::<CHUNK>(lines, b.at(row)),
                window::<CHUNK>(lines, c.at(row)),
            );
            let output = window::<CHUNK>(lines, instruction.output);
            macro_rules! each_row {
                (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
                    for index in 0..CHUNK {
                        let ($a, $b, $c): (Bits<S>, Bits<S>, Bits<S>) =
                            (get(simd, &a[index]), get(simd, &b[index]), get(simd, &c[index]));
                        set(&output[index], $value);
                    }
                };
            }
            match instruction.op {
                Op::Zero => each_row!(|a, _, _| a & 0),
                Op::Cell { .. } => each_row!(|a, _, _| a),
                Op::West => each_row!(|a, _, _| west(a)),
                Op::East => each_row!(|a, _, _| east(a)),
                Op::Not => each_row!(|a, _, _| !a),
                Op::And => each_row!(|a, b, _| a & b),
                Op::AndNot => each_row!(|a, b, _| a & !b),
                Op::Or => each_row!(|a, b, _| a | b),
                Op::Xor => each_row!(|a, b, _| a ^ b),
                Op::Xor3 => each_row!(|a, b, c| a ^ b ^ c),
                Op::Majority => each_row!(|a, b, c| majority(a, b, c)),
                Op::Choose => each_row!(|a, b, c| choose(a, b, c)),
            }
        }
    }
}
