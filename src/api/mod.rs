//! The library's public face. It is a front end like the others, and hides every engine and GPU type.

mod builder;
mod editing;
#[cfg(feature = "draw")]
mod filming;
mod measures;
mod simulation;
mod survey;

use crate::error::Result;
pub use builder::Builder;
#[cfg(feature = "draw")]
pub use filming::Frame;
pub use simulation::Simulation;
pub use survey::Survey;
