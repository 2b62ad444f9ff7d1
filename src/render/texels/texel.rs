//! What a sheet's texels hold, and the tables that make them from bit planes.

use crate::colour::shades::{CodeShades, Shades};
use crate::colour::space::{LinearRgb, pack_light};
use crate::field::Encoding;

/// The bit of a texel of light which says that its block holds more than background.
pub(in crate::render) const OCCUPIED: u32 = 1 << 30;

/// The most bits that index a table of means.
const TABLE_BITS: u32 = 16;

/// What a sheet's texels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::render) enum Content {
    /// The shade of one cell.
    Shades,
    /// The mean light of a block of this level, packed, with the [`OCCUPIED`] bit.
    Light(u32),
}

impl Content {
    pub fn level(self) -> u32 {
        match self {
            Self::Shades => 0,
            Self::Light(level) => level,
        }
    }

    /// The texel for a block in which every cell has this shade.
    pub fn uniform(self, shades: &Shades, shade: u16) -> u32 {
        match self {
            Self::Shades => shade.into(),
            Self::Light(_) => {
                texel(mean(shades.light(shade).map(u32::from), 1), shade != shades.background())
            }
        }
    }
}

pub(in crate::render) fn texel(light: LinearRgb, occupied: bool) -> u32 {
    pack_light(light) | if occupied { OCCUPIED } else { 0 }
}

/// The mean of so many cells' light, from its sum in 65535ths.
pub(in crate::render) fn mean(sum: [u32; 3], cells: u32) -> LinearRgb {
    let share = 1.0 / (65535.0 * cells as f32);
    sum.map(|part| part as f32 * share)
}

/// The look of each *code*: each pattern of a cell's bits in the planes.
#[derive(PartialEq)]
pub(in crate::render) struct CodeColours {
    planes: u32,
    /// Readers XOR each code with this one before they look it up, as [`CodeShades`] says.
    pub empty_code: u32,
    shades: Vec<u16>,
    /// In 65535ths.
    lights: Vec<[u16; 3]>,
}

impl CodeColours {
    pub fn new(encoding: &Encoding, shades: &Shades) -> Self {
        let CodeShades { empty_code, shades: by_code } = CodeShades::new(encoding, shades.background());
        let lights = by_code.iter().map(|&shade| shades.light(shade)).collect();
        Self { planes: encoding.planes(), empty_code, shades: by_code, lights }
    }

    /// How many cells side by side are looked up at once in [`Self::means`].
    pub fn group(&self, content: Content) -> u32 {
        1 << (TABLE_BITS / self.planes).ilog2().min(content.level()).min(3)
    }

    /// The mean light of a group of cells, for each pattern of their bits: first those from plane 0, then those
    /// from plane 1, and so on. For a sheet of shades, it holds one cell's shade instead.
    pub fn means(&self, content: Content) -> Vec<[u16; 4]> {
        let group = self.group(content);
        let mean = |index: u32| {
            let mut sum = [group / 2; 4];
            for cell in 0..group {
                let bits = (0..self.planes).map(|plane| (index >> (plane * group + cell) & 1) << plane);
                let code = bits.sum::<u32>() as usize;
                let value =
                    if content == Content::Shades { [self.shades[code]; 3] } else { self.lights[code] };
                sum.iter_mut().zip(value).for_each(|(sum, part)| *sum += u32::from(part));
            }
            sum.map(|sum| (sum / group) as u16)
        };
        (0..1 << (self.planes * group)).map(mean).collect()
    }
}
