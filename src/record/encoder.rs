//! What ffmpeg is told, for each container and each family of encoders.

use super::quality::{self, family};
use super::sink::{Chroma, Compression, Video, is_odd};
use crate::error::{Error, Result, Setting, message};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Mp4,
    WebM,
}

impl Container {
    /// The encoder that is used unless another is named.
    pub(super) fn usual_encoder(self) -> &'static str {
        match self {
            Self::Mp4 => "libx264",
            Self::WebM => "libvpx-vp9",
        }
    }
}

/// One of ffmpeg's encoders, and how it is to be run.
pub(super) struct Encoder<'a> {
    pub name: &'a str,
    container: Container,
    pixel_format: &'static str,
    quality: String,
}

impl<'a> Encoder<'a> {
    /// The ways to run it that apply every setting, best first. There is always one. `help` is what ffmpeg says of it.
    pub fn choices(
        name: &'a str,
        help: &str,
        container: Container,
        video: Video,
        compression: &Compression,
    ) -> Result<Vec<Self>> {
        let pixel_format = pixel_format(name, help, video)?;
        let has_crf = help.lines().any(|line| line.split_whitespace().next() == Some("-crf"));
        let qualities = quality::choices(name, has_crf, compression.crf, video)?;
        Ok(qualities.into_iter().map(|quality| Self { name, container, pixel_format, quality }).collect())
    }

    /// All of ffmpeg's arguments but the output's name.
    pub fn arguments(&self, video: Video) -> Vec<String> {
        let Self { name, pixel_format, ref quality, .. } = *self;
        let siting = if video.chroma == Chroma::Half { "-chroma_sample_location center" } else { "" };
        // VA-API takes frames only from the card's own memory.
        let (device, frames) = match family(name) {
            "vaapi" => (
                "-init_hw_device vaapi=card -filter_hw_device card",
                format!(",format={pixel_format},hwupload"),
            ),
            _ => ("", format!(" -pix_fmt {pixel_format}")),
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

/// The layout of pixels that keeps this chroma. Given one that the encoder lacks, ffmpeg would silently take another,
/// and with RGB the film's tags would then give it false colours.
fn pixel_format(name: &str, help: &str, video: Video) -> Result<&'static str> {
    let (wanted, ratio): (&[_], _) = match video.chroma {
        Chroma::Full => (&["yuv444p", "nv24", "vuyx"], "4:4:4"),
        Chroma::Half => (&["yuv420p", "nv12"], "4:2:0"),
    };
    let listed = match family(name) {
        // It lists only the card's memory. This is the one layout that all cards take there.
        "vaapi" => Some("nv12"),
        _ => help.lines().find_map(|line| line.trim().strip_prefix("Supported pixel formats:")),
    };
    let is_listed =
        |format: &&str| listed.is_none_or(|listed| listed.split_whitespace().any(|one| one == *format));
    wanted.iter().copied().find(is_listed).ok_or_else(|| {
        let advice = match video.chroma {
            Chroma::Full if is_odd(video.size) => ", which an odd size needs: give even sides, or".into(),
            Chroma::Full => message![": leave out ", Setting::named("chroma"), ", or"],
            Chroma::Half => ":".into(),
        };
        Error::input(message![
            format!("the encoder {name} cannot make {ratio}"),
            advice,
            " name another encoder"
        ])
    })
}
