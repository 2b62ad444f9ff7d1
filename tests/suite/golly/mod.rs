//! Compares with the real Golly, cell for cell.

mod drawings;
mod edges;
mod families;
mod inputs;
mod peer;
mod rules;
mod shipped;
mod wide;
mod written;
