//! Three forms of colour: sRGB for screens, linear light for averaging, and Oklch for choosing colours by eye.

/// Red, green and blue in sRGB.
pub(crate) type Rgb = [u8; 3];

/// Red, green and blue as amounts of light, from 0 to 1. Only these can be averaged.
pub(crate) type Light = [f32; 3];

pub(crate) fn to_light(colour: Rgb) -> Light {
    colour.map(|part| match f32::from(part) / 255.0 {
        dim @ ..0.04045 => dim / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    })
}

pub(crate) fn from_light(light: Light) -> Rgb {
    light.map(|part| {
        let encoded = if part < 0.003_130_8 { part * 12.92 } else { 1.055 * part.powf(1.0 / 2.4) - 0.055 };
        (encoded * 255.0).round() as u8
    })
}

/// Light in 30 bits, as `shaders/common/colour.wgsl` packs it.
pub(crate) fn pack_light(light: Light) -> u32 {
    let [red, green, blue] = light.map(|part| (part.clamp(0.0, 1.0).sqrt() * 1023.0 + 0.5) as u32);
    red | green << 10 | blue << 20
}

/// The two highest bits are ignored.
pub(crate) fn unpack_light(word: u32) -> Light {
    [0, 10, 20].map(|shift| ((word >> shift & 1023) as f32 / 1023.0).powi(2))
}

/// A colour for text on `ground`, in its hue.
pub(crate) fn ink_on(ground: Rgb) -> Rgb {
    let [red, green, blue] = to_light(ground);
    let is_dark = 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.24;
    if is_dark { mix(ground, [255; 3], 0.85) } else { mix(ground, [0; 3], 0.97) }
}

/// The light of `from`, with a `share` of it replaced by that of `to`.
pub(crate) fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    let (from, to) = (to_light(from), to_light(to));
    from_light([0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * share))
}

/// A colour in the Oklch space, where equal steps look about equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tone {
    /// From 0 to 1.
    pub lightness: f32,
    /// From 0 for grey to about 0.3.
    pub chroma: f32,
    /// In degrees.
    pub hue: f32,
}

impl Tone {
    pub const fn new(lightness: f32, chroma: f32, hue: f32) -> Self {
        Self { lightness, chroma, hue }
    }

    /// A `share` of the way to another tone. The hue does not wrap, so that a ramp can take either way round.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self::new(
            between(self.lightness, other.lightness),
            between(self.chroma, other.chroma),
            between(self.hue, other.hue),
        )
    }

    /// A tone that screens cannot show loses chroma, and keeps its lightness and hue.
    pub fn rgb(mut self) -> Rgb {
        while self.chroma > 0.002 && self.light().iter().any(|part| !(0.0..=1.0).contains(part)) {
            self.chroma -= 0.002;
        }
        from_light(self.light())
    }

    fn light(self) -> Light {
        let (sin, cos) = self.hue.to_radians().sin_cos();
        let cone = |a: f32, b: f32| (self.lightness + self.chroma * (a * cos + b * sin)).powi(3);
        let (long, medium, short) =
            (cone(0.396_338, 0.215_804), cone(-0.105_561, -0.063_854), cone(-0.089_484, -1.291_486));
        [
            4.076_742 * long - 3.307_712 * medium + 0.230_970 * short,
            -1.268_438 * long + 2.609_757 * medium - 0.341_319 * short,
            -0.004_196 * long - 0.703_419 * medium + 1.707_615 * short,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_averages_brighter_than_its_codes() {
        assert!((0..=255).all(|part| from_light(to_light([part; 3])) == [part; 3]));
        assert_eq!(mix([0; 3], [255; 3], 0.5), [188; 3]);
    }
}
