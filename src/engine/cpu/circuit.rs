//! Runs a circuit a gate at a time over a chunk of rows, which makes choosing the gate cost little.

use fearless_simd::prelude::*;

use super::bits::{Bits, add, choose, total};
use super::strip::ROW;
use super::window::{CHUNK, FIRST_ROW, Scratch, Window, places, spare_rows};
use crate::rule::circuit::{COUNT_BITS, Circuit, Op, Wire};

/// Where a chunk of values lies among the scratch's rows.
#[derive(Clone, Copy, PartialEq)]
struct Operand {
    line: usize,
    /// All ones for a plane, whose chunk moves down the tile; zero for a temporary.
    moves: usize,
}

impl Default for Operand {
    /// For an input or an output that a gate does not have.
    fn default() -> Self {
        Self { line: FIRST_ROW, moves: 0 }
    }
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

/// A circuit with a place for each wire. In the scratch, two spare windows come first, then the
/// temporaries, then the planes.
pub(super) struct Routine {
    instructions: Vec<Instruction>,
    /// The rows before the planes.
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

        let mut routine = Self { instructions: Vec::new(), lines: spare_rows(2) };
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
    pub fn run<S: Simd>(&self, simd: S, scratch: &Scratch, row: usize) {
        for Instruction { op, inputs, outputs } in &self.instructions {
            let chunk = |operand: &Operand| Window::new(simd, scratch, operand.at(row));
            let (a, b, c, output) =
                (chunk(&inputs[0]), chunk(&inputs[1]), chunk(&inputs[2]), chunk(&outputs[0]));
            macro_rules! fill {
                (|$at:pat_param| $value:expr) => {
                    // A row at a time, so that the loop costs little beside one gate.
                    for row in 0..CHUNK {
                        for at in places::<S>(1) {
                            let $at = row * ROW + at;
                            output.set(row * ROW + at, $value);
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
                    let outputs = [output, chunk(&outputs[1]), chunk(&outputs[2]), chunk(&outputs[3])];
                    count_ring([a, b, c], Window::spares(simd, scratch), outputs);
                }
            }
        }
    }
}

/// Finds the bits of the number of neighbours in which a value is set.
#[inline(always)]
fn count_ring<S: Simd>(
    [above, here, below]: [Window<S>; 3],
    [ones, twos]: [Window<S>; 2],
    outputs: [Window<S>; COUNT_BITS],
) {
    for at in places::<S>(CHUNK) {
        let (low, high) = add(above.get(at), here.get(at), below.get(at));
        ones.set(at, low);
        twos.set(at, high);
    }
    for at in places::<S>(CHUNK) {
        let (north, south, ones, twos) = (above.get(at), below.get(at), ones.across(at), twos.across(at));
        let count = total([ones[0], ones[2], north ^ south], [twos[0], twos[2], north & south]);
        for bit in 0..COUNT_BITS {
            outputs[bit].set(at, count[bit]);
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
