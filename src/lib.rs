//! A GPU cellular-automaton simulator: the pulse rule, rules files with links, mirrors and wormholes, and
//! Golly's patterns and rules. This is the library behind the `pulsefield` program.
//!
//! Build or load a [`Simulation`], then step it, go back, read, edit and save:
//!
//! ```
//! use pulsefield::{Simulation, Size, Start};
//!
//! let mut field = Simulation::builder().size(Size::new(256, 256)).start(Start::One).spin(0.25).build()?;
//! field.advance(100)?;
//! let at_100 = field.digest()?;
//! assert!(field.counts()?.population > 500);
//!
//! field.advance(50)?;
//! field.back(50)?;
//! assert_eq!(field.digest()?, at_100);
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("colony.png");
//! field.save(path)?;
//! # Ok::<(), pulsefield::Error>(())
//! ```

// Each group uses only those above it.
mod error;

mod field;

mod rule;

mod format;

mod gpu;

mod engine;

mod simulation;

mod render;

mod api;
mod record;
mod viewer;

mod bench;

mod cli;

pub use api::{Builder, Simulation};
#[doc(hidden)]
pub use cli::main;
pub use engine::{Backend, Counts};
pub use error::{Error, Result};
pub use field::start::Start;
pub use field::{Cell, Link, Patch, Place, Rect, Size, Vector};
