//! Writing outputs to files, pipes and devices.

mod destination;
mod temporary;
mod unfinished;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use destination::Destination;
use temporary::Temporary;
pub use temporary::discard_temporaries;
pub use unfinished::unfinished_name;

use crate::error::{Error, Result};
use crate::platform::output::{failure, refusal};
use crate::platform::paths;

/// An output that is being written. A plain file takes its name only when [`Self::commit`] is called, and until
/// then an earlier file of that name is untouched.
pub struct PendingFile {
    /// As the user gave it.
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Temporary(BufWriter<File>, Temporary, Destination),
    Stream(BufWriter<Stream>),
    Memory(Vec<u8>),
}

impl PendingFile {
    /// Fails as bad input if the output cannot be written. Opening a named pipe waits for its reader.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = match &Destination::of(path)? {
            Destination::File(target) => Sink::replacing(target),
            stream => Stream::open(stream).map(|stream| Sink::Stream(BufWriter::new(stream))),
        };
        Ok(Self { path: path.to_owned(), sink: sink.map_err(|cause| refusal(path, cause))? })
    }

    /// An output that a child process writes to [`Self::temporary_path`]. A stream gets the bytes at the commit.
    pub(crate) fn for_child_process(path: &Path) -> Result<Self> {
        let destination = Destination::of(path)?;
        if !destination.is_stream() {
            return Self::create(path);
        }
        let (file, name) =
            Temporary::create_in(&std::env::temp_dir()).map_err(|cause| refusal(path, cause))?;
        Ok(Self { path: path.to_owned(), sink: Sink::Temporary(BufWriter::new(file), name, destination) })
    }

    /// The bytes that `write` would put in a file of this name.
    pub(crate) fn capture(path: &Path, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<u8>> {
        let mut file = Self { path: path.to_owned(), sink: Sink::Memory(Vec::new()) };
        write(&mut file)?;
        let Sink::Memory(bytes) = file.sink else { unreachable!("an output keeps its kind of sink") };
        Ok(bytes)
    }

    /// Its name, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its bytes go out as they come, so that there is no file to replace.
    pub fn is_stream(&self) -> bool {
        !matches!(self.sink, Sink::Temporary(_, _, Destination::File(_)))
    }

    /// Whether this is a pipe whose reader has closed it. That is no failure: later bytes are dropped.
    pub fn reader_has_left(&self) -> bool {
        matches!(&self.sink, Sink::Stream(stream) if stream.get_ref().0.is_none())
    }

    /// Where the contents are until the commit.
    pub(crate) fn temporary_path(&self) -> &Path {
        match &self.sink {
            Sink::Temporary(_, name, _) => name.path(),
            Sink::Stream(_) | Sink::Memory(_) => &self.path,
        }
    }

    /// The error to report for a failed write.
    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        failure(&self.path, cause)
    }

    /// Marks the output as unfinished. If it would replace a file, it gets a name of its own, which is returned.
    pub fn set_aside(&mut self) -> Result<Option<PathBuf>> {
        let Sink::Temporary(_, _, Destination::File(target)) = &mut self.sink else { return Ok(None) };
        let own = unfinished_name(&self.path).map_err(Error::while_running)?;
        if let Some(own) = &own {
            (*target, self.path) = (own.clone(), own.clone());
        }
        Ok(own)
    }

    /// Completes the output, and gives a plain file its name.
    pub fn commit(self) -> Result<()> {
        self.sink.commit().map_err(|cause| failure(&self.path, cause))
    }
}

impl Sink {
    fn replacing(target: &Path) -> io::Result<Self> {
        let (file, name) = Temporary::create_in(paths::folder(target))?;
        if let Ok(earlier) = target.metadata() {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(Self::Temporary(BufWriter::new(file), name, Destination::File(target.to_owned())))
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Self::Memory(_) => Ok(()),
            Self::Stream(mut stream) => stream.flush(),
            Self::Temporary(file, name, Destination::File(target)) => {
                file.into_inner()?.sync_all()?;
                name.rename(&target)
            }
            Self::Temporary(file, name, stream) => {
                file.into_inner()?;
                let mut stream = Stream::open(&stream)?;
                io::copy(&mut File::open(name.path())?, &mut stream)?;
                stream.flush()
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Temporary(file, ..) => file,
            Self::Memory(bytes) => bytes,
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
