//! A rule cut down to what the nine cells of a neighbourhood can tell. Both kinds of table are built from this.

use crate::rule::table::{Answer, LinkAnswer};

/// A bit for each state.
pub(crate) type Mask = u128;

/// The rules of a file, in the order in which they are tried. The last one matches every cell.
pub(crate) struct LocalRules {
    pub rules: Vec<LocalRule>,
    /// The number of states, at most a [`Mask`]'s bits.
    pub states: usize,
    pub links: Mask,
    pub mirror: Mask,
}

pub(crate) struct LocalRule {
    /// The first is the base: one step, on the centre.
    pub conditions: Vec<LocalCondition>,
    /// The answer before any step has marked it. In the end, a state that is no link state gets
    /// [`LinkAnswer::Zero`], and so does a cell that is to keep a link but has none.
    pub answer: Answer,
}

impl LocalRule {
    pub fn base(&self) -> Mask {
        self.conditions[0].steps[0].accepts
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.conditions.iter().flat_map(|condition| &condition.steps)
    }
}

pub(crate) struct LocalCondition {
    pub negated: bool,
    pub steps: Box<[Step]>,
}

/// One term.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Step {
    pub subject: Subject,
    /// Whether it passes over places that it neither accepts nor defers on.
    pub skips: bool,
    pub accepts: Mask,
    /// If set, the state must also equal the saved one (`true`), or differ from it (`false`).
    pub equals_saved: Option<bool>,
    /// This comes before all else.
    pub defers: Defers,
    pub marks: Marks,
}

/// The place that a step tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The next place of the ring.
    #[default]
    Ring,
    Centre,
    /// The place last marked as the probe; at first the centre.
    Probe,
    /// The place last marked as saved; at first the centre.
    Saved,
}

/// The states in which a step would have to follow a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Defers {
    #[default]
    Never,
    OnMirror,
    OnLink,
}

/// What an accepted place is remembered for. Which term gives the probe, the saved state or the new state is
/// plain from a rule's text, so only the steps whose places are used later have marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub probe: bool,
    pub saved: bool,
    /// Its state is the new state.
    pub state: bool,
    pub link: Option<LinkMark>,
}

/// How a place gives the new link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkMark {
    AimAt,
    /// Only if the place is in a link state.
    AimThrough,
    /// Only if the place is in a link state.
    Add,
}

impl LinkMark {
    pub fn at(self, place: u8) -> LinkAnswer {
        match self {
            Self::AimAt => LinkAnswer::AimAt(place),
            Self::AimThrough => LinkAnswer::AimThrough(place),
            Self::Add => LinkAnswer::Add(place),
        }
    }
}
