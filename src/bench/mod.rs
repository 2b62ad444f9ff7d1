//! Measuring speed.

mod timing;
