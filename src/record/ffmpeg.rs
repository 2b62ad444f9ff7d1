//! MP4 and WebM, encoded by ffmpeg as a child process.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread::{self, JoinHandle};

use super::sink::{Chroma, Sink, Video};
use super::y4m::Y4m;
use super::yuv::Matrix;
use crate::error::{Fault, Result};
use crate::format::output::PendingFile;

const WITHOUT_FFMPEG: &str = "These need no ffmpeg: .gif, .y4m, numbered frames such as frames/%05d.png, \
    and - for Y4M on standard output";

/// How many of ffmpeg's complaints are kept. The first ones name the cause.
const KEPT_LINES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codec {
    /// In MP4.
    H264,
    /// In WebM.
    Vp9,
}

impl Codec {
    fn encoder(self) -> &'static str {
        match self {
            Self::H264 => "libx264",
            Self::Vp9 => "libvpx-vp9",
        }
    }

    /// Short look-aheads keep the encoder's memory the same for a film of any length.
    fn arguments(self) -> &'static str {
        match self {
            Self::H264 => "-preset veryfast -movflags +faststart -f mp4",
            Self::Vp9 => "-b:v 0 -deadline good -cpu-used 5 -row-mt 1 -lag-in-frames 10 -f webm",
        }
    }

    /// The default constant rate factor, at which stripes one pixel wide stay crisp, and the highest.
    fn rate_factors(self) -> (u8, u8) {
        match self {
            Self::H264 => (10, 51),
            Self::Vp9 => (14, 63),
        }
    }
}

/// A running ffmpeg, and the file that it writes.
pub(super) struct Ffmpeg {
    y4m: Y4m,
    // It is dropped first, so that it has stopped before its file is removed.
    encoder: Encoder,
    file: PendingFile,
}

impl Ffmpeg {
    pub fn start(file: PendingFile, codec: Codec, video: Video) -> Result<Self> {
        let (default_crf, highest_crf) = codec.rate_factors();
        let crf = video.crf.unwrap_or(default_crf);
        if crf > highest_crf {
            return Err(Fault::input(format!("--crf is from 0 to {highest_crf} for this format, not {crf}")));
        }
        check_installed(codec)?;
        // The frames are sRGB. Tagged as such, they look like the PNG in players that manage colour.
        let tags = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
        let layout =
            if video.chroma == Chroma::Full { "yuv444p" } else { "yuv420p -chroma_sample_location center" };
        let arguments = format!(
            "-nostdin -hide_banner -loglevel error -xerror -y -f yuv4mpegpipe -i pipe:0 -vf {tags} \
             -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 \
             -pix_fmt {layout} -c:v {} -crf {crf} {}",
            codec.encoder(),
            codec.arguments()
        );
        // With this prefix no name is taken for an option or a URL.
        let mut path = OsString::from("file:");
        path.push(file.temporary_path());
        let encoder =
            Encoder::spawn(command().args(arguments.split_whitespace()).arg(path)).map_err(cannot_start)?;
        Ok(Self { y4m: Y4m::new(video, Matrix::BT709), encoder, file })
    }

    /// Writes to ffmpeg. If that fails, ffmpeg's own words are the better account of why.
    fn send(&mut self, write: impl FnOnce(&mut Y4m, &mut ChildStdin) -> io::Result<()>) -> Result<()> {
        let stdin =
            self.encoder.child.stdin.as_mut().ok_or_else(|| self.file.failure("ffmpeg has stopped"))?;
        write(&mut self.y4m, stdin).map_err(|cause| {
            let why = self.encoder.wait().err();
            self.file.failure(why.unwrap_or_else(|| format!("ffmpeg stopped taking frames: {cause}")))
        })
    }
}

impl Sink for Ffmpeg {
    fn write(&mut self, pixels: &[[u8; 4]]) -> Result<()> {
        self.send(|y4m, stdin| y4m.write(pixels, stdin))
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.send(Y4m::write_last)?;
        self.encoder.wait().map_err(|why| self.file.failure(why))?;
        self.file.commit()
    }
}

/// The process. It is ended if it is dropped.
struct Encoder {
    child: Child,
    /// What it says is read all the time, or it would block on a full pipe.
    complaints: Option<JoinHandle<String>>,
}

impl Encoder {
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

impl Drop for Encoder {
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

fn check_installed(codec: Codec) -> Result<()> {
    let listing =
        command().args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output().map_err(cannot_start)?;
    let encoders = String::from_utf8_lossy(&listing.stdout);
    // If it lists nothing at all, the real start will fail and give the cause.
    if encoders.contains("Encoders:") && !encoders.split_whitespace().any(|name| name == codec.encoder()) {
        return Err(Fault::input(format!(
            "this ffmpeg was built without {}. {WITHOUT_FFMPEG}",
            codec.encoder()
        )));
    }
    Ok(())
}

fn cannot_start(cause: io::Error) -> Fault {
    let why = match cause.kind() {
        io::ErrorKind::NotFound => "which is not installed, or not on the PATH".into(),
        _ => format!("which cannot be started: {cause}"),
    };
    Fault::input(format!(".mp4 and .webm need ffmpeg, {why}. {WITHOUT_FFMPEG}"))
}
