//! Compares with the real Golly, cell for cell.

mod edges;
mod peer;
mod rules;
mod shipped;
