//! Runs a circuit a gate at a time over a chunk of rows, which makes choosing the gate cost little.

use fearless_simd::prelude::*;

use super::strip::{Bits, CHUNK, Lines, add, choose, count_ring, east, get, set, west, window};
use crate::rule::circuit::{COUNT_BITS, Circuit, Op, Wire};

/// Where a chunk of values lies among the scratch's lines.
#[derive(Clone, Copy, Default, PartialEq)]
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
    /// Only a count has more than one.
    outputs: [Operand; COUNT_BITS],
}

/// A circuit with a place for each wire. Temporaries come first in the scratch, and the planes after them.
pub(super) struct Routine {
    instructions: Vec<Instruction>,
    /// The lines that the temporaries take.
    pub lines: usize,
}

impl Routine {
    /// `plane_lines` is the distance from a plane to the next.
    pub fn new(circuit: &Circuit, plane_lines: usize) -> Self {
        let gates = &circuit.gates;
        let in_plane =
            |plane: usize, row: usize| Operand { line: plane * plane_lines + row, moves: usize::MAX };
        let mut last_use = vec![0; gates.len()];
        for (wire, gate) in gates.iter().enumerate() {
            gate.inputs.iter().for_each(|&input| last_use[input] = wire);
        }
        circuit.outputs.iter().for_each(|&wire| last_use[wire] = usize::MAX);

        let mut routine = Self { instructions: Vec::new(), lines: 0 };
        let mut operands = vec![None::<Operand>; gates.len()];
        let mut free = Vec::new();
        for (wire, gate) in gates.iter().enumerate() {
            let mut inputs = [Operand::default(); 3];
            inputs
                .iter_mut()
                .zip(&gate.inputs)
                .for_each(|(operand, &input)| *operand = operands[input].unwrap_or_default());
            match gate.op {
                _ if operands[wire].is_some() => {}
                Op::Cell { row, plane } if last_use[wire] != usize::MAX => {
                    operands[wire] = Some(in_plane(plane.into(), row.into()))
                }
                op => {
                    // A plane that is an output is copied, since planes are overwritten while outputs are read.
                    if let Op::Cell { row, plane } = op {
                        inputs[0] = in_plane(plane.into(), row.into());
                    }
                    let mut outputs = [Operand::default(); COUNT_BITS];
                    let results = results_of(circuit, wire);
                    for (output, &result) in outputs.iter_mut().zip(&results) {
                        *output = free.pop().unwrap_or_else(|| routine.new_temporary());
                        result.inspect(|&result| operands[result] = Some(*output));
                    }
                    free.extend(
                        outputs
                            .iter()
                            .zip(results)
                            .filter(|(_, result)| result.is_none())
                            .map(|(&unused, _)| unused),
                    );
                    routine.instructions.push(Instruction { op, inputs, outputs });
                }
            }
            for (operand, &input) in inputs.iter().zip(&gate.inputs) {
                if last_use[input] == wire && operand.moves == 0 && !free.contains(operand) {
                    free.push(*operand);
                }
            }
        }
        routine.write_planes(
            circuit
                .outputs
                .iter()
                .enumerate()
                .map(|(plane, &wire)| (operands[wire].unwrap_or_default(), in_plane(plane, 0))),
        );
        let operands =
            routine.instructions.iter_mut().flat_map(|each| each.inputs.iter_mut().chain(&mut each.outputs));
        operands.for_each(|operand| operand.line += routine.lines & operand.moves);
        routine
    }

    fn new_temporary(&mut self) -> Operand {
        self.lines += CHUNK;
        Operand { line: self.lines - CHUNK, moves: 0 }
    }

    /// Ends the routine by copying each output over its plane's row above.
    fn write_planes(&mut self, copies: impl Iterator<Item = (Operand, Operand)>) {
        let copy = |(from, to)| Instruction {
            op: Op::Cell { row: 0, plane: 0 },
            inputs: [from; 3],
            outputs: [to; COUNT_BITS],
        };
        self.instructions.extend(copies.map(copy));
    }

    /// Steps the chunk whose row above is `row`.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, lines: &Lines, row: usize) {
        for Instruction { op, inputs, outputs } in &self.instructions {
            let chunk = |operand: &Operand| window::<CHUNK>(lines, operand.at(row));
            let (a, b, c, output) =
                (chunk(&inputs[0]), chunk(&inputs[1]), chunk(&inputs[2]), chunk(&outputs[0]));
            macro_rules! each_row {
                (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
                    for index in 0..CHUNK {
                        let ($a, $b, $c) = (get(simd, &a[index]), get(simd, &b[index]), get(simd, &c[index]));
                        set::<S>(&output[index], $value);
                    }
                };
            }
            match op {
                Op::Zero => each_row!(|_, _, _| Bits::splat(simd, 0)),
                Op::Cell { .. } => each_row!(|a, _, _| a),
                Op::West => each_row!(|a, _, _| west(a)),
                Op::East => each_row!(|a, _, _| east(a)),
                Op::Not => each_row!(|a, _, _| !a),
                Op::And => each_row!(|a, b, _| a & b),
                Op::AndNot => each_row!(|a, b, _| a & !b),
                Op::Or => each_row!(|a, b, _| a | b),
                Op::Xor => each_row!(|a, b, _| a ^ b),
                Op::Xor3 => each_row!(|a, b, c| add(a, b, c).0),
                Op::Majority => each_row!(|a, b, c| add(a, b, c).1),
                Op::Choose => each_row!(|a, b, c| choose(a, b, c)),
                Op::Count { .. } => {
                    let outputs = [output, chunk(&outputs[1]), chunk(&outputs[2]), chunk(&outputs[3])];
                    for index in 0..CHUNK {
                        let count =
                            count_ring(get(simd, &a[index]), get(simd, &b[index]), get(simd, &c[index]));
                        for bit in 0..COUNT_BITS {
                            set(&outputs[bit][index], count[bit]);
                        }
                    }
                }
            }
        }
    }
}

/// The wires that the instruction for this one computes. A count gives all its bits, used or not.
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
