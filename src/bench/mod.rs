//! Measuring speed.
