//! STUB (language helper).
use super::{Answer, Neighbourhood};

#[derive(Clone, Debug)]
pub(crate) struct Walk;

impl Walk {
    pub fn answer(&self, cells: &Neighbourhood) -> Answer {
        todo!()
    }
    pub fn can_defer(&self) -> bool {
        todo!()
    }
    /// What the shader finds in `table: array<u32>`.
    pub fn words(&self) -> &[u32] {
        todo!()
    }
    /// WGSL that defines `fn walk(cells: array<u32, 9>) -> u32`: states in, `Answer::to_word` out. It may use
    /// `table` and `Answer::CONSTANTS`, which the caller declares.
    pub fn shader(&self) -> String {
        todo!()
    }
    /// The most loop turns that one cell can take.
    pub fn cost(&self) -> u32 {
        todo!()
    }
}
