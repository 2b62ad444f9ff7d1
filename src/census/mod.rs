//! Running many small soups until each has settled, and counting the objects that are left.

mod haul;
#[cfg(feature = "cli")]
mod sheet;
#[cfg(test)]
mod tests;
mod text;

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

pub use haul::{Haul, Sightings, Unsettled};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::field::start::Symmetry;
use crate::objects::{At, Ending, Limits, Settler, TwoStateRule, sorted};
use crate::rule::Rule;

/// A soup that passes one of these is counted as unsettled.
const LIMITS: Limits = Limits { steps: 200_000, population: 50_000, visited_cells: 1 << 25 };
/// If more than half of a census's first soups pass the limits on size, its rule explodes.
const FIRST_SOUPS: u64 = 32;
/// A thread takes this many soups at a time. Each has up to so many such tasks between two reports.
const SOUPS_IN_TASK: u64 = 16;
const MOST_TASKS_IN_BATCH: u64 = 128;
/// Batches grow only while they take less than this, so that a slow rule can be stopped soon.
const BATCH_SECONDS: f64 = 0.25;

/// The soups of one root and one symmetry, under one rule. They are those of apgsearch.
///
/// ```
/// # use std::ops::ControlFlow;
/// use pulsefield::{Census, Rule, Symmetry};
///
/// let census = Census::new(&Rule::from_rulestring("Life")?, "pulsefield_a", Symmetry::C1)?;
/// let mut haul = census.empty_haul();
/// census.run(0..2, &mut haul, |_| ControlFlow::Continue(()))?;
/// assert_eq!((haul.soups(), haul.objects()[0].0), (2, "xs4_33"));
/// # Ok::<(), pulsefield::Error>(())
/// ```
pub struct Census {
    rule: TwoStateRule,
    empty: Haul,
}

impl Census {
    /// The root that is used when none is given.
    pub const DEFAULT_ROOT: &str = "pulsefield_a";

    /// # Errors
    /// Unless the rule has two states, looks only at the eight neighbours and leaves empty space alone, and the root has
    /// only letters, digits and `_`.
    pub fn new(rule: &Rule, root: &str, symmetry: Symmetry) -> Result<Self> {
        let needs = ", and a census needs two states on the eight neighbours, with no B0";
        let rule = TwoStateRule::of(rule).map_err(|cause| cause.followed_by(needs).in_setting("rule"))?;
        Ok(Self { empty: Haul::new(&rule.rulestring(), root, symmetry)?, rule })
    }

    /// A haul of this census that has no soups yet.
    pub fn empty_haul(&self) -> Haul {
        self.empty.clone()
    }

    /// Adds to a haul those of these soups that it does not have yet, on all cores. The haul is whole whenever
    /// `progress` sees it, and after any error.
    ///
    /// # Errors
    /// If the haul is of another census, if the rule explodes, or if `progress` breaks off.
    pub fn run(
        &self,
        soups: Range<u64>,
        haul: &mut Haul,
        mut progress: impl FnMut(&Haul) -> ControlFlow<()>,
    ) -> Result<()> {
        haul.check_same_census(&self.empty)?;
        // Each thread's memory of groups outlasts its tasks.
        let settlers = Mutex::new(Vec::new());
        let spare = || settlers.lock().unwrap_or_else(PoisonError::into_inner);
        let most = MOST_TASKS_IN_BATCH * SOUPS_IN_TASK * rayon::current_num_threads() as u64;
        let mut batch_soups = FIRST_SOUPS;
        while let Some(missing) = haul.first_missing(soups.clone()) {
            let (began, end) =
                (crate::platform::now(), missing.end.min(missing.start.saturating_add(batch_soups)));
            let tasks: Vec<_> = (missing.start..end).step_by(SOUPS_IN_TASK as usize).collect();
            let take = |first: u64| {
                let mut settler = spare().pop().unwrap_or_else(|| Settler::new(&self.rule));
                let part = self.run_task(
                    &mut settler,
                    first..end.min(first.saturating_add(SOUPS_IN_TASK)),
                    haul.least_long_life(),
                );
                spare().push(settler);
                part
            };
            for part in tasks.into_par_iter().with_max_len(1).map(take).collect::<Result<Vec<_>>>()? {
                haul.merge(part)?;
            }
            check_explosion(haul)?;
            if progress(haul).is_break() && haul.first_missing(soups.clone()).is_some() {
                return Err(Error::Interrupted);
            }
            if began.elapsed().as_secs_f64() < BATCH_SECONDS {
                batch_soups = most.min(2 * batch_soups);
            }
        }
        Ok(())
    }

    /// Only a soup that lives for `least_long_life` steps or more can be among the longest-lived.
    fn run_task(&self, settler: &mut Settler, soups: Range<u64>, least_long_life: u64) -> Result<Haul> {
        let (mut haul, never_stop) =
            (self.empty.with_soups(soups.clone()), &mut |_| ControlFlow::Continue(()));
        for number in soups {
            let cells = sorted(haul.soup(number).cells().into_iter().map(|[x, y]| At { y, x }));
            match settler.settle(&cells, LIMITS, never_stop)? {
                Ending::Settled { step, groups } => {
                    groups
                        .iter()
                        .flat_map(|group| &group.objects)
                        .for_each(|code| haul.add_object(code, number));
                    if step >= least_long_life {
                        haul.add_lifespan(number, settler.lifespan(&cells, step, &groups, never_stop)?);
                    }
                }
                Ending::Grows { .. } => haul.add_unsettled(Unsettled::Grows, number),
                Ending::TooLarge => haul.add_unsettled(Unsettled::TooLarge, number),
                Ending::OutOfSteps => haul.add_unsettled(Unsettled::OutOfSteps, number),
            }
        }
        Ok(haul)
    }
}

fn check_explosion(haul: &Haul) -> Result<()> {
    let too_large = haul.unsettled().find(|&(why, _)| why == Unsettled::TooLarge).map(|(_, soups)| soups);
    match too_large.filter(|soups| haul.soups() >= FIRST_SOUPS && 2 * soups.count > haul.soups()) {
        None => Ok(()),
        Some(Sightings { count, .. }) => {
            let (rule, soups) = (haul.rule(), haul.soups());
            Err(Error::run(format!(
                "rule {rule} explodes: {count} of {soups} soups outgrew the limits on size"
            )))
        }
    }
}
