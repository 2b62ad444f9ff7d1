//! A PNG or a JPEG as a start: each pixel takes the state whose colour is nearest.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbImage, imageops};
use rayon::prelude::*;

use super::ArrayCells;
use super::numbers::{self, Order};
use crate::colour::shades::Shades;
use crate::colour::{Look, Rgb};
use crate::error::{Error, Result};
use crate::field::Size;
use crate::memory::ensure_room;
use crate::rule::Rule;

/// A picture is decoded whole, so a small file could otherwise ask for any amount of memory.
const MAX_PIXELS: u64 = 1 << 30;
/// Besides the decoded picture: the decoder's own buffers, a turned copy, and an RGBA one.
const WORKING_BYTES_PER_PIXEL: u64 = 8;

pub(in crate::format) fn begins(bytes: &[u8]) -> bool {
    const SIGNATURES: [&[u8]; 2] = [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"];
    SIGNATURES.iter().any(|signature| bytes.starts_with(signature))
}

/// An upright, opaque picture, and the colours of the rule's states in the order of their numbers.
pub(in crate::format) struct Picture {
    pixels: RgbImage,
    colours: Vec<Rgb>,
}

impl Picture {
    /// What is transparent shows the rule's background. `file` is what errors call it.
    pub fn read(file: &str, bytes: &[u8], rule: &Rule) -> Result<Self> {
        let shades = Shades::new(rule, 0, &Look::default());
        let colours = rule.numbered_states().into_iter().map(|state| shades.colour(state, false)).collect();
        let decoded = decode(bytes).map_err(|error| error.located(file, None))?;
        Ok(Self { pixels: over(decoded, shades.ground()), colours })
    }

    pub fn size(&self) -> Size {
        Size::new(self.pixels.width(), self.pixels.height())
    }

    /// Scales it down if it is larger than `field`, and keeps its proportions.
    pub fn shrink_to_fit(&mut self, field: Size) {
        let Size { width, height } = self.size();
        let scale =
            (f64::from(field.width) / f64::from(width)).min(f64::from(field.height) / f64::from(height));
        if scale < 1.0 {
            let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
            // Each new pixel is the mean of those under it.
            self.pixels = imageops::thumbnail(&self.pixels, scaled(width), scaled(height));
        }
    }

    pub fn into_cells(self, rule: &Rule) -> Result<ArrayCells> {
        let (mut rest, _) = self.pixels.as_raw().as_chunks();
        numbers::read(rule, self.size(), Order::Rows, |count| {
            // Drawings repeat a colour for long stretches, so each thread remembers its last answer.
            let number = |last: &mut (Rgb, u8), &pixel: &Rgb| {
                if last.0 != pixel {
                    *last = (pixel, nearest(&self.colours, pixel));
                }
                last.1
            };
            let pixels = rest.split_off(..count).unwrap_or_default();
            Ok(pixels.par_iter().map_init(|| (self.colours[0], 0), number).collect())
        })
    }
}

/// Decodes a picture, and turns it as its EXIF data says.
fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let damaged = |cause: ImageError| Error::input(format!("the picture cannot be read: {cause}"));
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let mut decoder =
        reader.map_err(ImageError::from).and_then(ImageReader::into_decoder).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let size = Size::checked(width.into(), height.into())?;
    if size.cells() > MAX_PIXELS {
        return Err(Error::input(format!("a picture of {size} is past the limit of {MAX_PIXELS} pixels")));
    }
    let bytes_needed = decoder.total_bytes() + WORKING_BYTES_PER_PIXEL * size.cells();
    ensure_room(bytes_needed, format_args!("a picture of {size}"))?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// The picture as it looks on this ground, with 8 bits per channel.
fn over(picture: DynamicImage, ground: Rgb) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8();
    }
    let picture = picture.into_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let pixel = picture.get_pixel(x, y).0.map(u16::from);
        let (alpha, opaque) = (pixel[3], u16::from(u8::MAX));
        let blend = |part: usize| (pixel[part] * alpha + u16::from(ground[part]) * (opaque - alpha)) / opaque;
        [0, 1, 2].map(|part| blend(part) as u8).into()
    })
}

/// The index of the colour at the least distance in RGB. Of two that are as near, it is the first.
fn nearest(colours: &[Rgb], pixel: Rgb) -> u8 {
    let distance =
        |colour: &Rgb| (0..3).map(|part| u32::from(colour[part].abs_diff(pixel[part])).pow(2)).sum::<u32>();
    (0..=u8::MAX).zip(colours).min_by_key(|&(_, colour)| distance(colour)).map_or(0, |(index, _)| index)
}
