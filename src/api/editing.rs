//! Changing a simulation between its steps. The step, the seed and the history go on.

use super::builder::prepare;
use super::{Builder, Result, Simulation};
use crate::error::Error;
use crate::field::{Area, Cell, CellRun, Patch, Place, Point, Seam, Size};
use crate::format::array::numbers;
use crate::format::load::{Edges, Request, load, renumber};
use crate::memory::ensure_room;
use crate::run::{Edit, Run, check};
use crate::setup::PlaneCells;

impl Simulation {
    /// Replaces cells, as one edit. An edit in the past starts a new future. Changing the state of a wormhole's
    /// end dissolves the wormhole.
    ///
    /// # Errors
    /// If there is no such place or state. Then nothing is changed.
    pub fn set_cells(&mut self, cells: impl IntoIterator<Item = (Place, Cell)>) -> Result<()> {
        Ok(self.run.edit(Edit::Cells(cells.into_iter().collect()))?)
    }

    /// As [`Self::set_cells`], at positions that on the open plane may be anywhere.
    ///
    /// # Errors
    /// If there is no such cell or state, or the field cannot grow that far. Then nothing is changed.
    pub fn set_cells_at(&mut self, world: u32, cells: impl IntoIterator<Item = (Point, Cell)>) -> Result<()> {
        let runs = CellRun::of_cells(cells);
        runs.iter().try_for_each(|run| check::area(self.run.field(), world, run.area()))?;
        Ok(self.run.edit(Edit::Paint { world, runs })?)
    }

    /// Makes two cells the ends of an open wormhole, as one edit.
    ///
    /// # Errors
    /// If the rule has no wormholes, or these are not two different cells.
    pub fn add_wormhole(&mut self, ends: [Place; 2]) -> Result<()> {
        Ok(self.run.edit(Edit::Wormhole(ends))?)
    }

    /// Returns to just before the last edit, takes it out of the run, and puts back any future that it replaced.
    /// False if there is none.
    ///
    /// # Errors
    /// If the device fails.
    pub fn undo(&mut self) -> Result<bool> {
        Ok(self.run.undo()?)
    }

    /// Goes to the step of the last edit that was undone, and makes it again. False if there is none, or if another
    /// edit has been made since.
    ///
    /// # Errors
    /// If the device fails.
    pub fn redo(&mut self) -> Result<bool> {
        Ok(self.run.redo()?)
    }

    /// Gives a rectangle of cells these states, as one edit. They are numbered as in [`Self::cells`], in row order.
    /// Wells stay, and so does the link of a cell whose state does not change.
    ///
    /// # Errors
    /// If the rectangle does not lie within the world, or a number is no state. Then nothing is changed.
    pub fn set_states(&mut self, world: u32, corner: Point, size: Size, numbers: &[u8]) -> Result<()> {
        let given = numbers::to_cells("the array", self.run.rule(), size, numbers)?;
        let old = self.read_at(world, corner, size)?;
        let patch = given.cells.world(Point::default(), size).whole(self.run.rule().background())?;
        let changed = (0..).zip(old.cells().zip(patch.states())).filter(|(_, (old, new))| old.state != **new);
        let width = i64::from(size.width);
        let cells = changed.map(|(index, (old, &state))| {
            (
                Point::new(corner.x + index % width, corner.y + index / width),
                Cell { well: old.well, ..Cell::new(state) },
            )
        });
        Ok(self.run.edit(Edit::Paint { world, runs: CellRun::of_cells(cells) })?)
    }

    /// The rectangle around the live cells of any input, in this simulation's states and ready for [`Self::paste`], with
    /// notes on what was left out of it. The input's own rule plays no part.
    ///
    /// # Errors
    /// If the input cannot be read, has no live cells, has states that this rule lacks, or has wormholes.
    pub fn patch_of(&self, input: &Builder) -> Result<(Patch, Vec<String>)> {
        let (rule, request) = (self.run.rule(), input.request.clone());
        let (rule, rule_text) = if rule.has_text() {
            (None, Some(rule.source().into()))
        } else {
            (Some(rule.name().into()), None)
        };
        // Under a B0 rule this reads the cells as the file lists them, which is how the window pastes.
        let edges = self.run.rule().complement().map(|_| Edges::Open);
        prepare(&request)?;
        let loaded = load(&Request { rule, rule_text, edges: edges.or(request.edges), ..request })?;
        let setup = &loaded.setup;
        if setup.worlds.len() > 1 || !setup.wormholes.is_empty() {
            return Err(Error::input(format!(
                "{} cannot be pasted, since it has wormholes or several worlds",
                loaded.name
            ))
            .into());
        }
        if let Some(PlaneCells::Tree(cells)) = &setup.plane {
            cells.tree().bounds().map(pasted_size).transpose()?;
        }
        let cells = setup.compact_cells()?;
        let bounds = cells
            .bounds()
            .ok_or_else(|| Error::input(format!("{} has no live cells to paste", loaded.name)))?;
        let patch = cells.world(bounds.corner(), pasted_size(bounds)?).whole(setup.rule.background())?;
        Ok((patch, loaded.left_out.iter().map(ToString::to_string).collect()))
    }

    /// Lays the live cells of a patch on a world, as one edit. On a torus they wrap around its sides.
    ///
    /// ```
    /// use pulsefield::{Point, Simulation, Start, Turn};
    ///
    /// let mut life = Simulation::builder().rule("B3/S23").start(Start::Empty).build()?;
    /// let (glider, _) = life.patch_of(&Simulation::builder().input("xq4_153"))?;
    /// life.paste(0, Point::new(20, 30), &glider.turned(Turn::Clockwise))?;
    /// assert_eq!(life.bounds(0)?.unwrap().corner(), Point::new(20, 30));
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would fall beyond a side that does not wrap, or there is no such state. Then nothing is changed.
    pub fn paste(&mut self, world: u32, corner: Point, patch: &Patch) -> Result<()> {
        let field = self.run.field();
        let wraps = field.topology().axis_seams().map(|seam| seam == Some(Seam::WRAP));
        let length = |side: u32, wraps: bool| if wraps { 1 } else { side };
        let size = Size::new(length(patch.size().width, wraps[0]), length(patch.size().height, wraps[1]));
        check::area(field, world, Area::at(corner, size))?;
        let mut runs = CellRun::of_patch(corner, patch);
        runs.retain(|run| run.cell != Cell::new(field.background()));
        Ok(self.run.edit(Edit::Paint { world, runs })?)
    }

    /// Goes on under another rule, which is given as to [`Builder::rule`]. That is an edit like any other, unless one of
    /// the two is a rules file and the other is not. Then each cell keeps its number, and the history begins anew.
    ///
    /// # Errors
    /// If the rule is wrong, or cannot take over this field. Then nothing is changed.
    pub fn set_rule(&mut self, rule: impl Into<String>) -> Result<()> {
        self.take_rule(Request { rule: Some(rule.into()), ..Request::default() })
    }

    /// As [`Self::set_rule`], with the text of a `.rules` or a `.rule` file.
    ///
    /// # Errors
    /// As for [`Self::set_rule`].
    pub fn set_rule_text(&mut self, text: impl Into<String>) -> Result<()> {
        self.take_rule(Request { rule_text: Some(text.into()), ..Request::default() })
    }

    fn take_rule(&mut self, request: Request) -> Result<()> {
        let (rule, rule_file) = Request { rule_paths: self.rule_paths.clone(), ..request }.rule_alone()?;
        let rule = rule.with_seed(self.seed);
        if renumber::applies(self.run.rule(), &rule) {
            let field = self.run.field();
            let copy = self.run.run_state()?.reshaped(field.sizes()[0], field.topology())?;
            self.run = Run::new(&renumber::under(copy, rule)?, &self.options)?;
        } else {
            self.run.edit(Edit::Rule(rule))?;
        }
        self.rule_file = rule_file;
        Ok(())
    }

    /// Gives the world another size and other edges, around the same centre. The history begins anew.
    ///
    /// # Errors
    /// If any cell would be cut off, there are several worlds, or the rule cannot run with these edges. Then nothing is
    /// changed.
    pub fn reshape(&mut self, size: Size, edges: Edges) -> Result<()> {
        Size::checked(size.width.into(), size.height.into())?;
        let run = Run::new(&self.run.run_state()?.reshaped(size, edges.topology())?, &self.options)?;
        // Under a B0 rule the two fields may count different cells, so their populations cannot be compared.
        let is_comparable = !self.run.b0_cells().differs_from(run.b0_cells(), run.rule(), run.step());
        if is_comparable && run.population()? < self.run.population()? {
            let cause = format!("a field of {size} would cut off some cells: clear them first");
            return Err(Error::input(cause).in_setting("size").into());
        }
        self.run = run;
        Ok(())
    }
}

/// A patch takes a byte for each cell, and a turned copy as much again.
fn pasted_size(bounds: Area) -> crate::error::Result<Size> {
    let size = Size::checked(bounds.width, bounds.height)?;
    ensure_room(2 * size.cells(), format_args!("a patch of {size}")).map(|()| size)
}
