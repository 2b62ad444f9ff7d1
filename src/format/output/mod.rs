//! Every output is written through here. A plain file is written whole or not at all; a stream gets its bytes as
//! they come.

mod destination;
mod temporary;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use destination::Destination;
use destination::refusal;
use temporary::Temporary;
pub(crate) use temporary::discard_unfinished;

use super::paths;
use crate::error::{Fault, Result};

/// An output that is being written. A plain file takes its name only when [`Self::commit`] is called, and until
/// then an earlier file of that name is untouched.
pub(crate) struct PendingFile {
    /// As the user gave it.
    path: PathBuf,
    destination: Destination,
    sink: Sink,
}

enum Sink {
    Temporary(BufWriter<File>, Temporary),
    Stream(BufWriter<Stream>),
}

impl PendingFile {
    /// Fails as bad input if the output cannot be written. Opening a named pipe waits for its reader.
    pub fn create(path: &Path) -> Result<Self> {
        let destination = Destination::of(path)?;
        let sink = match &destination {
            Destination::File(target) => Sink::replacing(target),
            stream => Stream::open(stream).map(|stream| Sink::Stream(BufWriter::new(stream))),
        };
        Ok(Self { path: path.to_owned(), destination, sink: sink.map_err(|cause| refusal(path, cause))? })
    }

    /// An output that a child process writes to [`Self::temporary_path`]. A stream gets the bytes at the commit.
    pub fn for_child_process(path: &Path) -> Result<Self> {
        let destination = Destination::of(path)?;
        if !destination.is_stream() {
            return Self::create(path);
        }
        let (file, name) =
            Temporary::create_in(&std::env::temp_dir()).map_err(|cause| refusal(path, cause))?;
        Ok(Self { path: path.to_owned(), destination, sink: Sink::Temporary(BufWriter::new(file), name) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_stream(&self) -> bool {
        self.destination.is_stream()
    }

    /// Whether this is a pipe whose reader has closed it. That is no failure: later bytes are dropped.
    pub fn reader_has_left(&self) -> bool {
        matches!(&self.sink, Sink::Stream(stream) if stream.get_ref().0.is_none())
    }

    /// Where the contents are until the commit.
    pub fn temporary_path(&self) -> &Path {
        match &self.sink {
            Sink::Temporary(_, name) => name.path(),
            Sink::Stream(_) => &self.path,
        }
    }

    /// The fault to report for a failed write.
    pub fn failure(&self, cause: impl std::fmt::Display) -> Fault {
        failure(&self.path, cause)
    }

    pub fn commit(self) -> Result<()> {
        let Self { path, destination, sink } = self;
        sink.commit(&destination).map_err(|cause| failure(&path, cause))
    }
}

impl Sink {
    fn replacing(target: &Path) -> io::Result<Self> {
        let (file, name) = Temporary::create_in(paths::folder(target))?;
        if let Ok(earlier) = target.metadata() {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(Self::Temporary(BufWriter::new(file), name))
    }

    fn commit(self, destination: &Destination) -> io::Result<()> {
        match (self, destination) {
            (Self::Stream(mut stream), _) => stream.flush(),
            (Self::Temporary(file, name), Destination::File(target)) => {
                file.into_inner()?.sync_all()?;
                name.rename(target)
            }
            (Self::Temporary(file, name), stream) => {
                file.into_inner()?;
                let mut stream = Stream::open(stream)?;
                io::copy(&mut File::open(name.path())?, &mut stream)?;
                stream.flush()
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Temporary(file, _) => file,
            Self::Stream(stream) => stream,
        }
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.writer().flush()
    }
}

/// An open stream, or `None` once its reader has closed it.
struct Stream(Option<Box<dyn Write + Send>>);

impl Stream {
    fn open(destination: &Destination) -> io::Result<Self> {
        destination.open_stream().map(|stream| Self(Some(stream)))
    }

    fn unless_closed(&mut self, action: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match self.0.as_mut().map_or(Ok(()), |stream| action(stream)) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                self.0 = None;
                Ok(())
            }
            done => done,
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|stream| stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|stream| stream.flush())
    }
}

/// Finds out before a run whether an output could be written, and leaves nothing behind.
pub(crate) fn check(path: &Path) -> Result<Destination> {
    let destination = Destination::of(path)?;
    if let Destination::File(target) = &destination {
        Sink::replacing(target).map_err(|cause| refusal(path, cause))?;
    }
    Ok(destination)
}

/// The fault to report for a failed write to an output.
pub(crate) fn failure(path: &Path, cause: impl std::fmt::Display) -> Fault {
    Fault::run(format!("cannot write {}: {cause}", path.display()))
}

/// The fault for a failed write, from code that does not know the output's name. Its caller adds that.
pub(super) fn write_fault(cause: impl std::fmt::Display) -> Fault {
    Fault::run(cause.to_string())
}
