//! What a pattern is, or what it ends as: still lifes, oscillators and spaceships, each with its name.
//!
//! The definitions are those of Adam P. Goucher's apgsearch, so that results can be compared with Catagolue's. They are
//! for rules of two states that look at the eight neighbours.
//!
//! | module | job |
//! | --- | --- |
//! | `cells` | lists of live cells, and the clusters among them |
//! | `rule`, `board` | stepping such a list on the open plane |
//! | `cycle`, `apgcode` | the phases of something that repeats, and its code |
//! | `separation` | cutting that into objects |
//! | `settling` | running a pattern until only objects are left |
//! | `identify`, `names` | what users are told |

mod apgcode;
mod board;
mod cells;
mod cycle;
mod identify;
mod names;
mod rule;
mod separation;
mod settling;
#[cfg(test)]
mod tests;

pub(crate) use cells::{At, sorted};
#[cfg(feature = "cli")]
pub(crate) use identify::gcd;
pub use identify::{Identity, Kind};
pub use names::common_name;
pub(crate) use rule::TwoStateRule;
pub(crate) use settling::{Ending, Limits, Settler};
