//! STUB (language helper): cells resolved with the whole field in view, for the reference engine and the fallback.
use super::Rule;
use crate::error::Result;
use crate::field::{Cell, Place, Size, Wormholes};

/// The old generation, as the matcher reads it.
pub(crate) trait Cells: Sync {
    /// Why a cell cannot be read yet.
    type Missing: Send;
    fn sizes(&self) -> &[Size];
    fn wormholes(&self) -> &Wormholes;
    fn cell(&self, place: Place) -> Result<Cell, Self::Missing>;
}

/// What the rule says of one cell, before the ends of wormholes are brought to agree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome;

/// What a step does to the cells that were resolved.
pub(crate) struct Changes {
    /// Every resolved cell, changed or not, and the far end in each new world. No place twice.
    pub cells: Vec<(Place, Cell)>,
    /// Filled with the background, but for what `cells` says.
    pub new_worlds: Vec<Size>,
    pub wormholes: Wormholes,
}

/// Resolves the places in parallel, under a rules file or a Golly rule.
pub(crate) fn resolve<C: Cells>(
    rule: &Rule,
    cells: &C,
    places: &[Place],
) -> Vec<Result<Outcome, C::Missing>> {
    todo!()
}

/// `outcomes` is sorted by place, and holds both ends of every wormhole. Fails with `Error::Run` past `max_worlds`.
pub(crate) fn settle(
    rule: &Rule,
    sizes: &[Size],
    wormholes: &Wormholes,
    outcomes: Vec<(Place, Outcome)>,
    max_worlds: u32,
) -> Result<Changes> {
    todo!()
}

/// Why a cell does what it does next, for `explain` and the window's inspector. Any rule family.
pub(crate) struct Explanation {
    /// The whole account, in lines.
    pub text: String,
    /// One line: the rule that applies.
    pub summary: String,
    /// The cells that that rule read.
    pub read: Vec<Place>,
}

pub(crate) fn explain(rule: &Rule, field: &dyn crate::field::Field, place: Place) -> Result<Explanation> {
    todo!()
}
