//! Cells that are lifted from the field to be turned or pasted, with their wormholes.

use super::shapes;
use crate::error::{Message, Result};
use crate::field::{Cell, Link, Patch, Place, Turn};
use crate::format::clipboard;
use crate::rule::Rule;

/// Cells that have been lifted from a field, or read from the clipboard.
#[derive(Debug, PartialEq)]
pub struct Clip {
    /// The cells.
    pub patch: Patch,
    /// The column and row of each wormhole's end in the patch, and where its other end is.
    pub(super) ends: Vec<([u32; 2], Partner)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Partner {
    /// In the patch too.
    Inside([u32; 2]),
    /// Left behind in the field.
    Outside(Place),
}

impl Clip {
    /// Reads a pattern of any text format, in this rule's states. Also gives notes on what was left out.
    ///
    /// # Errors
    /// If the text is no pattern, or has states that the rule lacks.
    pub fn from_text(text: &str, rule: &Rule) -> Result<(Self, Vec<Message>)> {
        clipboard::patch_from_text(text, rule).map(|(patch, notes)| (Self { patch, ends: Vec::new() }, notes))
    }

    /// Its states as RLE, which holds no links and no wormholes.
    ///
    /// # Errors
    /// If a state has no number.
    pub fn to_text(&self, rule: &Rule) -> Result<String> {
        clipboard::patch_to_text(&self.patch, rule)
    }

    /// A copy for another field, without the wormholes whose other ends were left behind.
    #[must_use]
    pub fn detached(&self) -> Self {
        let ends = self.ends.iter().filter(|(_, partner)| matches!(partner, Partner::Inside(_)));
        Self { patch: self.patch.clone(), ends: ends.copied().collect() }
    }

    /// Links turn with their cells. A second vector counts from a wormhole's far end, so it turns only if that does.
    pub fn turned(&self, turn: Turn) -> Self {
        let size = self.patch.size();
        let mut patch = self.patch.turned(turn);
        for (x, y) in shapes::positions(size) {
            let Link { first, second: Some(second) } = self.patch.get(x, y).link else { continue };
            let near_end = [i64::from(x) + i64::from(first.dx), i64::from(y) + i64::from(first.dy)];
            let is_inside = |&(end, partner): &([u32; 2], _)| {
                end.map(i64::from) == near_end && matches!(partner, Partner::Inside(_))
            };
            if self.ends.iter().any(is_inside) {
                let [x, y] = turn.position([x, y], size);
                let cell = patch.get(x, y);
                patch.set(
                    x,
                    y,
                    Cell { link: Link { second: Some(turn.vector(second)), ..cell.link }, ..cell },
                );
            }
        }
        let ends = self.ends.iter().map(|&(end, partner)| {
            let partner = match partner {
                Partner::Inside(other) => Partner::Inside(turn.position(other, size)),
                outside => outside,
            };
            (turn.position(end, size), partner)
        });
        Self { patch, ends: ends.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::{Size, Vector};

    #[test]
    fn a_turned_link_points_at_the_same_cell_of_the_pattern() {
        let mut patch = Patch::filled(Size::new(4, 3), 0);
        patch.set(0, 0, Cell::linked(1, Link::direct(Vector::new(2, 1))));
        patch.set(2, 1, Cell::new(2));
        patch.set(0, 1, Cell::linked(3, Link { first: Vector::new(0, 1), second: Some(Vector::new(-1, 1)) }));
        let ends = vec![([0, 2], Partner::Inside([3, 0])), ([3, 0], Partner::Inside([0, 2]))];
        let clip = Clip { patch, ends };
        for turn in [Turn::LeftRight, Turn::TopBottom, Turn::Clockwise] {
            let Clip { patch, ends } = clip.turned(turn);
            let find = |state| {
                shapes::positions(patch.size()).find(|&(x, y)| patch.get(x, y).state == state).unwrap()
            };
            let follow = |(x, y), vector: Vector| {
                let Place { x, y, .. } = Place::new(0, x, y).moved(vector.offset(), Size::new(99, 99));
                (x, y)
            };
            let link = |(x, y)| patch.get(x, y).link;
            assert_eq!(follow(find(1), link(find(1)).first), find(2), "{turn:?}");
            assert_eq!(follow(find(3), link(find(3)).first), ends[0].0.into(), "{turn:?}");
            assert_eq!(follow(ends[1].0.into(), link(find(3)).second.unwrap()), find(2), "{turn:?}");
        }
    }
}
