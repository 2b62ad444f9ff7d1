//! Decides by measurement which of two engines should step a pattern.
//!
//! Nothing in a pattern tells beforehand whether HashLife will pay, and the answer changes as the pattern does. So the
//! *leader* steps the run, and earns the other engine a share of its time. When that covers a *trial* and the cost of
//! moving the cells, the other takes over, and stays if it is faster. Its steps count either way. Each trial is twice
//! as long as the last, since HashLife gets faster as it learns, and so that there are few.
//!
//! HashLife forgets what it has learnt when it loses, so one long trial is worth more than several short ones. It is
//! therefore lent its share of the time that the dense engine would still need, and spends all of that at once.

/// Seconds in the first trial.
const FIRST_TRIAL: f64 = 0.01;
/// A trial is timed in this many laps, so that a slow start does not hide a fast finish.
const TRIAL_LAPS: u32 = 2;
/// The challenger must be this much faster, so that noise does not move the cells to and fro.
const WINNING_RATIO: f64 = 1.2;

/// The share of the leader's time that is spent on trials of a dense engine, whose speed shows at once.
const DENSE_SHARE: f64 = 1.0 / 8.0;
/// The share for trials of HashLife.
const HASH_SHARE: f64 = 1.0 / 32.0;
/// HashLife is lent no more seconds than this, or than the leader has had so far. A run may settle or be stopped long
/// before its last step.
const FIRST_LOAN: f64 = 0.5;

/// What the engine that is stepping should do after a lap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Stay,
    HandOver,
}

/// All times are in seconds.
pub(super) struct Race {
    /// The steps taken in the present lap, and the time that they took.
    steps: u64,
    time: f64,
    trial_length: f64,
    /// The time that trials may take. It is negative after one that took longer than was expected.
    credit: f64,
    /// The time that leaders have had.
    leading_time: f64,
    trial: Option<Trial>,
}

#[derive(Clone, Copy)]
struct Trial {
    /// The leader's steps per second.
    rate_to_beat: f64,
    laps_left: u32,
}

impl Race {
    pub fn new() -> Self {
        Self { steps: 0, time: 0.0, trial_length: FIRST_TRIAL, credit: 0.0, leading_time: 0.0, trial: None }
    }

    pub fn is_trial(&self) -> bool {
        self.trial.is_some()
    }

    /// How long the present lap has yet to last.
    pub fn lap_left(&self) -> f64 {
        (self.trial_length / f64::from(TRIAL_LAPS) - self.time).max(0.0)
    }

    pub fn record(&mut self, steps: u64, time: f64) {
        self.steps += steps;
        self.time += time;
    }

    /// Counts time that went into moving the cells.
    pub fn charge(&mut self, time: f64) {
        self.credit -= time;
    }

    /// Ends a lap. `moving_time` is asked only when a trial may be due, and gives `None` if there can be none.
    pub fn judge(
        &mut self,
        is_hash: bool,
        steps_left: u64,
        moving_time: impl FnOnce() -> Option<f64>,
    ) -> Verdict {
        let (time, rate) = (self.time, self.steps as f64 / self.time);
        (self.steps, self.time) = (0, 0.0);
        if let Some(Trial { rate_to_beat, laps_left }) = self.trial {
            self.credit -= time;
            let has_won = rate > rate_to_beat * WINNING_RATIO;
            if !has_won && laps_left > 1 {
                self.trial = Some(Trial { rate_to_beat, laps_left: laps_left - 1 });
                return Verdict::Stay;
            }
            self.end_trial();
            return if has_won { Verdict::Stay } else { Verdict::HandOver };
        }
        self.leading_time += time;
        self.credit += time * if is_hash { DENSE_SHARE } else { HASH_SHARE };
        let loan = (steps_left as f64 / rate * HASH_SHARE).min(self.leading_time.max(FIRST_LOAN));
        let budget = self.credit + if is_hash { 0.0 } else { loan };
        if budget < self.trial_length {
            return Verdict::Stay;
        }
        let Some(moving_time) = moving_time() else {
            self.end_trial();
            return Verdict::Stay;
        };
        if budget < self.trial_length + moving_time {
            // Estimating the cost of a move takes time too. A longer trial needs a larger budget, which puts off the
            // next estimate.
            self.trial_length = self.trial_length.max(budget.min(moving_time / 4.0) * 1.5);
            return Verdict::Stay;
        }
        self.trial_length = budget - moving_time;
        self.trial = Some(Trial { rate_to_beat: rate, laps_left: TRIAL_LAPS });
        Verdict::HandOver
    }

    /// Makes the engine that is stepping the leader, and puts off the next trial.
    pub fn end_trial(&mut self) {
        (self.trial, self.credit) = (None, self.credit.min(0.0));
        self.trial_length *= 2.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time to take `steps`. `hash` gives HashLife's rate from how long it has run since it took over.
    fn time_of(steps: f64, starts_on_hash: bool, dense: f64, hash: impl Fn(f64) -> f64, moving: f64) -> f64 {
        let (mut race, mut is_hash, mut left) = (Race::new(), starts_on_hash, steps);
        let (mut time, mut on_hash) = (0.0, 0.0);
        loop {
            let (lap, rate) = (race.lap_left(), if is_hash { hash(on_hash) } else { dense });
            if rate * lap >= left {
                return time + left / rate;
            }
            race.record((rate * lap) as u64, lap);
            (left, time) = (left - rate * lap, time + lap);
            on_hash = if is_hash { on_hash + lap } else { 0.0 };
            if race.judge(is_hash, left as u64, || Some(moving)) == Verdict::HandOver {
                race.charge(moving / 2.0);
                (is_hash, time) = (!is_hash, time + moving / 2.0);
            }
        }
    }

    #[test]
    fn chaos_loses_little_time_to_trials() {
        for (seconds, moving) in [(1.0, 0.001), (3.0, 0.2), (100.0, 0.2), (1000.0, 5.0)] {
            let time = time_of(seconds * 1e4, false, 1e4, |_| 200.0, moving);
            assert!(time < 1.15 * seconds, "{time} in place of {seconds}");
            let time = time_of(seconds * 1e4, true, 1e4, |_| 200.0, moving);
            assert!(time < 2.0 * seconds + 1.0, "{time} in place of {seconds}");
        }
    }

    #[test]
    fn a_run_that_only_hashlife_can_finish_costs_little_more_than_on_hashlife() {
        let learning = |time: f64| if time < 0.15 { 1e3 } else { 1e9 };
        let time = time_of(1e7, false, 5e4, learning, 0.02);
        assert!(time < 0.3, "{time}");
    }

    #[test]
    fn hashlife_takes_over_once_it_has_had_time_to_learn() {
        let doubling = |time: f64| 1e3 * (time * 10.0).exp2();
        let alone = time_of(1e9, true, 1.0, doubling, 1e9);
        let time = time_of(1e9, false, 2e3, doubling, 0.01);
        assert!(time < 2.0 * alone + 1.0, "{time} in place of {alone}");
    }
}
