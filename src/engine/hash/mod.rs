//! HashLife: steps the open plane as a quadtree, and remembers the future of every square that it meets.
//!
//! Equal squares are one node (`store`), and a node's future is computed once, from those of smaller nodes (`jump`),
//! down to leaves that the rule itself steps (`leaves`). A pattern that repeats in space or time therefore costs far
//! less than its cells and steps. `advance` cuts a run into jumps, and `collect` keeps the store within its budget.

mod advance;
mod collect;
mod edit;
mod engine;
mod index;
mod jump;
mod leaves;
mod pace;
mod pages;
mod slot_set;
mod store;
#[cfg(test)]
mod tests;
mod universe;

pub(crate) use engine::{HashLife, check};
pub(crate) use universe::Universe;
