//! The steps of a film that is given by flags: so many for each frame, or ever more.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::settings::typed::stored_as_typed;

/// So many steps in so many frames. Neither is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Every {
    steps: u64,
    frames: u64,
}

impl Every {
    pub(crate) const fn whole(steps: u64) -> Self {
        Self { steps, frames: 1 }
    }
}

impl Default for Every {
    fn default() -> Self {
        Self::whole(1)
    }
}

impl fmt::Display for Every {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.frames == 1 { self.steps.fmt(f) } else { write!(f, "{}/{}", self.steps, self.frames) }
    }
}

stored_as_typed!(Every);

impl FromStr for Every {
    type Err = Error;

    /// A decimal is read exactly, so that ten frames of 0.1 are one step and not just under.
    fn from_str(text: &str) -> Result<Self> {
        let read = || match (text.split_once('/'), text.trim().split_once('.')) {
            (Some((steps, frames)), _) => Some((steps.trim().parse().ok()?, frames.trim().parse().ok()?)),
            (None, Some((whole, part))) => Some((
                format!("{whole}{part}").parse().ok()?,
                10u64.checked_pow(part.len().try_into().ok()?)?,
            )),
            (None, None) => Some((text.trim().parse().ok()?, 1)),
        };
        let every = read()
            .filter(|&(steps, frames)| steps > 0 && frames > 0)
            .map(|(steps, frames)| Self { steps, frames });
        every.ok_or_else(|| Error::input("give a number of steps above 0, such as 4, 0.25 or 1/3"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cadence {
    /// Steps from the first frame to the last.
    pub steps: u64,
    /// Steps from one frame to the next. The last frame may come sooner.
    pub every: Every,
    /// If it is given, the film speeds up so that the number of steps taken doubles in every so many frames.
    pub double_every: Option<u64>,
}

impl Cadence {
    /// The first frame is the start, before any step.
    pub(super) fn frames(self) -> u64 {
        let gaps = (u128::from(self.steps) * u128::from(self.every.frames)).div_ceil(self.every.steps.into());
        let frames = match self.double_every.map(u128::from) {
            Some(period) if gaps > period => {
                let doublings = (gaps / period).ilog2();
                u128::from(doublings) * period + gaps.div_ceil(1 << doublings)
            }
            _ => gaps,
        };
        (1 + frames).try_into().unwrap_or(u64::MAX)
    }

    /// The whole steps taken before a frame.
    pub(super) fn steps_before(self, frame: u64) -> u64 {
        let gaps = match self.double_every {
            Some(period) if frame > period => {
                let doublings = (frame / period - 1).min(128) as u32;
                u128::from(period + frame % period).saturating_mul(2u128.saturating_pow(doublings))
            }
            _ => frame.into(),
        };
        (gaps.saturating_mul(self.every.steps.into()) / u128::from(self.every.frames)).min(self.steps.into())
            as u64
    }

    /// The share of the film that lies before a frame. It grows with every frame, also while a step is held.
    pub(super) fn share_before(self, frame: u64) -> f64 {
        match self.double_every {
            _ if self.steps == 0 => 1.0,
            Some(_) => frame as f64 / (self.frames() - 1) as f64,
            None => (frame as f64 * self.every.steps as f64 / self.every.frames as f64 / self.steps as f64)
                .min(1.0),
        }
    }
}
