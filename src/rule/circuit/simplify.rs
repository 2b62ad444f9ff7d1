//! Making a small circuit smaller, by resubstitution.
//!
//! Each gate's value matters only for some inputs: those that can occur, and for which changing it would change an
//! output. If an earlier wire, or one plain gate on two earlier wires, has the same value wherever it matters, it can
//! replace the gate. Whatever fed only that gate is then left out.

use super::builder::Builder;
use super::{Circuit, Gate, Op, Wire};

/// Larger circuits are left as they are. The search takes time in proportion to the cube of the gates.
const MOST_GATES: usize = 32;

/// A wire's value for each row of a truth table, with one bit per row.
type Column = u64;

/// The most inputs whose rows fit in a [`Column`].
pub(super) const MOST_INPUTS: usize = Column::BITS.ilog2() as usize;

/// A circuit that is no larger, and has the same outputs for each row of `table` that can occur. Both circuits are
/// built on [`Builder::inputs`].
pub(super) fn simplify(mut circuit: Circuit, table: &[Option<u8>]) -> Circuit {
    let column =
        |is_set: &dyn Fn(usize) -> bool| (0..table.len()).map(|row| Column::from(is_set(row)) << row).sum();
    let inputs: Vec<Column> =
        (0..table.len().ilog2()).map(|bit| column(&|row| row >> bit & 1 == 1)).collect();
    let possible = column(&|row| table[row].is_some());
    while circuit.gates.len() <= MOST_GATES
        && let Some(smaller) = improve(&circuit, &inputs, possible)
    {
        circuit = smaller;
    }
    circuit
}

/// What circuits are compared by. A choice counts twice, since most processors have no one instruction for it.
pub(super) fn weight(circuit: &Circuit) -> u32 {
    circuit.cost() + circuit.gates.iter().filter(|gate| gate.op == Op::Choose).count() as u32
}

/// The circuit with one gate replaced, if that can make it smaller.
fn improve(circuit: &Circuit, inputs: &[Column], possible: Column) -> Option<Circuit> {
    let values = simulate(circuit, inputs, None);
    for (wire, old) in circuit.gates.iter().enumerate().rev().filter(|(_, gate)| !gate.inputs.is_empty()) {
        let flipped = simulate(circuit, inputs, Some(wire));
        let matters = possible & circuit.outputs.iter().fold(0, |any, &out| any | values[out] ^ flipped[out]);
        // The pairs include a wire with itself. Its AND is that wire, and the builder leaves no gate for it.
        for (a, b) in (0..wire).flat_map(|b| (0..=b).map(move |a| (a, b))) {
            for (op, a, b) in
                [(Op::And, a, b), (Op::Or, a, b), (Op::Xor, a, b), (Op::AndNot, a, b), (Op::AndNot, b, a)]
            {
                let agrees = (apply(op, [values[a], values[b], 0]) ^ values[wire]) & matters == 0;
                if agrees && (op, &[a, b][..]) != (old.op, &old.inputs[..]) {
                    let changed = with_gate(circuit, wire, Gate { op, inputs: vec![a, b] }, inputs.len());
                    if weight(&changed) < weight(circuit) {
                        return Some(changed);
                    }
                }
            }
        }
    }
    None
}

fn with_gate(circuit: &Circuit, wire: Wire, gate: Gate, inputs: usize) -> Circuit {
    let mut changed = circuit.clone();
    changed.gates[wire] = gate;
    let mut builder = Builder::default();
    let inputs = builder.inputs(inputs);
    let outputs = builder.embed(&changed, &inputs);
    builder.finish(&outputs)
}

/// The value of every wire, perhaps with one of them negated before any gate reads it.
fn simulate(circuit: &Circuit, inputs: &[Column], negated: Option<Wire>) -> Vec<Column> {
    let mut values: Vec<Column> = Vec::with_capacity(circuit.gates.len());
    for (wire, gate) in circuit.gates.iter().enumerate() {
        let operands = [0, 1, 2].map(|input| gate.inputs.get(input).map_or(0, |&from| values[from]));
        let value = match gate.op {
            Op::Cell { plane, .. } => inputs[usize::from(plane)],
            op => apply(op, operands),
        };
        values.push(if negated == Some(wire) { !value } else { value });
    }
    values
}

fn apply(op: Op, [a, b, c]: [Column; 3]) -> Column {
    match op {
        Op::Zero => 0,
        Op::Not => !a,
        Op::And => a & b,
        Op::AndNot => a & !b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Choose => (a & b) | (!a & c),
        _ => unreachable!("synthesis makes no {op:?} gate"),
    }
}
