//! Setting a caption in lines, with its accents.

use ab_glyph::{Font, FontRef, Rect, ScaleFont, point};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, compose, decompose_canonical};

use super::text::{Ink, built_in};
use crate::field::Size;

const FONT: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;
/// That font has no accents on their own. This one has the five that Vietnamese adds to its letters.
const ACCENT_FONT: &[u8] = epaint_default_fonts::HACK_REGULAR;

/// Unicode's combining class of the accents that go under a letter.
const BELOW: u8 = 220;

/// A character of the font, with any accents that the font cannot join to it.
#[derive(Clone, Debug, PartialEq)]
struct Letter {
    base: char,
    accents: Vec<char>,
}

/// It makes no difference whether the text's accents are composed or decomposed.
fn letters(text: &str, font: &FontRef) -> Vec<Letter> {
    let (has, mut letters) = (|character| font.glyph_id(character).0 != 0, Vec::<Letter>::new());
    let mut add = |character: char| match letters.last_mut() {
        Some(letter) if canonical_combining_class(character) != 0 => {
            match compose(letter.base, character).filter(|&composed| has(composed)) {
                Some(composed) => letter.base = composed,
                None => letter.accents.push(character),
            }
        }
        _ => letters.push(Letter { base: character, accents: Vec::new() }),
    };
    for character in text.nfc() {
        if has(character) { add(character) } else { decompose_canonical(character, &mut add) }
    }
    letters
}

/// Says what keeps a text from being a caption, if anything does.
pub fn check_caption(text: &str) -> Result<(), String> {
    const MOST_CHARACTERS: usize = 300;
    const MOST_LINES: usize = 6;
    if text.nfc().count() > MOST_CHARACTERS || text.lines().count() > MOST_LINES {
        return Err(format!("a caption has at most {MOST_CHARACTERS} characters and {MOST_LINES} lines"));
    }
    let (font, accent_font) = (built_in(FONT), built_in(ACCENT_FONT));
    for Letter { base, accents } in text.split_whitespace().flat_map(|word| letters(word, &font)) {
        if font.glyph_id(base).0 == 0 || accents.iter().any(|&accent| accent_font.glyph_id(accent).0 == 0) {
            let missing: String = [base].into_iter().chain(accents).nfc().collect();
            return Err(format!("the font of captions has no '{}'", missing.escape_debug()));
        }
    }
    Ok(())
}

/// Centred lines of text with a margin around them. They are broken to stay within `most_width`, between words if that
/// will do.
pub(super) fn ink(text: &str, font_size: f32, most_width: f32) -> Ink {
    let (font, margin) = (built_in(FONT), 0.6 * font_size);
    let advance = |letter: &Letter| font.as_scaled(font_size).h_advance(font.glyph_id(letter.base));
    let width_of = |line: &[Letter]| line.iter().map(advance).sum::<f32>() + 2.0 * margin;
    let (space, mut lines) = (letters(" ", &font), Vec::new());
    for paragraph in text.lines() {
        let mut line = Vec::new();
        for word in paragraph.split_whitespace().map(|word| letters(word, &font)) {
            if !line.is_empty() && width_of(&[&line[..], &space, &word].concat()) > most_width {
                lines.push(std::mem::take(&mut line));
            }
            if !line.is_empty() {
                line.extend_from_slice(&space);
            }
            for letter in word {
                if !line.is_empty() && width_of(&line) + advance(&letter) > most_width {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(letter);
            }
        }
        lines.push(line);
    }
    let width = lines.iter().map(|line| width_of(line)).fold(1.0, f32::max).min(most_width.max(1.0));
    let height = (1.15 * lines.len() as f32 + 0.4) * font_size;
    let mut ink = Ink::blank(Size::new(width as u32, height as u32));
    for (row, line) in lines.iter().enumerate() {
        let mut left = (width - width_of(line)) / 2.0 + margin;
        for letter in line {
            draw(
                &mut ink,
                letter,
                &font,
                font_size,
                [left, ((1.15 * row as f32 + 1.07) * font_size).round()],
            );
            left += advance(letter);
        }
    }
    ink
}

/// Draws a letter from a point on the baseline. Each loose accent goes just above or below what has been drawn so far.
fn draw(ink: &mut Ink, letter: &Letter, font: &FontRef, font_size: f32, [x, y]: [f32; 2]) {
    let outline = |font: &FontRef, character, size: f32, position| {
        font.outline_glyph(font.glyph_id(character).with_scale_and_position(size, position))
    };
    let is_below = |accent: char| canonical_combining_class(accent) == BELOW;
    // An accent above an `i` takes the place of its dot.
    let is_dotless = letter.base == 'i' && !letter.accents.iter().copied().all(is_below);
    let base = if is_dotless { 'ı' } else { letter.base };
    let Some(base) = outline(font, base, font_size, point(x, y)) else { return };
    ink.stamp(&base);
    let Rect { mut min, mut max } = base.px_bounds();
    let (middle, gap) = (min.x.midpoint(max.x), (0.02 * font_size).floor());
    for &accent in &letter.accents {
        // The accents' font is the heavier, so they are drawn smaller.
        let at = |position| outline(&built_in(ACCENT_FONT), accent, 0.8 * font_size, position);
        let Some(own) = at(point(0.0, 0.0)).map(|accent| accent.px_bounds()) else { continue };
        let down = if is_below(accent) { max.y + gap - own.min.y } else { min.y - gap - own.max.y };
        at(point(middle - own.min.x.midpoint(own.max.x), down)).iter().for_each(|accent| ink.stamp(accent));
        (min.y, max.y) = (min.y.min(own.min.y + down), max.y.max(own.max.y + down));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texels(text: &str) -> Vec<u8> {
        assert_eq!(check_caption(text), Ok(()));
        ink(text, 40.0, 2000.0).texels().into()
    }

    #[test]
    fn decomposed_accents_are_drawn_as_composed_ones() {
        for text in ["Café, Ångström, Dvořák", "Ἐλλάς й", "Tiếng Việt: Trò chơi cuộc sống ở Đà Nẵng"]
        {
            assert!(texels(&text.nfd().collect::<String>()) == texels(text), "{text}");
        }
    }

    #[test]
    fn each_vietnamese_tone_looks_different() {
        let tones: std::collections::BTreeSet<_> = ["ê", "ế", "ề", "ể", "ễ", "ệ"].map(texels).into();
        assert_eq!(tones.len(), 6);
    }

    #[test]
    fn what_the_fonts_lack_is_refused() {
        for text in ["漢", "a\u{20d7}", "\u{301}"] {
            assert!(check_caption(text).unwrap_err().contains("has no"), "{text}");
        }
    }
}
