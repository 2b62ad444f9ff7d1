//! How failures are described.
//!
//! Inside the crate every failure is a [`Fault`], which keeps its kind and its place in a file as data. A front
//! end turns it into words: the library into an [`Error`], the command line into a message and an exit status.

mod cause;
mod fault;
mod message;

pub use cause::Cause;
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
    Input(Cause),
    /// Something failed while running: a device, a disk, or a limit that the run grew into.
    #[error("{0}")]
    Run(Cause),
    /// The user stopped the run.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// What went wrong, and where. An interruption has no cause.
    pub fn cause(&self) -> Option<&Cause> {
        match self {
            Self::Input(cause) | Self::Run(cause) => Some(cause),
            Self::Interrupted => None,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault.kind() {
            FaultKind::Input => Self::Input(Cause::of(&fault)),
            FaultKind::Run => Self::Run(Cause::of(&fault)),
            FaultKind::Interrupted => Self::Interrupted,
        }
    }
}
