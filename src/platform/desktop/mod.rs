//! An operating system.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this is the layer that makes those calls"
)]

#[cfg(feature = "gpu")]
pub mod device;
pub mod fs;
#[cfg(feature = "cli")]
pub mod machine;
pub mod memory;
pub mod output;
pub mod threads;
