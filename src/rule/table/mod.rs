//! The one form that every local rule compiles to, whatever file it came from.

mod answer;
mod diagram;
mod levels;
pub(crate) mod walk;

pub(crate) use answer::{Answer, LinkAnswer};
pub(crate) use diagram::{Branch, Budget, Diagram, DiagramBuilder};
pub(crate) use levels::Levels;
use walk::Walk;

/// The states of a cell's ring, then its own at [`CENTRE`](crate::field::CENTRE).
pub(crate) type Neighbourhood = [u8; 9];

/// A function from a neighbourhood to an [`Answer`].
#[derive(Clone, Debug)]
pub(crate) enum Table {
    /// At most nine lookups a cell.
    Diagram(Diagram),
    /// The rules' terms as state masks, for files whose diagram would be too large.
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
