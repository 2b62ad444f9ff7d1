//! Measuring speed.

mod frames;
mod recording;
mod timing;
