//! What the library's errors hold.

use std::fmt;

use super::Fault;

/// What went wrong in words, and as data the place or the setting that is to blame.
///
/// ```
/// let error = pulsefield::Simulation::builder().input_bytes("x = 3, y = 1\n3o%!").build().unwrap_err();
/// assert_eq!(error.cause().unwrap().line, Some(2));
///
/// let error = pulsefield::Simulation::builder().spin(7.0).build().unwrap_err();
/// assert_eq!(error.cause().unwrap().setting.as_deref(), Some("spin"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// All that the user should be told. It mentions the file and the line, if there are any.
    pub message: String,
    /// The file that is wrong, by the name that it was given under.
    pub file: Option<String>,
    /// The line of that file, counted from 1. Of several errors in a rules file, it is the first's.
    pub line: Option<usize>,
    /// The setting that is wrong or missing, by the name of its method on [`Builder`](crate::Builder).
    pub setting: Option<String>,
}

impl Cause {
    pub(super) fn of(fault: &Fault) -> Self {
        let (file, line) = fault.location().map(|at| (at.file.clone(), at.line)).unzip();
        Self {
            message: fault.to_string(),
            file,
            line: line.flatten(),
            setting: fault.setting().map(String::from),
        }
    }
}

impl<T: Into<String>> From<T> for Cause {
    fn from(message: T) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}
