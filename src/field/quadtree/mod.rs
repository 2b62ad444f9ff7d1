//! Cells on the open plane as a quadtree whose equal squares are shared. It is plain data with no rule, and is how
//! macrocell files, the dense engines and HashLife hand cells to each other.
//!
//! A node of *level* `k` is a square of `2^k` cells on a side. Positions are Golly's. In its files a root of level
//! `k` has its top left at `(-2^(k-1), -2^(k-1) + 1)`, so the cell south-east of the root's centre is (0, 1). Every
//! tree here is aligned in that way, so reading and writing macrocell shifts no cell. To count from another corner,
//! look at the tree through [`Tree::moved`].
//!
//! A [`Quadtree`] owns its nodes. A [`Tree`] borrows them, from a quadtree or from HashLife, and answers all queries.

mod averages;
mod builder;
mod canvas;
mod compare;
mod fingerprints;
mod nodes;
mod owned;
mod rows;
mod sides;
mod summary;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use averages::Averages;
pub(crate) use builder::{Builder, Square};
pub(crate) use canvas::Canvas;
pub(crate) use fingerprints::Fingerprints;
pub(crate) use nodes::{EMPTY, MAX_LEAF_CELLS, MAX_LEVEL, NodeId, NodeStore, Nodes, Root, new_epoch};
pub(crate) use owned::{Node, Quadtree};
pub(crate) use summary::PartialDigest;
pub(crate) use tree::Tree;
