//! The adapter and its device, buffers, shader assembly and readback. Nothing here knows a rule.

pub mod adapter;
mod budget;
mod device;
mod kernel;
mod memory;
#[cfg(test)]
mod portability;
mod readback;
pub(crate) mod reflect;
pub(crate) mod shader;
pub(crate) mod texture;
mod timestamps;

pub use device::Gpu;
pub(crate) use kernel::{Kernel, NamedBuffers};
pub(crate) use readback::Readback;
