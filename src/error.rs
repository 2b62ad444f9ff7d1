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

    /// A fault on one line of a file. Lines count from 1.
    pub(crate) fn at_line(file: &str, line: usize, cause: impl std::fmt::Display) -> Self {
        Self::Input(format!("{file}, line {line}: {cause}"))
    }

    /// The same cause, met after the run has begun.
    pub(crate) fn while_running(self) -> Self {
        match self {
            Self::Input(cause) => Self::Run(cause),
            other => other,
        }
    }

    pub(crate) fn run(message: impl Into<String>) -> Self {
        Self::Run(message.into())
    }
}

/// The start of some of the user's text, made safe to show in a message.
pub(crate) fn quoted(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(80).collect();
    format!("`{start}{}`", if characters.next().is_some() { "..." } else { "" })
}
