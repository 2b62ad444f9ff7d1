//! STUB (formats helper): rulestrings and `.rule` files.
use super::table::{Neighbourhood, Table};

#[derive(Debug)]
pub(crate) struct GollyRule;

impl GollyRule {
    pub fn name(&self) -> &str {
        todo!()
    }
    pub fn state_count(&self) -> usize {
        todo!()
    }
    pub fn state_name(&self, state: u8) -> String {
        todo!()
    }
    /// The file's `@COLORS` for a state.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        todo!()
    }
    /// The rule as written, with no compiled table: the reference.
    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        todo!()
    }
    /// Which line or clause gives `next`, in words.
    pub fn explain(&self, cells: &Neighbourhood) -> String {
        todo!()
    }
    pub fn table(&self) -> &Table {
        todo!()
    }
}
