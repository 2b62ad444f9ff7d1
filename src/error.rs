//! The one error type, sorted by what the user can do about it.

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

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn run(message: impl Into<String>) -> Self {
        Self::Run(message.into())
    }
}
