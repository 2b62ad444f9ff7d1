//! Wide rules with B0, as they act on Golly's cells.

use super::{Intervals, WideRule};

impl WideRule {
    /// The rule that takes the same step on cells that are complemented before it, after it, or both. `None` if the
    /// cells have no complement.
    pub fn between(&self, [before, after]: [bool; 2]) -> Option<Self> {
        let full = self.full_count()?;
        let for_cell = |is_live: bool| {
            let mut counts = within(if is_live != before { &self.survivals } else { &self.births }, full);
            if before {
                counts =
                    counts.iter().rev().map(|counts| full - counts.end()..=full - counts.start()).collect();
            }
            if after { gaps(&counts, full) } else { counts }
        };
        let (births, survivals) = (for_cell(false), for_cell(true));
        Some(Self { births, survivals, stencil: Default::default(), ..self.clone() })
    }

    /// The count where all cells live. `None` if cells can do more than live or die, or if a count can be negative.
    pub(super) fn full_count(&self) -> Option<u32> {
        let weights = self.neighbours().map(|neighbour| u32::try_from(neighbour.weight).ok());
        (self.state_weights == [0, 1]).then(|| weights.sum())?
    }
}

fn within(intervals: &Intervals, last: u32) -> Intervals {
    let clipped = intervals.iter().map(|counts| *counts.start()..=last.min(*counts.end()));
    clipped.filter(|counts| !counts.is_empty()).collect()
}

/// The counts up to `last` that are in none of the intervals.
fn gaps(intervals: &Intervals, last: u32) -> Intervals {
    let starts = [0].into_iter().chain(intervals.iter().map(|counts| counts.end() + 1));
    let ends = intervals.iter().map(|counts| *counts.start()).chain([last + 1]);
    starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| start..=end - 1).collect()
}
