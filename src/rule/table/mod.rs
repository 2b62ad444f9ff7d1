//! The one form that every local rule compiles to, whatever file it came from.

mod answer;
mod diagram;
mod levels;
pub(crate) mod walk;

pub(crate) use answer::{Answer, LinkAnswer};
pub(crate) use diagram::{Branch, Budget, Diagram, DiagramBuilder};
pub(crate) use levels::Levels;
use walk::Walk;

/// The states in the nine *slots* of a cell's neighbourhood. Slots 0 to 7 are its ring, clockwise from north, and
/// slot [`CENTRE`](crate::field::CENTRE) is the cell itself.
pub(crate) type Neighbourhood = [u8; 9];

/// A function from a neighbourhood to an [`Answer`].
#[derive(Clone, Debug)]
pub(crate) enum Table {
    /// A decision diagram, which takes at most nine lookups per cell.
    Diagram(Diagram),
    /// A program that tries the rules one by one, for a rules file whose diagram would be too large.
    Walk(Walk),
}

impl Table {
    pub fn answer(&self, cells: &Neighbourhood) -> Answer {
        match self {
            Self::Diagram(diagram) => diagram.answer(cells),
            Self::Walk(walk) => walk.answer(cells),
        }
    }

    /// Whether any neighbourhood may be handed to the matcher.
    pub fn can_defer(&self) -> bool {
        match self {
            Self::Diagram(diagram) => diagram.can_defer(),
            Self::Walk(walk) => walk.can_defer(),
        }
    }
}
