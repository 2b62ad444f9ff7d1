//! Circuits for rules that tell only a few kinds of neighbour apart. Adders count each kind, and a truth table over
//! the counts becomes gates.

use super::builder::Builder;
use super::simplify::{self, simplify, weight};
use super::synthesis::{Expansion, synthesize};
use super::{COUNT_BITS, Circuit, Counting, Wire};
use crate::field::CENTRE;
use crate::rule::table::{Answer, Diagram};

/// The most inputs of a truth table.
const MAX_INPUTS: usize = 16;

/// What a circuit reduces the eight neighbours to, before it chooses the next code.
#[derive(Clone, Copy)]
enum Summary {
    /// How many neighbours are of each kind but the first.
    Counts,
    /// Which neighbours are of the second of two kinds.
    Slots,
}

/// `None` if the rule tells too many kinds apart, or if its answers are more than plain states.
pub(super) fn circuit(diagram: &Diagram, codes: usize, planes: u32) -> Option<Circuit> {
    let rule = GroupedRule::new(diagram, codes, planes);
    let by_counts = rule.circuit(Summary::Counts);
    // Where counts decide the rule, reading the slots one by one takes long to try, and wins only if they are few.
    let by_slots = (by_counts.is_none() || rule.slots.len() <= 4).then(|| rule.circuit(Summary::Slots));
    by_counts
        .into_iter()
        .chain(by_slots.flatten())
        .min_by_key(weight)
        .map(|circuit| Circuit { counting: rule.counting(), ..circuit })
}

/// A rule whose codes are grouped into *kinds*. Two codes are of one kind if they have the same effect as neighbours.
struct GroupedRule<'a> {
    diagram: &'a Diagram,
    planes: u32,
    /// The slots of the ring that it reads.
    slots: Vec<usize>,
    /// The kind of each code.
    kinds: Vec<usize>,
    /// A code of each kind.
    examples: Vec<u8>,
}

impl<'a> GroupedRule<'a> {
    fn new(diagram: &'a Diagram, codes: usize, planes: u32) -> Self {
        let ring_nodes = || diagram.nodes.iter().filter(|node| usize::from(node.slot) != CENTRE);
        let alike =
            |a: usize, b: u8| ring_nodes().all(|node| node.branches[a] == node.branches[usize::from(b)]);
        let mut examples = Vec::new();
        let mut kind_of = |code: usize| {
            examples.iter().position(|&example| alike(code, example)).unwrap_or_else(|| {
                examples.push(code as u8);
                examples.len() - 1
            })
        };
        let kinds = (0..codes).map(&mut kind_of).collect();
        let slots =
            (0..CENTRE).filter(|&slot| ring_nodes().any(|node| usize::from(node.slot) == slot)).collect();
        Self { diagram, planes, slots, kinds, examples }
    }

    fn circuit(&self, summary: Summary) -> Option<Circuit> {
        let ring_bits = match summary {
            Summary::Counts => COUNT_BITS * (self.examples.len() - 1),
            Summary::Slots if self.examples.len() == 2 => self.slots.len(),
            Summary::Slots => return None,
        };
        if ring_bits + self.planes as usize > MAX_INPUTS {
            return None;
        }
        let table = self.truth_table(summary, ring_bits)?;
        let mut builder = Builder::default();
        let mut inputs = self.ring_inputs(&mut builder, summary);
        inputs.extend((0..self.planes as u8).map(|plane| builder.cell(1, plane)));
        let outputs = builder.embed(&smallest_circuit(&table, self.planes), &inputs);
        Some(builder.finish(&outputs))
    }

    fn counting(&self) -> Option<Counting> {
        if self.examples.len() != 2 || self.slots.len() != CENTRE {
            return None;
        }
        Counting::new(&self.truth_table(Summary::Counts, COUNT_BITS)?, &self.kinds)
    }

    /// The next code for each summary of the ring and each code of the cell. `None` if the summary does not decide it.
    fn truth_table(&self, summary: Summary, ring_bits: usize) -> Option<Vec<Option<u8>>> {
        let kinds = self.examples.len();
        let mut table = vec![None; 1 << (ring_bits + self.planes as usize)];
        for ring in 0..kinds.pow(self.slots.len() as u32) {
            let (mut cells, mut summed) = ([0; 9], 0);
            for (index, &slot) in self.slots.iter().enumerate() {
                let kind = ring / kinds.pow(index as u32) % kinds;
                cells[slot] = self.examples[kind];
                summed += match (summary, kind) {
                    (_, 0) => 0,
                    (Summary::Counts, _) => 1 << (COUNT_BITS * (kind - 1)),
                    (Summary::Slots, _) => 1 << index,
                };
            }
            for code in 0..self.kinds.len() {
                cells[CENTRE] = code as u8;
                let Answer::Becomes { state, .. } = self.diagram.answer(&cells) else { return None };
                if *table[code << ring_bits | summed].get_or_insert(state) != state {
                    return None;
                }
            }
        }
        Some(table)
    }

    fn ring_inputs(&self, builder: &mut Builder, summary: Summary) -> Vec<Wire> {
        let mut inputs = Vec::new();
        for kind in 1..self.examples.len() {
            let table: Vec<_> = (0..1 << self.planes)
                .map(|code| self.kinds.get(code).map(|&of| u8::from(of == kind)))
                .collect();
            let is_kind = [0, 1, 2].map(|row| {
                let planes: Vec<_> = (0..self.planes as u8).map(|plane| builder.cell(row, plane)).collect();
                synthesize(builder, &planes, &table, 1, Expansion::Shannon)[0]
            });
            match summary {
                Summary::Counts => {
                    let slots = std::array::from_fn(|slot| self.slots.contains(&slot));
                    inputs.extend(builder.count(is_kind, slots));
                }
                Summary::Slots => {
                    let ring = builder.ring(is_kind);
                    inputs.extend(self.slots.iter().map(|&slot| ring[slot]));
                }
            }
        }
        inputs
    }
}

/// The smallest circuit that can be found quickly for a truth table, built on [`Builder::inputs`].
pub(super) fn smallest_circuit(table: &[Option<u8>], bits: u32) -> Circuit {
    let count = table.len().ilog2() as usize;
    let build = |order: &[usize], expansion| {
        let old_row =
            |row: usize| order.iter().enumerate().map(|(new, old)| (row >> new & 1) << old).sum::<usize>();
        let table: Vec<_> = (0..table.len()).map(|row| table[old_row(row)]).collect();
        let mut builder = Builder::default();
        let inputs = builder.inputs(count);
        let inputs: Vec<_> = order.iter().map(|&old| inputs[old]).collect();
        let outputs = synthesize(&mut builder, &inputs, &table, bits, expansion);
        builder.finish(&outputs)
    };
    // The circuit's size depends on the order of its inputs, so try each rotation of them, forwards and backwards.
    let rotations = (0..count).map(|first| (first..count).chain(0..first).collect::<Vec<_>>());
    let orders = rotations.flat_map(|order| [order.iter().rev().copied().collect(), order]);
    let smallest = if count <= simplify::MOST_INPUTS {
        let circuits =
            orders.flat_map(|order| [Expansion::Shannon, Expansion::Davio].map(|by| build(&order, by)));
        circuits.map(|circuit| simplify(circuit, table)).min_by_key(weight)
    } else {
        orders.map(|order| build(&order, Expansion::Shannon)).min_by_key(weight)
    };
    smallest.expect("a table has at least one input")
}
