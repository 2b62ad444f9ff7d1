//! Text as texels of ink, in a monospaced font that is built in.

use ab_glyph::{Font, FontRef, OutlinedGlyph, ScaleFont, point};
use wgpu::TextureFormat;

use super::commands::Commands;
use crate::error::Result;
use crate::field::Size;

/// The labels of 256 states lie in a square.
pub(super) const LABELS_ACROSS: u32 = 16;

/// The width of a character, as a share of the font's size.
pub(crate) const ADVANCE: f32 = 0.52;

/// How much ink lies on each texel of a rectangle.
pub(crate) struct Ink {
    size: Size,
    texels: Vec<u8>,
}

impl Ink {
    pub fn blank(size: Size) -> Self {
        Self { size, texels: vec![0; size.cells() as usize] }
    }

    /// Writes a line in a font of this size, centred on a point.
    pub fn write(&mut self, text: &str, font_size: f32, [x, y]: [f32; 2]) {
        let font = built_in(epaint_default_fonts::HACK_REGULAR);
        let font = font.as_scaled(font_size);
        // A prime needs less room than a monospaced font gives it.
        let advance = |character| font_size * if character == '\'' { 0.5 * ADVANCE } else { ADVANCE };
        let mut left = x - text.chars().map(advance).sum::<f32>() / 2.0;
        for character in text.chars() {
            let mut glyph = font.scaled_glyph(character);
            glyph.position = point(
                left + (advance(character) - font_size * ADVANCE) / 2.0,
                (y + 0.29 * font_size).round(),
            );
            left += advance(character);
            font.outline_glyph(glyph).into_iter().for_each(|outline| self.stamp(&outline));
        }
    }

    pub(super) fn stamp(&mut self, outline: &OutlinedGlyph) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let (x, y) = (x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
            if x < self.size.width && y < self.size.height {
                let texel = &mut self.texels[(y * self.size.width + x) as usize];
                *texel = texel.saturating_add((coverage * 255.0) as u8);
            }
        });
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// From 0 for none to 255, in row order.
    pub fn texels(&self) -> &[u8] {
        &self.texels
    }

    pub(super) fn upload(&self, commands: &Commands) -> Result<wgpu::TextureView> {
        commands.gpu.texture_with("text", self.size.width, TextureFormat::R8Unorm, &self.texels)
    }
}

pub(super) fn built_in(font: &'static [u8]) -> FontRef<'static> {
    FontRef::try_from_slice(font).expect("the built-in fonts are sound")
}

/// The states' labels, as last drawn: their texts, the side of each one's square, and the texture.
#[derive(Default)]
pub(super) struct Labels(Option<(Vec<String>, u32, wgpu::TextureView)>);

impl Labels {
    /// A square for each text, about as large as a cell at this scale.
    pub fn texture(
        &mut self,
        commands: &Commands,
        texts: Vec<String>,
        scale: f64,
    ) -> Result<wgpu::TextureView> {
        let side = (scale as u32).next_multiple_of(8).clamp(16, 128);
        if let Some((held, held_side, texture)) = &self.0
            && (held, *held_side) == (&texts, side)
        {
            return Ok(texture.clone());
        }
        let mut ink = Ink::blank(Size::new(LABELS_ACROSS * side, LABELS_ACROSS * side));
        for (state, text) in (0..).zip(&texts) {
            let middle =
                [state % LABELS_ACROSS, state / LABELS_ACROSS].map(|at| (at as f32 + 0.5) * side as f32);
            let share = if text.trim_end_matches('\'').len() > 1 { 0.46 } else { 0.66 };
            ink.write(text, share * side as f32, middle);
        }
        Ok(self.0.insert((texts, side, ink.upload(commands)?)).2.clone())
    }
}
