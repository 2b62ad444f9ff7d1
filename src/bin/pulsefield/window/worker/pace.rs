//! When to step, and how many steps to take at once. Where strides are longer than one step, this counts strides.

use std::time::Duration;

use pulsefield::platform::{self, Instant};

/// Keeps a run to its speed, in batches short enough for the window to get its turn between them.
pub(super) struct Pace {
    /// How long a batch should take, where frames are quick.
    slice: Duration,
    /// The steps in the next batch, at most.
    batch: u64,
    /// Seconds per step in each of the last few batches. The least is used, since the others may have waited for a frame.
    costs: [f64; 3],
    /// The moment up to which steps have been taken.
    paid_until: Instant,
}

impl Pace {
    /// Even a settled field, whose steps are free, goes no faster than this many in a batch.
    const MAX_BATCH: u64 = 1 << 16;
    /// Steps that are more overdue than this are never made up, so that a slow spell is not followed by a rush.
    const MAX_DEBT: Duration = Duration::from_secs(1);
    /// How long a batch may take, however slow frames are.
    const MAX_SLICE: Duration = Duration::from_millis(200);

    pub fn new(slice: Duration) -> Self {
        Self { slice, batch: 1, costs: [f64::INFINITY; 3], paid_until: platform::now() }
    }

    /// Forgets the steps that are overdue.
    pub fn restart(&mut self, now: Instant) {
        self.paid_until = now;
        self.shorten_batches();
    }

    /// Forgets that steps were very cheap, as they are in a settled field until it is edited.
    pub fn shorten_batches(&mut self) {
        self.batch = self.batch.min(16);
    }

    pub fn batch(&self) -> u64 {
        self.batch
    }

    /// When the next batch is due at `rate` steps per second.
    pub fn due(&self, rate: f64) -> Instant {
        self.paid_until + Duration::from_secs_f64(1.0 / rate).max(self.slice)
    }

    /// The steps to take now. They then count as taken.
    pub fn take(&mut self, rate: f64, now: Instant) -> u64 {
        let debt = now.saturating_duration_since(self.paid_until).min(Self::MAX_DEBT);
        let steps = ((debt.as_secs_f64() * rate) as u64).clamp(1, self.batch);
        self.paid_until = now - debt + Duration::from_secs_f64(steps as f64 / rate);
        steps
    }

    /// Sizes the next batch. Where `drawing` a frame is slow, a batch may take as long, or the run would hardly move.
    pub fn took(&mut self, steps: u64, time: Duration, drawing: Duration) {
        self.costs = [time.as_secs_f64() / steps as f64, self.costs[0], self.costs[1]];
        let cost = self.costs.into_iter().fold(f64::INFINITY, f64::min);
        let fitting = (drawing.clamp(self.slice, Self::MAX_SLICE).as_secs_f64() / cost) as u64;
        self.batch = fitting.clamp(1, (2 * self.batch).min(Self::MAX_BATCH));
    }
}

/// Steps per second, over the last half second or so.
pub(super) struct Speedometer {
    since: Instant,
    steps: u64,
    rate: Option<f64>,
}

impl Speedometer {
    pub fn new(now: Instant) -> Self {
        Self { since: now, steps: 0, rate: None }
    }

    pub fn add(&mut self, steps: u64, now: Instant) {
        self.steps = self.steps.saturating_add(steps);
        let seconds = (now - self.since).as_secs_f64();
        if seconds >= 0.5 {
            *self = Self { rate: Some(self.steps as f64 / seconds), ..Self::new(now) };
        }
    }

    pub fn rate(&self) -> Option<f64> {
        self.rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLICE: Duration = Duration::from_millis(10);

    /// The steps taken in ten seconds of a made-up clock, and the longest batch in the last five.
    fn simulate(rate: f64, step: Duration, frame: Duration) -> (u64, Duration) {
        let start = Instant::now();
        let (mut pace, mut now, mut total, mut longest) = (Pace::new(SLICE), start, 0, Duration::ZERO);
        pace.restart(start);
        while pace.due(rate).max(now) <= start + Duration::from_secs(10) {
            now = now.max(pace.due(rate));
            let steps = pace.take(rate, now);
            let time = step * steps as u32;
            pace.took(steps, time, frame);
            (now, total) = (now + time + frame, total + steps);
            if now > start + Duration::from_secs(5) {
                longest = longest.max(time);
            }
        }
        (total, longest)
    }

    #[test]
    fn cheap_steps_keep_to_the_speed() {
        assert_eq!(simulate(1.0, Duration::from_micros(1), Duration::ZERO).0, 10);
        for rate in [60.0, 250.0, 10_000.0] {
            let steps = simulate(rate, Duration::from_micros(1), Duration::ZERO).0 as f64;
            assert!((steps / (10.0 * rate) - 1.0).abs() < 0.01, "{steps} steps at {rate}");
        }
    }

    #[test]
    fn costly_steps_come_in_short_batches() {
        assert!(simulate(10_000.0, Duration::from_millis(1), Duration::ZERO).1 <= SLICE);
        assert_eq!(
            simulate(10_000.0, Duration::from_millis(400), Duration::ZERO).1,
            Duration::from_millis(400)
        );
    }

    #[test]
    fn slow_frames_do_not_starve_the_steps() {
        let (steps, _) = simulate(60.0, Duration::from_millis(3), Duration::from_millis(250));
        assert!(steps > 500, "{steps}");
    }
}
