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

/// Where a cell's next link comes from. A place is 0 to 7 in the ring, or 8 for the cell itself.
///
/// The last two hold for links of one vector. An engine that meets a second vector there defers the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LinkAnswer {
    /// The zero vector, as every state that is no link state has.
    Zero,
    Keep,
    /// Aim at the cell in this place.
    AimAt(u8),
    /// Aim at the target of the link in this place.
    AimThrough(u8),
    /// Add the vector of the link in this place to the cell's own.
    Add(u8),
}

impl Answer {
    /// The parts of [`Self::to_word`], under the names that shaders know them by.
    pub const CONSTANTS: [(&str, u32); 8] = [
        ("ANSWER_DEFER", Self::DEFER),
        ("ANSWER_LINK_SHIFT", Self::LINK_SHIFT),
        ("ANSWER_PLACE_SHIFT", Self::PLACE_SHIFT),
        ("LINK_ZERO", 0),
        ("LINK_KEEP", 1),
        ("LINK_AIM_AT", 2),
        ("LINK_AIM_THROUGH", 3),
        ("LINK_ADD", 4),
    ];
    const LINK_SHIFT: u32 = 8;
    pub(super) const PLACE_SHIFT: u32 = 12;
    const DEFER: u32 = 1 << 16;

    /// This state, with no link.
    pub const fn state(state: u8) -> Self {
        Self::Becomes { state, link: LinkAnswer::Zero }
    }

    /// The answer with its state's code in place of the state.
    pub fn encoded(self, encoding: &Encoding) -> Self {
        match self {
            Self::Becomes { state, link } => Self::Becomes { state: encoding.code(state), link },
            Self::Defer => Self::Defer,
        }
    }

    /// The state in the low byte, then four bits for the kind of link, four for its place, and one to defer.
    pub fn to_word(self) -> u32 {
        let Self::Becomes { state, link } = self else { return Self::DEFER };
        let (kind, place) = match link {
            LinkAnswer::Zero => (0, 0),
            LinkAnswer::Keep => (1, 0),
            LinkAnswer::AimAt(place) => (2, place),
            LinkAnswer::AimThrough(place) => (3, place),
            LinkAnswer::Add(place) => (4, place),
        };
        u32::from(state) | kind << Self::LINK_SHIFT | u32::from(place) << Self::PLACE_SHIFT
    }

    pub fn from_word(word: u32) -> Self {
        if word & Self::DEFER != 0 {
            return Self::Defer;
        }
        let place = (word >> Self::PLACE_SHIFT & 15) as u8;
        let link = match word >> Self::LINK_SHIFT & 15 {
            0 => LinkAnswer::Zero,
            1 => LinkAnswer::Keep,
            2 => LinkAnswer::AimAt(place),
            3 => LinkAnswer::AimThrough(place),
            _ => LinkAnswer::Add(place),
        };
        Self::Becomes { state: word as u8, link }
    }
}
