//! What contact sheets are drawn on. It needs no adapter.

use super::text::{ADVANCE, Ink};
use crate::colour::Rgb;
use crate::colour::space::mix;
use crate::error::Result;
use crate::field::Size;
use crate::format::array::Array;
use crate::format::png::encode_png;
use crate::platform::output::PendingFile;

pub(crate) const GAP: u32 = 16;
pub(crate) const LINE_HEIGHT: u32 = 19;
pub(crate) const FONT_SIZE: f32 = 15.0;
const TITLE_HEIGHT: u32 = 56;
const TITLE_FONT_SIZE: f32 = 20.0;

const PAPER: Rgb = [38, 41, 50];
pub(crate) const BRIGHT_INK: Rgb = [235, 238, 245];
pub(crate) const DIM_INK: Rgb = [150, 158, 175];

/// The width of a sheet, which is `least` unless its title needs more.
pub(crate) fn width_for(title: &str, least: u32) -> u32 {
    least.max((title.chars().count() as f32 * ADVANCE * TITLE_FONT_SIZE) as u32 + 2 * GAP)
}

/// Writes a PNG of a title over some bands of this width.
pub(crate) fn write_sheet(file: &mut PendingFile, title: &str, width: u32, bands: Vec<Canvas>) -> Result<()> {
    let mut heading = Canvas::new(Size::new(width, TITLE_HEIGHT));
    heading.write(title, TITLE_FONT_SIZE, BRIGHT_INK, [0, 0], heading.size);
    let bands: Vec<_> = [heading].into_iter().chain(bands).collect();
    let size = Size::new(width, bands.iter().map(|band| band.size.height).sum());
    encode_png(file, size, |png| bands.iter().try_for_each(|band| png.write_rgb(&band.pixels)))
}

/// A band of a sheet.
pub(crate) struct Canvas {
    pub size: Size,
    pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn new(size: Size) -> Self {
        Self { size, pixels: vec![PAPER; size.cells() as usize] }
    }

    /// The pixels of a rectangle, in row order.
    pub fn within(&mut self, [left, top]: [u32; 2], size: Size) -> impl Iterator<Item = &mut Rgb> {
        let rows =
            self.pixels.chunks_mut(self.size.width as usize).skip(top as usize).take(size.height as usize);
        rows.flat_map(move |row| &mut row[left as usize..][..size.width as usize])
    }

    pub fn paste(&mut self, thumbnail: &Array<Rgb>, corner: [u32; 2]) {
        self.within(corner, thumbnail.size)
            .zip(&thumbnail.values)
            .for_each(|(pixel, &colour)| *pixel = colour);
    }

    /// Centres a line of text in a rectangle. If it is too long, its start is left out, since a path ends in its name.
    pub fn write(&mut self, text: &str, font_size: f32, colour: Rgb, corner: [u32; 2], size: Size) {
        let (length, room) = (text.chars().count(), (size.width as f32 / (ADVANCE * font_size)) as usize);
        let shown: String = match length.checked_sub(room + 1) {
            Some(excess) => "…".chars().chain(text.chars().skip(excess + 2)).collect(),
            None => text.to_owned(),
        };
        let mut ink = Ink::blank(size);
        ink.write(&shown, font_size, [size.width, size.height].map(|side| side as f32 / 2.0));
        for (pixel, &coverage) in
            self.within(corner, size).zip(ink.texels()).filter(|&(_, &coverage)| coverage > 0)
        {
            *pixel = mix(*pixel, colour, f32::from(coverage) / 255.0);
        }
    }
}
