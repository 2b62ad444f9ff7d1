//! How many steps are taken at a time.

use std::fmt;

/// The steps that Step and Back take, and that a running field takes at each tick of its speed. It is always a
/// power of two, which HashLife takes most quickly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stride {
    power: u32,
    /// Whether it grows with the run, so that time speeds up without end.
    pub grows: bool,
}

impl Stride {
    const MAX_POWER: u32 = 60;
    /// A stride that grows doubles after this many strides.
    const STRIDES_PER_DOUBLING: u64 = 16;

    pub fn longer(self) -> Self {
        Self { power: (self.power + 1).min(Self::MAX_POWER), ..self }
    }

    pub fn shorter(self) -> Self {
        Self { power: self.power.saturating_sub(1), ..self }
    }

    /// The same, but growing if this does not, and the other way round.
    pub fn toggled(self) -> Self {
        Self { grows: !self.grows, ..self }
    }

    /// Its length in a run that has `taken` so many steps. It depends on nothing else, so Back retraces Step.
    pub fn after(self, taken: u64) -> Steps {
        let grown = (taken / Self::STRIDES_PER_DOUBLING).checked_ilog2().filter(|_| self.grows);
        Steps(1 << self.power.max(grown.unwrap_or(0)))
    }

    /// The steps in a batch of so many strides. A growing stride's batch at most doubles the steps taken, so that
    /// the user sees time speed up.
    pub fn batch_after(self, taken: u64, strides: u64) -> u64 {
        if !self.grows {
            return self.after(taken).0.saturating_mul(strides);
        }
        let strides = 0..strides.min(Self::STRIDES_PER_DOUBLING);
        strides.fold(taken, |taken, _| taken.saturating_add(self.after(taken).0)) - taken
    }
}

/// A number of steps that is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Steps(pub u64);

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 < 1000 { write!(f, "{}", self.0) } else { write!(f, "2^{}", self.0.ilog2()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_growing_stride_doubles_the_step_every_sixteen_strides_and_is_retraced() {
        let (stride, mut step) = (Stride { grows: true, ..Stride::default() }, 0);
        for _ in 0..16 * 41 {
            let next = step + stride.after(step).0;
            assert_eq!(next - stride.after(next - 1).0, step);
            step = next;
        }
        assert_eq!((step, stride.after(step).to_string()), (16 << 40, "2^40".into()));
        assert_eq!([3, 1000].map(|strides| stride.batch_after(step, strides)), [3 << 40, step]);
    }
}
