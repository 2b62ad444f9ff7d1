//! A failure as data.

use std::fmt;

use super::{Message, message};

/// What the user can do about a fault. It decides the public error's variant and the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    /// An option or a file is wrong, or asks for more than a limit allows.
    Input,
    /// Something failed while running: a device, a disk, or a limit that the run grew into.
    Run,
    /// The user stopped the run.
    Interrupted,
}

/// The part of a file that is at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: String,
    /// Counted from 1. `None` blames the file as a whole.
    pub line: Option<usize>,
}

/// Why something could not be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    kind: FaultKind,
    cause: Message,
    location: Option<Location>,
    setting: Option<&'static str>,
    /// The problems that the cause lists, if it is a report.
    problems: Vec<String>,
}

impl Fault {
    fn new(kind: FaultKind, cause: impl Into<Message>) -> Self {
        Self { kind, cause: cause.into(), location: None, setting: None, problems: Vec::new() }
    }

    pub fn input(cause: impl Into<Message>) -> Self {
        Self::new(FaultKind::Input, cause)
    }

    pub fn run(cause: impl Into<Message>) -> Self {
        Self::new(FaultKind::Run, cause)
    }

    pub fn interrupted() -> Self {
        Self::new(FaultKind::Interrupted, "interrupted")
    }

    /// Bad input on one line of a file. Lines count from 1.
    pub fn at_line(file: &str, line: usize, cause: impl Into<Message>) -> Self {
        Self::input(cause).located(file, Some(line))
    }

    /// Bad input in a file, on no particular line.
    pub fn in_file(file: &str, cause: impl Into<Message>) -> Self {
        Self::input(cause).located(file, None)
    }

    /// Bad input, described as a compiler would. Each of the `problems` quotes the file, and has its own `error:`
    /// label and position. `line` is that of the first.
    pub fn report(file: &str, line: usize, problems: Vec<String>) -> Self {
        let cause = problems.join("\n\n");
        Self { problems, ..Self::at_line(file, line, cause) }
    }

    /// Blames a place in a file, instead of any that was blamed before.
    pub fn located(self, file: &str, line: Option<usize>) -> Self {
        Self { location: Some(Location { file: file.into(), line }), ..self }
    }

    /// Blames a setting, unless one has been blamed already.
    pub fn in_setting(self, name: &'static str) -> Self {
        Self { setting: self.setting.or(Some(name)), ..self }
    }

    /// Adds words after the cause, such as advice that only the caller can give.
    pub fn followed_by(self, more: impl Into<Message>) -> Self {
        Self { cause: message![self.cause, more], ..self }
    }

    /// The same cause, met after the run has begun.
    pub fn while_running(self) -> Self {
        match self.kind {
            FaultKind::Input => Self { kind: FaultKind::Run, ..self },
            _ => self,
        }
    }

    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The setting that has been blamed, or else the first that the cause mentions.
    pub fn setting(&self) -> Option<&'static str> {
        self.setting.or_else(|| self.cause.first_setting())
    }

    pub fn is_interruption(&self) -> bool {
        self.kind == FaultKind::Interrupted
    }

    /// Whether it was made by [`Self::report`], and so needs no label before it.
    pub fn is_report(&self) -> bool {
        !self.problems.is_empty()
    }

    /// A message for each thing that is wrong. Only a report has more than one.
    pub fn problems(&self) -> Vec<Message> {
        if self.is_report() {
            self.problems.iter().map(Message::from).collect()
        } else {
            vec![self.message()]
        }
    }

    /// The location and the cause, as the user reads them.
    pub fn message(&self) -> Message {
        let cause = self.cause.clone();
        match self.location.as_ref().filter(|_| !self.is_report()) {
            Some(Location { file, line: Some(line) }) => message![format!("{file}, line {line}: "), cause],
            Some(Location { file, line: None }) => message![format!("{file}: "), cause],
            None => cause,
        }
    }
}

impl From<Fault> for Message {
    fn from(fault: Fault) -> Self {
        fault.message()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(f)
    }
}

impl std::error::Error for Fault {}
