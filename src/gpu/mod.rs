//! The adapter and its device, buffers, shader assembly and readback. Nothing here knows a rule.

pub mod adapter;
mod device;
mod kernel;
mod memory;
mod readback;
pub(crate) mod reflect;
pub(crate) mod shader;
mod shared;
pub(crate) mod texture;

pub use device::Gpu;
pub(crate) use kernel::{Kernel, NamedBuffers};
pub(crate) use readback::Readback;
pub(crate) use shared::SharedGpu;
