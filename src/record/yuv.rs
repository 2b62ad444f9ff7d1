//! Converting RGB frames to planes of luma and chroma, on all cores.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::sink::{Chroma, Video};

/// The shares of red and of blue in luma.
#[derive(Clone, Copy)]
pub(super) struct Matrix([f64; 2]);

impl Matrix {
    /// What readers assume of a stream that cannot name its matrix, as Y4M cannot.
    pub const BT601: Self = Self([0.299, 0.114]);
    /// What players expect of a modern video.
    pub const BT709: Self = Self([0.2126, 0.0722]);

    /// For Y, U and V in video's limited range: the weights of red, green and blue, and the offset, in 65536ths.
    fn rows(self) -> [[i32; 4]; 3] {
        let [red, blue] = self.0;
        let green = 1.0 - red - blue;
        let row = |weights: [f64; 3], range: f64, offset: f64| {
            let [red, green, blue] = weights.map(|weight| weight * range / 255.0);
            [red, green, blue, offset + 0.5].map(|part| (part * 65536.0).round() as i32)
        };
        [
            row([red, green, blue], 219.0, 16.0),
            row([-red, -green, 1.0 - blue], 112.0 / (1.0 - blue), 128.0),
            row([1.0 - red, -green, -blue], 112.0 / (1.0 - red), 128.0),
        ]
    }
}

/// Replaces `planes` with a frame's Y, U and V planes, one after another.
pub(super) fn convert(pixels: &[[u8; 4]], video: Video, matrix: Matrix, planes: &mut Vec<u8>) {
    let width = video.size.width as usize;
    let block = if video.chroma == Chroma::Full { 1 } else { 2 };
    let samples = pixels.len() / (block * block);
    planes.resize(pixels.len() + 2 * samples, 0);
    let (luma, chroma) = planes.split_at_mut(pixels.len());
    let (blue, red) = chroma.split_at_mut(samples);
    let ([for_luma, for_blue, for_red], simd) = (matrix.rows(), Level::new());

    let rows = pixels.par_chunks(block * width).zip(luma.par_chunks_mut(block * width));
    let chroma_rows = blue.par_chunks_mut(width / block).zip(red.par_chunks_mut(width / block));
    rows.zip(chroma_rows).with_min_len(16).for_each(|((pixels, luma), (blue, red))| {
        dispatch!(simd, _ => {
            weigh_each(pixels, for_luma, luma);
            for (weights, samples) in [(for_blue, blue), (for_red, red)] {
                if block == 1 {
                    weigh_each(pixels, weights, samples);
                } else {
                    weigh_blocks(pixels, weights, samples);
                }
            }
        });
    });
}

/// One sample for each pixel. Pixels are taken apart as words, which compilers turn into vector code.
#[inline(always)]
fn weigh_each(pixels: &[[u8; 4]], [red, green, blue, offset]: [i32; 4], samples: &mut [u8]) {
    for (sample, &pixel) in samples.iter_mut().zip(pixels) {
        let word = i32::from_le_bytes(pixel);
        *sample = ((red * (word & 255) + green * (word >> 8 & 255) + blue * (word >> 16 & 255) + offset)
            >> 16) as u8;
    }
}

/// A sample for each two by two pixels of two rows.
#[inline(always)]
fn weigh_blocks(rows: &[[u8; 4]], [red, green, blue, offset]: [i32; 4], samples: &mut [u8]) {
    let (upper, lower) = rows.as_chunks::<2>().0.split_at(samples.len());
    for (sample, (&[a, b], &[c, d])) in samples.iter_mut().zip(upper.iter().zip(lower)) {
        let sum = |mask: i32| {
            let part = |pixel| i32::from_le_bytes(pixel) & mask;
            part(a) + part(b) + part(c) + part(d)
        };
        let (reds_and_blues, greens) = (sum(0x00ff_00ff), sum(0xff00) >> 8);
        *sample =
            ((red * (reds_and_blues & 0xffff) + green * greens + blue * (reds_and_blues >> 16) + 4 * offset)
                >> 18) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::Size;
    use crate::record::Rate;

    #[test]
    fn primaries_get_their_standard_codes() {
        let video = |chroma| Video { size: Size::new(2, 2), rate: Rate::whole(30), chroma };
        let planes = |chroma, matrix, pixels: [[u8; 4]; 4]| {
            let mut planes = Vec::new();
            convert(&pixels, video(chroma), matrix, &mut planes);
            planes
        };
        let [red, blue, white, black] = [[255, 0, 0, 255], [0, 0, 255, 255], [255; 4], [0, 0, 0, 255]];
        assert_eq!(
            planes(Chroma::Full, Matrix::BT709, [red, blue, white, black]),
            [63, 32, 235, 16, 102, 240, 128, 128, 240, 118, 128, 128]
        );
        assert_eq!(planes(Chroma::Half, Matrix::BT601, [red, red, black, black]), [81, 81, 16, 16, 109, 184]);
    }
}
