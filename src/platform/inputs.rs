//! The files that a run has read, which its outputs must leave alone.
//!
//! They are noted where every file is read, and not handed up by each reader. One that is reached only through another,
//! such as the colours beside a rule's table, therefore cannot be missed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::output::{Destination, refusal};
use crate::error::Result;
use crate::platform::fs::absolute;
use crate::platform::paths;

thread_local! {
    /// What has been read within the innermost call of [`Inputs::read_by`].
    static READ: RefCell<Option<Inputs>> = const { RefCell::new(None) };
}

/// Files that have been read, and that no output may replace. A save may replace the file that its cells came from, if
/// that loses nothing.
#[derive(Clone, Debug, Default)]
pub struct Inputs(BTreeMap<PathBuf, Input>);

/// It is filed under its absolute path, since a program may change its folder.
#[derive(Clone, Debug)]
struct Input {
    /// What messages call it.
    label: String,
    holds: Holds,
}

#[derive(Clone, Copy, Debug)]
enum Holds {
    /// The run's cells, and nothing that a save would not.
    Cells,
    /// The run's cells, and this.
    CellsAnd(&'static str),
    /// A rule, a palette or the like.
    Other,
}

/// `-` stands for standard input.
pub(crate) fn note_input(path: &Path) {
    READ.with_borrow_mut(|inputs| inputs.as_mut().map(|inputs| inputs.add(path)));
}

impl Inputs {
    /// Also gives the files that `work` has read on this thread.
    pub(crate) fn read_by<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let outer = READ.replace(Some(Self::default()));
        let done = work();
        (done, READ.replace(outer).unwrap_or_default())
    }

    /// Protects one more file.
    pub fn add(&mut self, path: &Path) {
        self.0.insert(absolute(path), Input { label: paths::label(path), holds: Holds::Other });
    }

    /// Protects all the files of `other` too.
    pub fn add_all(&mut self, other: &Self) {
        self.0.extend(
            other
                .0
                .iter()
                .map(|(path, input)| (path.clone(), Input { holds: Holds::Other, ..input.clone() })),
        );
    }

    /// Lets a save replace this file, unless it holds something `besides` the cells.
    pub(crate) fn allow_successor(&mut self, path: &Path, besides: Option<&'static str>) {
        self.0
            .entry(absolute(path))
            .and_modify(|input| input.holds = besides.map_or(Holds::Cells, Holds::CellsAnd));
    }

    /// Finds out before a run whether an output could be written, and leaves nothing behind.
    ///
    /// # Errors
    /// If it cannot be written, or would change one of these files.
    pub fn check(&self, output: &Path) -> Result<Destination> {
        self.check_with(output, |_, _| Holds::Other)
    }

    /// As [`Self::check`], for a later state of the field. One that `is_cropped` holds only some of the cells.
    ///
    /// # Errors
    /// As for [`Self::check`].
    pub fn check_save(&self, output: &Path, is_cropped: bool) -> Result<Destination> {
        self.check_with(output, |path, holds| match holds {
            Holds::Cells if is_cropped => Holds::CellsAnd("the cells outside the area"),
            // Through a link, the output's name may ask for another format than the input's.
            Holds::Cells if paths::extension(output) != paths::extension(path) => {
                Holds::CellsAnd("its format")
            }
            holds => holds,
        })
    }

    /// `compared` tells what an input holds, compared with this output.
    fn check_with(&self, output: &Path, compared: impl Fn(&Path, Holds) -> Holds) -> Result<Destination> {
        let destination = Destination::of(output)?;
        for (path, input) in self.0.iter().filter(|(path, _)| destination.overwrites(path)) {
            let cause = match compared(path, input.holds) {
                Holds::Cells => continue,
                Holds::Other => format!("it would overwrite {}, which this command reads", input.label),
                Holds::CellsAnd(lost) => format!("it would overwrite the input, and lose {lost}"),
            };
            return Err(refusal(output, io::Error::other(cause + ": choose another name")));
        }
        destination.try_out().map_err(|cause| refusal(output, cause))?;
        Ok(destination)
    }
}
