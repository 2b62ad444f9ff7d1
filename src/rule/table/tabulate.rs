//! Builds the diagram of a rule that is given as a function.

use crate::field::CENTRE;
use crate::rule::table::{Answer, Branch, Diagram, DiagramBuilder, Neighbourhood};

/// The diagram that gives the same states as `next`.
///
/// With many states, trying every neighbourhood would take too long. So `alike(centre, slot, state)` gives the lowest state that has
/// the same effect as `state` in that slot of the ring, and `next` is asked only about those. With few, it can just give `state`.
pub(crate) fn tabulate(
    states: usize,
    alike: impl Fn(u8, usize, u8) -> u8,
    next: impl Fn(&Neighbourhood) -> u8,
) -> Diagram {
    let mut tabulator = Tabulator { states, alike: &alike, next: &next, builder: DiagramBuilder::default() };
    let branches = (0..=u8::MAX).take(states).map(|centre| tabulator.decide([centre; 9], 0)).collect();
    let root = tabulator.builder.node(CENTRE as u8, branches);
    tabulator.builder.finish(root)
}

struct Tabulator<'a> {
    states: usize,
    alike: &'a dyn Fn(u8, usize, u8) -> u8,
    next: &'a dyn Fn(&Neighbourhood) -> u8,
    builder: DiagramBuilder,
}

impl Tabulator<'_> {
    /// The decisions from `slot` on, where `cells` holds the centre and the neighbours before that slot.
    fn decide(&mut self, mut cells: Neighbourhood, slot: usize) -> Branch {
        if slot == CENTRE {
            return Branch::Leaf(Answer::state((self.next)(&cells)));
        }
        let mut branches: Vec<Branch> = Vec::with_capacity(self.states);
        for state in (0..=u8::MAX).take(self.states) {
            cells[slot] = state;
            let earlier = branches.get(usize::from((self.alike)(cells[CENTRE], slot, state))).copied();
            branches.push(earlier.unwrap_or_else(|| self.decide(cells, slot + 1)));
        }
        self.builder.node(slot as u8, branches.into())
    }
}
