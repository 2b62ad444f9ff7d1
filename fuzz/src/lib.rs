//! The parsers alone. Depending on the whole crate would instrument wgpu and egui too.
#![allow(dead_code, unused_imports)]

#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/field/mod.rs"]
mod field;
#[path = "../../src/format/mod.rs"]
mod format;
#[path = "../../src/rule/mod.rs"]
mod rule;

pub use format::fuzz::*;
