//! The forms of colour: sRGB for screens, linear light for averaging, and Oklab or its polar form Oklch for the eye.

use color::{ColorSpace, Oklab, Srgb};

/// Red, green and blue in sRGB.
pub type Rgb = [u8; 3];

/// Red, green and blue as amounts of light, from 0 to 1. Only these can be averaged.
pub(crate) type LinearRgb = [f32; 3];

pub(crate) fn to_light(colour: Rgb) -> LinearRgb {
    Srgb::to_linear_srgb(colour.map(|part| f32::from(part) / 255.0))
}

pub(crate) fn from_light(light: LinearRgb) -> Rgb {
    Srgb::from_linear_srgb(light).map(|part| (part * 255.0).round() as u8)
}

/// Light in 30 bits, as `shaders/common/colour.wgsl` packs it.
pub(crate) fn pack_light(light: LinearRgb) -> u32 {
    let [red, green, blue] = light.map(|part| (part.clamp(0.0, 1.0).sqrt() * 1023.0 + 0.5) as u32);
    red | green << 10 | blue << 20
}

/// The two highest bits are ignored.
pub(crate) fn unpack_light(word: u32) -> LinearRgb {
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
pub(crate) struct Oklch {
    /// From 0 to 1.
    pub lightness: f32,
    /// From 0 for grey to about 0.3.
    pub chroma: f32,
    /// In degrees.
    pub hue: f32,
}

impl Oklch {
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
        while self.chroma > 0.002 && self.lab().light().iter().any(|part| !(0.0..=1.0).contains(part)) {
            self.chroma -= 0.002;
        }
        self.lab().rgb()
    }

    pub fn is_light(self) -> bool {
        self.lightness > 0.62
    }

    pub fn lab(self) -> Lab {
        let (sin, cos) = self.hue.to_radians().sin_cos();
        Lab([self.lightness, self.chroma * cos, self.chroma * sin])
    }
}

/// A colour in the Oklab space: lightness, green to red, and blue to yellow. Distance in it is about what the eye sees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lab(pub [f32; 3]);

impl Lab {
    pub fn of(colour: Rgb) -> Self {
        Self(Oklab::from_linear_srgb(to_light(colour)))
    }

    /// It lies outside 0 to 1 for a colour that screens cannot show.
    pub fn light(self) -> LinearRgb {
        Oklab::to_linear_srgb(self.0)
    }

    pub fn rgb(self) -> Rgb {
        from_light(self.light())
    }

    pub fn tone(self) -> Oklch {
        let [lightness, red, yellow] = self.0;
        Oklch::new(lightness, red.hypot(yellow), yellow.atan2(red).to_degrees())
    }

    pub fn distance(self, other: Self) -> f32 {
        (0..3).map(|axis| (self.0[axis] - other.0[axis]).powi(2)).sum::<f32>().sqrt()
    }

    /// A `share` of the way to another colour.
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] + (other.0[axis] - self.0[axis]) * share))
    }

    /// Moved as far and in the same direction as from one colour to another.
    pub fn moved(self, from: Self, to: Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] + to.0[axis] - from.0[axis]))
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

    #[test]
    fn oklab_gives_a_colour_back() {
        for colour in [[0; 3], [255; 3], [255, 0, 0], [12, 200, 99], [1, 2, 254]] {
            assert_eq!(Lab::of(colour).tone().lab().rgb(), colour);
        }
    }
}
