//! What a table says about a cell.

use crate::field::Encoding;

/// A cell's next state and link, or that the ring alone cannot tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Answer {
    Becomes {
        state: u8,
        link: LinkAnswer,
    },
    /// The matcher must decide, with the whole field in view.
    Defer,
}

/// Where a cell's next link comes from. Each number is a slot of the neighbourhood.
///
/// The last two are right only for links of one vector. An engine that finds a second vector must defer the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LinkAnswer {
    /// The zero vector. This is also the answer for every state that carries no link.
    Zero,
    Keep,
    /// Aim at the cell in this slot.
    AimAt(u8),
    /// Aim at the target of the link in this slot.
    AimThrough(u8),
    /// Add the vector of the link in this slot to the cell's own.
    Add(u8),
}

impl Answer {
    /// The parts of [`Self::to_word`], under the names that shaders know them by.
    pub const CONSTANTS: [(&str, u32); 8] = [
        ("ANSWER_DEFER", Self::DEFER),
        ("ANSWER_LINK_SHIFT", Self::LINK_SHIFT),
        ("ANSWER_SLOT_SHIFT", Self::SLOT_SHIFT),
        ("LINK_ZERO", 0),
        ("LINK_KEEP", 1),
        ("LINK_AIM_AT", 2),
        ("LINK_AIM_THROUGH", 3),
        ("LINK_ADD", 4),
    ];
    const LINK_SHIFT: u32 = 8;
    pub(super) const SLOT_SHIFT: u32 = 12;
    const DEFER: u32 = 1 << 16;

    /// This state, with no link.
    pub const fn state(state: u8) -> Self {
        Self::Becomes { state, link: LinkAnswer::Zero }
    }

    /// The answer with its state's code instead of the state.
    pub fn encoded(self, encoding: &Encoding) -> Self {
        match self {
            Self::Becomes { state, link } => Self::Becomes { state: encoding.code(state), link },
            Self::Defer => Self::Defer,
        }
    }

    /// Packs the answer into a word. From the lowest bit up: 8 bits of state, 4 for the kind of link, 4 for its slot,
    /// and one that is set to defer.
    pub fn to_word(self) -> u32 {
        let Self::Becomes { state, link } = self else { return Self::DEFER };
        let (kind, slot) = match link {
            LinkAnswer::Zero => (0, 0),
            LinkAnswer::Keep => (1, 0),
            LinkAnswer::AimAt(slot) => (2, slot),
            LinkAnswer::AimThrough(slot) => (3, slot),
            LinkAnswer::Add(slot) => (4, slot),
        };
        u32::from(state) | kind << Self::LINK_SHIFT | u32::from(slot) << Self::SLOT_SHIFT
    }

    pub fn from_word(word: u32) -> Self {
        if word & Self::DEFER != 0 {
            return Self::Defer;
        }
        let slot = (word >> Self::SLOT_SHIFT & 15) as u8;
        let link = match word >> Self::LINK_SHIFT & 15 {
            0 => LinkAnswer::Zero,
            1 => LinkAnswer::Keep,
            2 => LinkAnswer::AimAt(slot),
            3 => LinkAnswer::AimThrough(slot),
            _ => LinkAnswer::Add(slot),
        };
        Self::Becomes { state: word as u8, link }
    }
}
