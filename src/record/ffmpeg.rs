//! MP4 and WebM, encoded by ffmpeg as a child process.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "only a desktop has ffmpeg")]

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread::{self, JoinHandle};

use super::encoder::{Container, Encoder};
use super::sink::{Compression, Sink, Video};
use super::y4m::Y4m;
use super::yuv::Matrix;
use crate::error::{Error, Result, quoted};
use crate::platform::output::PendingFile;

const WITHOUT_FFMPEG: &str = "These need no ffmpeg: .gif, .y4m, numbered frames such as frames/%05d.png, \
    and - for Y4M on standard output";

/// How many of ffmpeg's complaints are kept. The first ones name the cause.
const KEPT_LINES: usize = 8;

/// A running ffmpeg, and the file that it writes.
pub(super) struct Ffmpeg {
    y4m: Y4m,
    // It is dropped first, so that it has stopped before its file is removed.
    process: Process,
    file: PendingFile,
}

impl Ffmpeg {
    pub fn start(
        file: PendingFile,
        container: Container,
        video: Video,
        compression: &Compression,
    ) -> Result<Self> {
        let name = compression.encoder.as_deref().unwrap_or(container.usual_encoder());
        check_installed(name)?;
        let help = ask(&["-h", &format!("encoder={name}")])?;
        let mut choices = Encoder::choices(name, &help, container, video, compression)?;
        let mut encoder = choices.remove(0);
        if compression.encoder.is_some() {
            let tried = try_out(&encoder, video, &file).map(|()| encoder);
            let or_next = |tried: Result<_>, next| {
                tried.or_else(|cause| {
                    log::info!("trying another encoder: {cause}");
                    try_out(&next, video, &file).map(|()| next)
                })
            };
            encoder = choices.into_iter().fold(tried, or_next)?;
        }
        let process = Process::encoding(&encoder, video, &file)?;
        Ok(Self { y4m: Y4m::new(video, Matrix::BT709), process, file })
    }

    /// Writes to ffmpeg. If that fails, ffmpeg's own words are the better account of why.
    fn send(&mut self, write: impl FnOnce(&mut Y4m, &mut ChildStdin) -> io::Result<()>) -> Result<()> {
        let stdin =
            self.process.child.stdin.as_mut().ok_or_else(|| self.file.failure("ffmpeg has stopped"))?;
        write(&mut self.y4m, stdin).map_err(|cause| {
            let why = self.process.wait().err();
            self.file.failure(why.unwrap_or_else(|| format!("ffmpeg stopped taking frames: {cause}")))
        })
    }
}

impl Sink for Ffmpeg {
    fn write(&mut self, pixels: &[[u8; 4]]) -> Result<()> {
        self.send(|y4m, stdin| y4m.write(pixels, stdin))
    }

    fn file(&mut self) -> Option<&mut PendingFile> {
        Some(&mut self.file)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.send(Y4m::write_last)?;
        self.process.wait().map_err(|why| self.file.failure(why))?;
        self.file.commit()
    }
}

/// Encodes one frame, which the film then replaces. ffmpeg lists a GPU's encoder even where there is no such card, and not
/// every encoder suits every size and container.
fn try_out(encoder: &Encoder, video: Video, file: &PendingFile) -> Result<()> {
    let (mut process, mut y4m) = (Process::encoding(encoder, video, file)?, Y4m::new(video, Matrix::BT709));
    let written = y4m.write(&vec![[0, 0, 0, u8::MAX]; video.size.cells() as usize], &mut io::sink());
    let sent =
        written.and_then(|()| process.child.stdin.as_mut().map_or(Ok(()), |stdin| y4m.write_last(stdin)));
    let encoded = process.wait().and(sent.map_err(|cause| cause.to_string()));
    encoded.map_err(|why| Error::input(format!("the encoder {} cannot make this film: {why}", encoder.name)))
}

/// The process. It is ended if it is dropped.
struct Process {
    child: Child,
    /// What it says is read all the time, or it would block on a full pipe.
    complaints: Option<JoinHandle<String>>,
}

impl Process {
    fn encoding(encoder: &Encoder, video: Video, file: &PendingFile) -> Result<Self> {
        // With this prefix no name is taken for an option or a URL.
        let mut path = OsString::from("file:");
        path.push(file.temporary_path());
        Self::spawn(command().args(encoder.arguments(video)).arg(path)).map_err(cannot_start)
    }

    fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let complaints = child.stderr.take().map(|stderr| {
            thread::spawn(move || {
                let mut lines = BufReader::new(stderr).split(b'\n').map_while(io::Result::ok);
                let indented = |line: Vec<u8>| format!("\n  {}", String::from_utf8_lossy(&line).trim_end());
                let kept = lines.by_ref().take(KEPT_LINES).map(indented).collect();
                lines.for_each(drop);
                kept
            })
        });
        Ok(Self { child, complaints })
    }

    /// Ends its input and waits for it. The error says why it failed.
    fn wait(&mut self) -> Result<(), String> {
        let status = self.child.wait().map_err(|cause| format!("lost track of ffmpeg: {cause}"))?;
        let complaints = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        // Some versions exit with 0 though they could not write the file's end.
        let cut_short =
            ["Error writing trailer", "Error closing file"].iter().any(|text| complaints.contains(text));
        if status.success() && !cut_short {
            Ok(())
        } else {
            Err(format!("ffmpeg failed ({status}){complaints}"))
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Neither can fail in a way that leaves anything to do.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// ffmpeg in a process group of its own. Ctrl-C then reaches only this program, which ends the film properly.
fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    }
    command
}

/// What ffmpeg prints about itself.
fn ask(question: &[&str]) -> Result<String> {
    let answer =
        command().arg("-hide_banner").args(question).stdin(Stdio::null()).output().map_err(cannot_start)?;
    Ok(String::from_utf8_lossy(&answer.stdout).into())
}

fn check_installed(encoder: &str) -> Result<()> {
    let encoders = ask(&["-encoders"])?;
    // If it lists nothing at all, the real start will fail and give the cause.
    let is_it =
        |line: &str| line.trim_start().starts_with('V') && line.split_whitespace().nth(1) == Some(encoder);
    if encoders.contains("Encoders:") && !encoders.lines().any(is_it) {
        return Err(Error::input(format!(
            "this ffmpeg was built without {}; `ffmpeg -encoders` lists what it has. {WITHOUT_FFMPEG}",
            quoted(encoder)
        )));
    }
    Ok(())
}

fn cannot_start(cause: io::Error) -> Error {
    let why = match cause.kind() {
        io::ErrorKind::NotFound => "which is not installed, or not on the PATH".into(),
        _ => format!("which cannot be started: {cause}"),
    };
    Error::input(format!(".mp4 and .webm need ffmpeg, {why}. {WITHOUT_FFMPEG}"))
}
