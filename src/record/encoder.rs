//! What ffmpeg is told, for each container and each family of encoders.

use super::sink::{Chroma, Compression, Video};
use crate::error::{Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Mp4,
    WebM,
}

impl Container {
    /// The encoder that is used unless another is named.
    fn usual_encoder(self) -> &'static str {
        match self {
            Self::Mp4 => "libx264",
            Self::WebM => "libvpx-vp9",
        }
    }
}

/// One of ffmpeg's encoders, and how it is to be run.
pub(super) struct Encoder {
    pub name: String,
    container: Container,
    crf: u8,
}

impl Encoder {
    pub fn new(container: Container, compression: &Compression) -> Result<Self> {
        let name = compression.encoder.as_deref().unwrap_or(container.usual_encoder());
        // At the default, stripes one pixel wide stay crisp.
        let (default, highest) = match name {
            _ if name.starts_with("libvpx") || name.contains("av1") => (14, 63),
            _ => (10, 51),
        };
        match compression.crf.unwrap_or(default) {
            crf if crf > highest => {
                Err(Fault::input(format!("--crf is from 0 to {highest} for {name}, not {crf}")))
            }
            crf => Ok(Self { name: name.into(), container, crf }),
        }
    }

    /// All of ffmpeg's arguments but the output's name.
    pub fn arguments(&self, video: Video) -> Vec<String> {
        let (name, crf) = (self.name.as_str(), self.crf);
        let (layout, siting) = match video.chroma {
            Chroma::Full => ("yuv444p", ""),
            Chroma::Half => ("yuv420p", "-chroma_sample_location center"),
        };
        // VA-API takes frames only from the card's own memory.
        let (device, frames) = match name.ends_with("_vaapi") {
            true => ("-init_hw_device vaapi=card -filter_hw_device card", ",format=nv12,hwupload".into()),
            false => ("", format!(" -pix_fmt {layout}")),
        };
        // Short look-aheads keep the encoder's memory the same for a film of any length.
        let quality = match (name, name.rsplit('_').next()) {
            ("libx264" | "libx265", _) => format!("-crf {crf} -preset veryfast"),
            ("libvpx-vp9", _) => {
                format!("-crf {crf} -b:v 0 -deadline good -cpu-used 5 -row-mt 1 -lag-in-frames 10")
            }
            ("libaom-av1", _) => format!("-crf {crf} -b:v 0 -cpu-used 8 -row-mt 1"),
            (_, Some("nvenc")) => format!("-rc vbr -cq {crf} -b:v 0"),
            (_, Some("qsv" | "vaapi")) => format!("-global_quality {crf}"),
            (_, Some("amf")) => format!("-rc cqp -qp_i {crf} -qp_p {crf}"),
            // This one counts from 1 for the roughest to 100.
            (_, Some("videotoolbox")) => format!("-q:v {}", 100 - 3 * u32::from(crf) / 2),
            _ => format!("-crf {crf}"),
        };
        let container = match self.container {
            // Apple's players take HEVC only under this tag.
            Container::Mp4 if name == "libx265" || name.starts_with("hevc") => {
                "-tag:v hvc1 -movflags +faststart -f mp4"
            }
            Container::Mp4 => "-movflags +faststart -f mp4",
            Container::WebM => "-f webm",
        };
        // The frames are sRGB. Tagged as such, they look like the PNG in players that manage colour.
        let tags = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
        let options = format!(
            "-nostdin -hide_banner -loglevel error -xerror -y {device} -f yuv4mpegpipe -i pipe:0 -vf {tags}{frames} {siting} \
             -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 {quality} {container} -c:v"
        );
        // The name is the user's text, so it stays one argument.
        options.split_whitespace().chain([name]).map(String::from).collect()
    }
}
