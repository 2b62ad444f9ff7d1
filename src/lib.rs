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
//!
//! To run thousands of small worlds, each with its own rule, seed or spin, use a [`Survey`].
//!
//! # Features
//!
//! All are on by default. With none, the library steps on the CPU and depends on no graphics or terminal crate.
//!
//! | feature | adds |
//! | --- | --- |
//! | `gpu` | [`Backend::Gpu`] |
//! | `draw` | `Simulation::render` and `Simulation::record`; it turns on `gpu` |
//! | `cli` | the `pulsefield` program, with every command but `view`; it turns on `draw` |
//! | `window` | the program's window; it turns on `cli` |

// The lower layers serve all front ends, so only a build that has them all can tell what is unused.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

// Each group uses only those above it.
mod error;

mod memory;

mod field;

mod rule;

mod colour;
mod setup;

mod format;
#[cfg(feature = "gpu")]
mod gpu;

mod engine;

mod run;

mod survey;

#[cfg(feature = "cli")]
mod flags;
#[cfg(feature = "draw")]
mod render;
mod system;

#[cfg(feature = "draw")]
mod record;

mod api;
#[cfg(feature = "window")]
mod viewer;

#[cfg(feature = "cli")]
mod bench;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "draw")]
pub use api::Frame;
pub use api::{Builder, Simulation, Survey};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use engine::Backend;
pub use error::{Cause, Error, Message, Result, Setting};
pub use field::start::Start;
pub use field::{Area, Cell, Link, Patch, Place, Point, Rect, Size, Turn, Vector};
pub use format::array::Array;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use format::fuzz;
pub use format::load::Edges;
#[cfg(feature = "draw")]
pub use record::FilmOptions;
pub use run::{Counts, Repeat};
pub use survey::SurveyRow;
