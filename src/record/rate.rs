//! How fast a film plays.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::settings::typed::stored_as_typed;

/// Frames per second, as a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    /// So many frames are shown in `seconds`.
    pub frames: u32,
    /// It is 1 for a whole number of frames per second.
    pub seconds: u32,
}

impl Rate {
    /// So many frames in each second.
    pub const fn whole(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }

    /// When a frame begins, in seconds.
    pub fn time_of(self, frame: u64) -> f64 {
        frame as f64 * f64::from(self.seconds) / f64::from(self.frames)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.seconds == 1 { self.frames.fmt(f) } else { write!(f, "{}/{}", self.frames, self.seconds) }
    }
}

stored_as_typed!(Rate);

impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rate = match text.split_once('/') {
            Some((frames, seconds)) => {
                let part = |text: &str| text.trim().parse().ok().filter(|&part| part <= 1_000_000);
                part(frames).zip(part(seconds)).map(|(frames, seconds)| Self { frames, seconds })
            }
            None => text.trim().parse::<f64>().ok().map(|rate| match (rate * 1000.0).round() as u32 {
                frames if frames % 1000 == 0 => Self::whole(frames / 1000),
                frames => Self { frames, seconds: 1000 },
            }),
        };
        rate.filter(|rate| (0.001..=100.0).contains(&rate.time_of(1))).ok_or_else(|| {
            Error::input("give from 0.01 to 1000 frames per second, such as 30, 29.97 or 30000/1001")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_exact_fractions() {
        assert_eq!("60".parse(), Ok(Rate::whole(60)));
        assert_eq!("29.97".parse(), Ok(Rate { frames: 29970, seconds: 1000 }));
        assert_eq!("30000/1001".parse(), Ok(Rate { frames: 30000, seconds: 1001 }));
        for text in ["0", "-3", "nan", "inf", "1001", "1/0", "0/0", "fast"] {
            assert!(text.parse::<Rate>().is_err(), "{text}");
        }
    }
}
