//! Runs a B0 rule in the cells that Golly's files hold, where empty space is state 0 at every step.
//!
//! Any field but a torus needs that. The engine inside runs a stand-in rule that leaves empty space alone, so it keeps
//! its fused passes and its skipping. If the files always hold the complement, the stand-in is the complemented rule.
//! If they hold it at odd steps, two rules take turns. The stand-in then has state 1 for a live cell at an even step
//! and state 2 for one at an odd step, so any neighbourhood that is not empty tells whose turn it is.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::forward::forward;
use super::{Checkpoint, Engine, Planes, Progress};
use crate::error::Result;
use crate::field::{Area, Cell, CellRun, Encoding, Field, Patch, Place, Rect, Topology, Wormholes};
use crate::rule::Rule;
use crate::rule::edges::Complement;
use crate::rule::golly::GollyRule;
use crate::rule::table::Neighbourhood;
use crate::setup::Setup;

pub(super) struct Complemented {
    /// The user's rule. If it has no B0, it is the inner engine's too, and this engine changes nothing.
    rule: Rule,
    inner: Box<dyn Engine>,
    /// What the codes of the three-state stand-in mean to the user.
    shown: Arc<Encoding>,
}

impl Complemented {
    /// An engine from `build`, wrapped if its rule needs that now or could after a change of rule.
    pub fn wrap(
        setup: &Setup,
        build: impl FnOnce(&Setup) -> Result<Box<dyn Engine>>,
    ) -> Result<Box<dyn Engine>> {
        if setup.topology == Topology::TORUS || !matches!(setup.rule, Rule::Golly(_)) {
            return build(setup);
        }
        let mut inner = Setup { rule: stand_in(&setup.rule)?, ..setup.clone() };
        if holds_twos(&setup.rule, setup.step) {
            inner.worlds[0] = setup.worlds[0].with_two_states([0, 2]);
        }
        let shown = Arc::new(Encoding::new(vec![0, 1, 1], false, 0));
        Ok(Box::new(Self { rule: setup.rule.clone(), inner: build(&inner)?, shown }))
    }

    fn holds_twos(&self) -> bool {
        holds_twos(&self.rule, self.step())
    }

    /// Puts every live cell of the inner engine in this state.
    fn recode(&mut self, state: u8) -> Result<()> {
        for (corner, size) in self.inner.areas(0)?.into_iter().flat_map(Area::readable_pieces) {
            let patch = self.inner.read_at(0, corner, size)?;
            let mut runs = CellRun::of_patch(corner, &patch);
            runs.retain(|run| run.cell.state != 0);
            runs.iter_mut().for_each(|run| run.cell.state = state);
            self.inner.paint(0, &runs)?;
        }
        Ok(())
    }
}

fn alternates(rule: &Rule) -> bool {
    rule.complement() == Some(Complement::AtOddSteps)
}

/// Whether the inner engine's live cells are in state 2 at this step.
fn holds_twos(rule: &Rule, step: u64) -> bool {
    step % 2 == 1 && alternates(rule)
}

/// The rule for the inner engine.
fn stand_in(rule: &Rule) -> Result<Rule> {
    let (Rule::Golly(golly), Some(complement)) = (rule, rule.complement()) else { return Ok(rule.clone()) };
    let next = |cells: &Neighbourhood| {
        let step = u64::from(cells.contains(&2));
        let true_cells = cells.map(|state| u8::from((state != 0) != complement.at(step)));
        let is_live = (golly.next(&true_cells) != 0) != complement.at(step + 1);
        u8::from(is_live) << u8::from(complement == Complement::AtOddSteps && step == 0)
    };
    let states = if alternates(rule) { 3 } else { 2 };
    let mut tree = TreeText { states, next: &next, numbers: FxHashMap::default(), nodes: String::new() };
    tree.node(&mut [0; 9], &TreeText::PLACES);
    let text = format!("@RULE B0\n@TREE\nnum_states={states}\nnum_neighbors=8\n{}", tree.nodes);
    Ok(GollyRule::parse(Some(rule.name()), rule.name(), 1, &text)?.into())
}

/// Writes a function of the neighbourhood as the nodes of a `@TREE`.
struct TreeText<'a> {
    states: u8,
    next: &'a dyn Fn(&Neighbourhood) -> u8,
    /// Each node's number, by its depth and its children.
    numbers: FxHashMap<(usize, [usize; 3]), usize>,
    nodes: String,
}

impl TreeText<'_> {
    /// The order in which a tree reads the neighbourhood: NW NE SW SE N W E S C.
    const PLACES: [usize; 9] = [7, 1, 5, 3, 0, 6, 2, 4, 8];

    /// The number of the node that reads these places, or with none left, the next state.
    fn node(&mut self, cells: &mut Neighbourhood, places: &[usize]) -> usize {
        let [place, rest @ ..] = places else { return (self.next)(cells).into() };
        let mut children = [0; 3];
        for state in 0..self.states {
            cells[*place] = state;
            children[usize::from(state)] = self.node(cells, rest);
        }
        let number = self.numbers.len();
        *self.numbers.entry((places.len(), children)).or_insert_with(|| {
            let children: Vec<_> = children[..self.states.into()].iter().map(usize::to_string).collect();
            writeln!(self.nodes, "{} {}", places.len(), children.join(" ")).expect("a string takes any text");
            number
        })
    }
}

impl Field for Complemented {
    forward!(inner: sizes, wormholes, topology, background, occupied);

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        let mut patch = self.inner.read(world, rect)?;
        if self.holds_twos() {
            patch.states_mut().iter_mut().for_each(|state| *state >>= 1);
        }
        Ok(patch)
    }
}

impl Engine for Complemented {
    forward!(inner: step, tally, checkpoint_bytes, checkpoint_room, is_settled, wait, traffic, kernel, gpu);

    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        self.inner.advance(steps)
    }

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        self.inner.advance_watched(steps, progress)
    }

    fn write(&mut self, cells: &[(Place, Cell)], wormholes: Wormholes) -> Result<()> {
        let shift = u8::from(self.holds_twos());
        let cells: Vec<_> =
            cells.iter().map(|&(place, cell)| (place, Cell::new(cell.state << shift))).collect();
        self.inner.write(&cells, wormholes)
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let (held_twos, will_hold_twos) = (self.holds_twos(), holds_twos(&rule, self.step()));
        if held_twos && !will_hold_twos {
            self.recode(1)?;
        }
        let changed = stand_in(&rule).and_then(|stand_in| self.inner.set_rule(stand_in));
        if changed.is_ok() {
            self.rule = rule;
        }
        if self.holds_twos() && held_twos != will_hold_twos {
            self.recode(2)?;
        }
        changed
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Box::new((self.rule.clone(), self.inner.checkpoint()?)))
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (rule, inner): &(Rule, Checkpoint) =
            checkpoint.downcast_ref().expect("a checkpoint returns to the kind of engine that took it");
        self.inner.restore(inner)?;
        self.rule = rule.clone();
        Ok(())
    }

    fn planes(&self) -> Option<Planes<'_>> {
        let planes = self.inner.planes()?;
        Some(if alternates(&self.rule) { Planes { encoding: self.shown.clone(), ..planes } } else { planes })
    }
}
