//! A GPU cellular-automaton simulator.
#![allow(dead_code, unused_imports, unused_variables)]

mod error;

mod field;

mod rule;

mod format;

mod gpu;

mod engine;

mod simulation;

mod render;

mod bench;
mod record;
mod viewer;

mod cli;

#[doc(hidden)]
pub use cli::main;
