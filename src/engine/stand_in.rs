//! Rules that leave empty space alone, and do the work of B0 rules on Golly's cells.
//!
//! If those are always the complement of the true cells, the stand-in is the complemented rule. If they are at odd
//! steps, two rules take turns. On nine cells, both make one ordinary rule that marks its live cells at odd steps, and
//! so keeps fused passes, skipping and HashLife. The wide kernels have no room for marks, so there the rule is changed
//! before each step.

use crate::rule::edges::Complement;
use crate::rule::golly::Marks;
use crate::rule::{Algorithm, Rule};

/// The rule that an engine runs for this one, in the step after `step`. It is the same rule, unless that has B0.
pub(super) fn stand_in(rule: &Rule, step: u64) -> Rule {
    rule.family().stand_in(step).unwrap_or_else(|| rule.clone())
}

/// The marks that the stand-in's live cells have at this step.
pub(super) fn marks_at(rule: &Rule, step: u64) -> Option<Marks> {
    (step % 2 == 1 && matches!(rule.algorithm(), Algorithm::Local(_)) && blinks(rule))
        .then(|| Marks::after(rule.state_count()))
}

/// The stand-ins that follow even and odd steps, if they are not one rule.
pub(super) fn turns(rule: &Rule) -> Option<[Rule; 2]> {
    (matches!(rule.algorithm(), Algorithm::Wide(_)) && blinks(rule))
        .then(|| [0, 1].map(|step| stand_in(rule, step)))
}

fn blinks(rule: &Rule) -> bool {
    rule.complement() == Some(Complement::AtOddSteps)
}
