//! How fast a run is asked to go.

use std::fmt;

/// Strides per second, at each notch but the last.
const RATES: [u32; 14] = [1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1_000, 2_500, 10_000, 50_000];

/// One of the notches from one stride per second to no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Speed(usize);

impl Speed {
    pub const UNLIMITED: Self = Self(RATES.len());

    pub fn from_notch(notch: usize) -> Self {
        Self(notch.min(RATES.len()))
    }

    /// A speed at which the eye can follow a field of this many cells: single cells in a small one, and
    /// fronts in a large one.
    pub fn for_cells(cells: u64) -> Self {
        let rate = match cells {
            ..=10_000 => 8,
            10_001..=100_000 => 30,
            _ => 60,
        };
        Self(RATES.partition_point(|&slower| slower < rate))
    }

    pub fn notch(self) -> usize {
        self.0
    }

    pub fn faster(self) -> Self {
        Self::from_notch(self.0 + 1)
    }

    pub fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// Strides per second, if there is a limit.
    pub fn rate(self) -> Option<f64> {
        RATES.get(self.0).copied().map(f64::from)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match RATES.get(self.0) {
            Some(&rate) => write!(f, "{}/s", indicatif::HumanCount(rate.into())),
            None => write!(f, "unlimited"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_run_from_one_step_a_second_to_no_limit() {
        assert_eq!(Speed::from_notch(0).slower().rate(), Some(1.0));
        assert_eq!(Speed::UNLIMITED.faster().rate(), None);
        assert_eq!(Speed::UNLIMITED.slower().to_string(), "50,000/s");
    }
}
