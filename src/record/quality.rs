//! How each encoder is told the quality that it is to keep.
//!
//! ffmpeg passes over an option that an encoder lacks, and several encoders take 0 to mean that none was given. Neither
//! is an error to ffmpeg, so both are refused here.

use std::ops::RangeInclusive;

use super::sink::Video;
use crate::error::{Error, Result, Setting, message};

/// The options that an encoder may be run with, best first. There is always one.
///
/// `has_crf` says whether ffmpeg lists that option for it. Without a `crf`, an encoder that has no measure of quality gets a
/// generous bit rate, since ffmpeg's own 200 kbit/s would smear the cells.
pub(super) fn choices(name: &str, has_crf: bool, crf: Option<u8>, video: Video) -> Result<Vec<String>> {
    let (default, range) = scale(name);
    let (value, bit_rate) = (crf.unwrap_or(default), format!("-b:v {}", generous_bit_rate(video)));
    // Short look-aheads keep the encoder's memory the same for a film of any length.
    let options = match (name, family(name)) {
        ("libx264" | "libx265", _) => format!("-crf {value} -preset veryfast"),
        ("libvpx-vp9", _) => {
            format!("-crf {value} -b:v 0 -deadline good -cpu-used 5 -row-mt 1 -lag-in-frames 10")
        }
        // VP8 always keeps to a bit rate as well, and by default to a least quantiser.
        ("libvpx", _) => format!("-crf {value} -qmin 0 {bit_rate}"),
        ("libaom-av1", _) => format!("-crf {value} -b:v 0 -cpu-used 8 -row-mt 1"),
        ("librav1e", _) => format!("-qp {value}"),
        (_, "nvenc") => format!("-rc vbr -cq {value} -b:v 0"),
        (_, "qsv" | "vaapi") => format!("-global_quality {value}"),
        (_, "amf") => format!("-rc cqp -qp_i {value} -qp_p {value}"),
        // This one counts from 1 for the roughest to 100.
        (_, "videotoolbox") => format!("-q:v {}", 100u32.saturating_sub(3 * u32::from(value) / 2)),
        _ if has_crf => format!("-crf {value}"),
        _ if crf.is_none() => return Ok(vec![bit_rate]),
        _ => {
            return Err(Error::input(message![
                format!("the encoder {name} has no rate factor, so it takes no "),
                Setting::named("crf")
            ]));
        }
    };
    if !range.contains(&value) {
        let (least, most) = range.into_inner();
        return Err(Error::input(message![
            Setting::named("crf"),
            format!(" is from {least} to {most} for {name}, not {value}")
        ]));
    }
    // VideoToolbox has its measure of quality only on Apple's own processors.
    let fallback = (family(name) == "videotoolbox" && crf.is_none()).then_some(bit_rate);
    Ok([options].into_iter().chain(fallback).collect())
}

/// What follows the codec in the name of a GPU's encoder, such as `nvenc`.
pub(super) fn family(name: &str) -> &str {
    name.rsplit_once('_').map_or("", |(_, family)| family)
}

/// The default on an encoder's scale, at which stripes one pixel wide stay crisp, and the values that it applies.
fn scale(name: &str) -> (u8, RangeInclusive<u8>) {
    let least = u8::from(name == "libsvtav1" || matches!(family(name), "nvenc" | "qsv" | "vaapi"));
    match name {
        "av1_amf" | "av1_vaapi" | "vp9_vaapi" | "librav1e" => (56, least..=255),
        "vp8_vaapi" => (28, least..=127),
        _ if family(name) != "qsv" && (name.starts_with("libvpx") || name.contains("av1")) => {
            (14, least..=63)
        }
        _ => (10, least..=51),
    }
}

/// One bit for each pixel, within what encoders can count.
fn generous_bit_rate(video: Video) -> u64 {
    ((video.size.cells() as f64 / video.rate.time_of(1)) as u64).clamp(1_000_000, 500_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::Size;
    use crate::record::{Chroma, Rate};

    #[test]
    fn the_encoders_of_gpus_get_their_own_scales() {
        let video = Video { size: Size::new(1000, 1000), rate: Rate::whole(10), chroma: Chroma::Half };
        let of = |name, crf| choices(name, false, crf, video).map_err(|error| error.to_string());
        assert_eq!(of("av1_amf", Some(255)).unwrap(), ["-rc cqp -qp_i 255 -qp_p 255"]);
        assert_eq!(of("av1_amf", None).unwrap(), ["-rc cqp -qp_i 56 -qp_p 56"]);
        assert_eq!(of("h264_videotoolbox", None).unwrap(), ["-q:v 85", "-b:v 10000000"]);
        assert_eq!(of("h264_videotoolbox", Some(20)).unwrap(), ["-q:v 70"]);
        for (name, crf, range) in [
            ("h264_amf", 52, "0 to 51"),
            ("av1_nvenc", 0, "1 to 63"),
            ("av1_qsv", 52, "1 to 51"),
            ("hevc_vaapi", 0, "1 to 51"),
        ] {
            assert!(of(name, Some(crf)).unwrap_err().contains(range), "{name}");
        }
    }
}
