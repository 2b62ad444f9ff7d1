//! An engine that runs a B0 rule's stand-in, and shows Golly's cells.

use std::sync::Arc;

use super::forward::forward;
use super::stand_in::{marks_at, stand_in, turns};
use super::{Checkpoint, Engine, Planes, Progress, one_at_a_time};
use crate::error::Result;
use crate::field::{Area, Cell, CellRun, Encoding, Field, Patch, Place, Point, Rect, Size, Wormholes};
use crate::rule::golly::Marks;
use crate::rule::{Rule, StateKind};
use crate::setup::Setup;

pub(super) struct Complemented {
    rules: Rules,
    inner: Box<dyn Engine>,
}

#[derive(Clone)]
struct Rules {
    /// If it has no B0, it is the inner engine's rule too, and this engine changes nothing.
    users: Rule,
    turns: Option<[Rule; 2]>,
    /// What the codes of a stand-in with marks mean to the user.
    shown: Option<Arc<Encoding>>,
}

impl Rules {
    fn new(users: Rule) -> Self {
        let shown = |marks: Marks| {
            let states = (0..marks.all_states()).map(|state| marks.remove(state));
            Arc::new(Encoding::new(states.collect(), false, 0))
        };
        Self { turns: turns(&users), shown: marks_at(&users, 1).map(shown), users }
    }
}

impl Complemented {
    /// An engine from `build`, wrapped if its rule needs that now or could after a change of rule.
    pub fn wrap(
        setup: &Setup,
        build: impl FnOnce(&Setup) -> Result<Box<dyn Engine>>,
    ) -> Result<Box<dyn Engine>> {
        if setup.rule.state_kind() != StateKind::Numbers {
            return build(setup);
        }
        let mut inner = Setup { rule: stand_in(&setup.rule, setup.step), ..setup.clone() };
        if let Some(marks) = marks_at(&setup.rule, setup.step) {
            inner.worlds =
                setup.worlds.iter().map(|world| world.mapped(0, |state| marks.add(state))).collect();
        }
        Ok(Box::new(Self { rules: Rules::new(setup.rule.clone()), inner: build(&inner)? }))
    }

    fn marks(&self) -> Option<Marks> {
        marks_at(self.rule(), self.step())
    }

    /// Replaces the state of every cell of the inner engine that is not empty.
    fn recode(&mut self, new_state: impl Fn(u8) -> u8) -> Result<()> {
        for (corner, size) in self.inner.areas(0)?.into_iter().flat_map(Area::readable_pieces) {
            let patch = self.inner.read_at(0, corner, size)?;
            let mut runs = CellRun::of_patch(corner, &patch);
            runs.retain(|run| run.cell.state != 0);
            runs.iter_mut().for_each(|run| run.cell.state = new_state(run.cell.state));
            self.inner.paint(0, &runs)?;
        }
        Ok(())
    }
}

impl Field for Complemented {
    forward!(inner: sizes, wormholes, topology, background, occupied, areas);

    fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        self.read_at(world, Area::from(rect).corner(), rect.size)
    }

    fn read_at(&self, world: u32, corner: Point, size: Size) -> Result<Patch> {
        let mut patch = self.inner.read_at(world, corner, size)?;
        if let Some(marks) = self.marks() {
            patch.states_mut().iter_mut().for_each(|state| *state = marks.remove(*state));
        }
        Ok(patch)
    }
}

#[deny(clippy::missing_trait_methods)]
impl Engine for Complemented {
    forward!(inner: step, tally, checkpoint_bytes, checkpoint_room, wait, traffic, kernel, gpu, next_row);
    forward!(inner: population, spacing, current_backend, planes_corner);

    fn rule(&self) -> &Rule {
        &self.rules.users
    }

    fn advance_watched(&mut self, steps: u64, progress: Progress) -> Result<()> {
        let Some(turns) = &self.rules.turns else { return self.inner.advance_watched(steps, progress) };
        one_at_a_time(&mut *self.inner, steps, progress, |inner, progress| {
            inner.set_rule(turns[(inner.step() % 2) as usize].clone())?;
            inner.advance_watched(1, progress)
        })
    }

    fn write(&mut self, cells: &[(Place, Cell)], wormholes: Wormholes) -> Result<()> {
        let Some(marks) = self.marks() else { return self.inner.write(cells, wormholes) };
        let cells: Vec<_> =
            cells.iter().map(|&(place, cell)| (place, Cell::new(marks.add(cell.state)))).collect();
        self.inner.write(&cells, wormholes)
    }

    fn paint(&mut self, world: u32, runs: &[CellRun]) -> Result<()> {
        let Some(marks) = self.marks() else { return self.inner.paint(world, runs) };
        let marked = |run: &CellRun| CellRun { cell: Cell::new(marks.add(run.cell.state)), ..*run };
        self.inner.paint(world, &runs.iter().map(marked).collect::<Vec<_>>())
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let old_marks = self.marks();
        let marks_differ = old_marks != marks_at(&rule, self.step());
        if let Some(marks) = old_marks.filter(|_| marks_differ) {
            self.recode(|state| marks.remove(state))?;
        }
        let changed = self.inner.set_rule(stand_in(&rule, self.step()));
        if changed.is_ok() {
            self.rules = Rules::new(rule);
        }
        if let Some(marks) = self.marks().filter(|_| marks_differ) {
            self.recode(|state| marks.add(state))?;
        }
        changed
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Box::new((self.rules.clone(), self.inner.checkpoint()?)))
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (rules, inner): &(Rules, Checkpoint) =
            checkpoint.downcast_ref().expect("a checkpoint returns to the kind of engine that took it");
        self.inner.restore(inner)?;
        self.rules = rules.clone();
        Ok(())
    }

    fn is_settled(&self) -> bool {
        self.rules.turns.is_none() && self.inner.is_settled()
    }

    fn planes(&self) -> Option<Planes<'_>> {
        let planes = self.inner.planes()?;
        Some(Planes { encoding: self.rules.shown.clone().unwrap_or(planes.encoding), ..planes })
    }
}
