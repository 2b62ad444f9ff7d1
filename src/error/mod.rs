//! How failures are described.
//!
//! Inside the crate every failure is a [`Fault`], which keeps its kind and its place in a file as data. A front
//! end turns it into words: the library into an [`Error`], the command line into a message and an exit status.

mod fault;
mod message;

pub(crate) use fault::{Fault, FaultKind};
pub(crate) use message::{Message, Setting, message, quoted};

/// A result within the crate. The library's public `Result` holds an [`Error`] instead.
pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// Why something could not be done. The text names the cause and is meant for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or a file is wrong, or asks for more than a limit allows.
    #[error("{0}")]
    Input(String),
    /// Something failed while running: a device, a disk, or a limit that the run grew into.
    #[error("{0}")]
    Run(String),
    /// The user stopped the run.
    #[error("interrupted")]
    Interrupted,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault.kind() {
            FaultKind::Input => Self::Input(fault.to_string()),
            FaultKind::Run => Self::Run(fault.to_string()),
            FaultKind::Interrupted => Self::Interrupted,
        }
    }
}
