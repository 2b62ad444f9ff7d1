//! The counts that the plot draws.

use std::collections::BTreeMap;

use pulsefield::{Result, Simulation};

/// More points than a plot has pixels to show.
const MAX_SAMPLES: usize = 2048;
/// A gap that fits this many times into a plot is about as wide as its line is thick.
const GAPS_PER_PLOT: u64 = 128;

/// The counts at one step.
#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    /// The value of each of the rule's counters, in the order of their names. The population is first.
    pub counters: Vec<u128>,
    /// The live states that occur, with their cells. A lit state stands for both of its phases, since a cell
    /// changes between them at every step.
    pub states: BTreeMap<u8, u128>,
}

impl Sample {
    pub fn of(run: &Simulation) -> Result<Self> {
        let (rule, mut states) = (run.rule(), BTreeMap::new());
        for (state, cells) in run.occurring_states()? {
            // Under a rule with phases, a state that has none is not live.
            let plotted = rule.phases(state).map(|[lit, _]| lit).or((!rule.has_phases()).then_some(state));
            plotted.into_iter().for_each(|plotted| *states.entry(plotted).or_default() += cells);
        }
        Ok(Self { counters: run.named_counts()?.into_iter().map(|(_, count)| count).collect(), states })
    }
}

/// Counts at some of the steps of the timeline.
#[derive(Debug, Default)]
pub(super) struct Samples(BTreeMap<u64, Sample>);

impl Samples {
    pub fn insert(&mut self, step: u64, sample: Sample) {
        if self.0.len() >= MAX_SAMPLES {
            self.thin();
        }
        self.0.insert(step, sample);
    }

    /// Drops the counts that an edit at this step has made untrue.
    pub fn forget_from(&mut self, step: u64) {
        self.0.split_off(&step);
    }

    /// The latest sample that is not after this step.
    pub fn at(&self, step: u64) -> Option<&Sample> {
        self.0.range(..=step).next_back().map(|(_, sample)| sample)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &Sample)> {
        self.0.iter().map(|(&step, sample)| (step, sample))
    }

    /// The samples, in the groups that a plot of so many steps may join with a line. Between two groups lie steps that
    /// were never counted, and enough of them to be seen.
    pub fn stretches(&self, plotted_steps: u64) -> Vec<Vec<(u64, &Sample)>> {
        let (samples, reach) = (Vec::from_iter(self.iter()), (plotted_steps / GAPS_PER_PLOT).max(1));
        samples.chunk_by(|(one, _), (next, _)| next - one <= reach).map(Vec::from).collect()
    }

    /// The sample of just this step.
    pub fn of_step(&self, step: u64) -> Option<&Sample> {
        self.0.get(&step)
    }

    /// Keeps one sample in each of some equal stretches, so that the start stays as well drawn as the end.
    fn thin(&mut self) {
        let (Some(&first), Some(&last)) = (self.0.keys().next(), self.0.keys().next_back()) else { return };
        // Powers of two nest, so that thinning again never empties a stretch.
        let stretch = ((last - first) / (MAX_SAMPLES as u64 / 2) + 1).next_power_of_two();
        let mut filled = None;
        self.0.retain(|step, _| filled.replace((step - first) / stretch) != Some((step - first) / stretch));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_a_bounded_and_even_record() {
        let mut samples = Samples::default();
        (0..100_000).for_each(|step| samples.insert(step, Sample::default()));
        let steps: Vec<u64> = samples.iter().map(|(step, _)| step).collect();
        assert!(steps.len() <= MAX_SAMPLES);
        assert_eq!((steps[0], steps[steps.len() - 1]), (0, 99_999));
        assert!(steps.windows(2).all(|pair| pair[1] - pair[0] < 400));

        assert_eq!(samples.stretches(100_000).len(), 1);

        samples.forget_from(1);
        assert_eq!(samples.iter().count(), 1);
    }
}
