//! A rule that is looked up for each cell. A cell holds its state's code.

use std::sync::Arc;

use super::cellwise::{Block, CellRule, neighbour};
use super::format::Layer;
use crate::field::Encoding;
use crate::rule::table::{Answer, Levels, Table};
use crate::rule::{Algorithm, Rule};

pub(super) struct TableCells {
    encoding: Arc<Encoding>,
    levels: Levels,
    /// These answer where the levels defer, which they do if the rule is too large for them.
    rule: Rule,
    narrowed: Option<Arc<Table>>,
}

impl TableCells {
    pub fn new(rule: &Rule, encoding: Arc<Encoding>, levels: Option<Levels>) -> Self {
        let narrowed = rule.narrowed_table(encoding.cell_kinds().states);
        Self { encoding, levels: levels.unwrap_or_else(Levels::deferring), rule: rule.clone(), narrowed }
    }

    #[cold]
    fn ask_rule(&self, block: &Block, index: u8) -> u8 {
        let states = std::array::from_fn(|place| self.unpack(block[neighbour(index, place)], Layer::States));
        let state = match (self.rule.algorithm(), self.narrowed.as_ref().map(|table| table.answer(&states))) {
            (Algorithm::Local(local), _) => local.next(&states),
            (_, Some(Answer::Becomes { state, .. })) => state,
            _ => unreachable!("rules that look beyond the ring are refused"),
        };
        self.encoding.code(state)
    }
}

impl CellRule for TableCells {
    fn pack(&self, state: u8, _: bool) -> u16 {
        self.encoding.code(state).into()
    }

    fn unpack(&self, cell: u16, _: Layer) -> u8 {
        self.encoding.states[usize::from(cell)]
    }

    /// All the cells go through one level before any goes on, so that their lookups do not wait for each other.
    #[inline(always)]
    fn next<const N: usize>(&self, block: &Block, indices: &[u8; N]) -> [u16; N] {
        let mut entries = [0; N];
        for level in &self.levels.levels {
            for &(place, weight) in level {
                for (entry, &index) in entries.iter_mut().zip(indices) {
                    *entry += u32::from(block[neighbour(index, place)]) * weight;
                }
            }
            entries.iter_mut().for_each(|entry| *entry = self.levels.entries[*entry as usize]);
        }
        std::array::from_fn(|i| match Answer::from_word(entries[i]) {
            Answer::Becomes { state: code, .. } => code.into(),
            Answer::Defer | Answer::Draw(_) => self.ask_rule(block, indices[i]).into(),
        })
    }
}
