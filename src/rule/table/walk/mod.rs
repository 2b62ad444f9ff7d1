//! A table that is the rules themselves, with a state mask for each term. It is linear in the file, where a
//! diagram can be exponential, but a cell may have to try every rule.
//!
//! The words are a header and then the steps of every rule. `run.rs` and `shaders/step/walk.wgsl` are twins
//! that read them.

mod encode;
pub(crate) mod local;
mod run;

use std::sync::Arc;

use local::{Defers, LocalRules};

use super::{Answer, Neighbourhood};

/// Declares constants, and lists them by name in [`CONSTANTS`].
macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* const $name: u32 = $value;)*

        /// The layout of a walk's words as names and values, for code in another language that reads them.
        pub(crate) const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

shared_constants! {
    /// A cell that takes more turns than this defers. Mesa's software adapter abandons all loops at 65,535.
    WALK_MOST_TURNS = 60_000;

    // The header: the mask of link states, the mirror state, and the first step for each state.
    WALK_LINKS = 0;
    WALK_MIRROR = 4;
    WALK_ENTRIES = 5;

    // A step: the mask that it accepts, its flags, and where to go if its condition matches from no start, and
    // if it matches from one.
    WALK_FLAGS = 4;
    WALK_IF_NONE = 5;
    WALK_IF_MATCHED = 6;
    WALK_STEP_WORDS = 7;
    /// In place of a step to go to: the rule has matched.
    WALK_DONE = 0;

    // The flags' low bits are those of an answer: a rule's first answer, or the kind of link that a step marks.
    WALK_STATE_BITS = 0xff;
    WALK_LINK_BITS = 0xff00;
    WALK_ANSWER_BITS = 0x1_ffff;
    WALK_BEGINS_RULE = 1 << 17;
    WALK_ON_RING = 1 << 18;
    WALK_ON_PROBE = 1 << 19;
    WALK_ON_SAVED = 1 << 20;
    WALK_SKIPS = 1 << 21;
    WALK_SAME = 1 << 22;
    WALK_DIFFERENT = 1 << 23;
    WALK_DEFERS_ON_MIRROR = 1 << 24;
    WALK_DEFERS_ON_LINK = 1 << 25;
    WALK_MARKS_PROBE = 1 << 26;
    WALK_MARKS_SAVED = 1 << 27;
    WALK_MARKS_STATE = 1 << 28;
    /// The link is marked only in a link state.
    WALK_NEEDS_LINK = 1 << 29;
    WALK_ENDS_CONDITION = 1 << 30;
}

#[derive(Clone, Debug)]
pub(crate) struct Walk {
    words: Arc<[u32]>,
    most_turns: u32,
    follows_links: bool,
}

impl Walk {
    /// The most turns that a cell may take before it is handed to the matcher.
    pub const TURN_LIMIT: u32 = WALK_MOST_TURNS;

    pub fn new(local: &LocalRules) -> Self {
        let follows_links = local.rules.iter().any(|rule| {
            rule.answer == Answer::Defer
                || rule.instructions().any(|instruction| instruction.defers != Defers::Never)
        });
        Self { words: encode::words(local).into(), most_turns: encode::most_turns(local), follows_links }
    }

    pub fn answer(&self, cells: &Neighbourhood) -> Answer {
        Answer::from_word(run::walk(&self.words, cells))
    }

    pub fn can_defer(&self) -> bool {
        self.follows_links || self.can_run_out()
    }

    /// Whether a cell might not be done within [`Self::TURN_LIMIT`].
    pub fn can_run_out(&self) -> bool {
        self.most_turns > WALK_MOST_TURNS
    }

    /// What the shader finds in `table: array<u32>`.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The most loop turns that one cell can take.
    pub fn cost(&self) -> u32 {
        self.most_turns.min(WALK_MOST_TURNS)
    }
}
