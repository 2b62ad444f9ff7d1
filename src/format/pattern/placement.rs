//! Puts a pattern on a torus, in the states of the rule that it is to run under.

use super::{Cells, Pattern, Run, Topology, centred};
use crate::error::{Fault, Result};
use crate::field::{CellKinds, Patch, Rect, Size, Source, StateSet, World};
use crate::format::rle_writer::numbered_states;
use crate::rule::Rule;
use crate::rule::pulse::{COLOURS, State};

/// The most cells in a pattern that is pasted, which is held at a byte a cell.
const MAX_PASTED_CELLS: u64 = 1 << 24;

/// A field up to this side is worth its cost, to keep a pattern where its file puts it.
const CHEAP_SIDE: u64 = 8192;

struct Placed {
    cells: Box<dyn Cells>,
    field: Size,
    left: u32,
    top: u32,
    /// The state for each of the file's numbers.
    states: Vec<u8>,
    used: StateSet,
}

impl Pattern {
    /// A world of this size, or else one with ample room, and what the user should know about it.
    pub fn place(mut self, file: &str, rule: &Rule, size: Option<Size>) -> Result<(World, Vec<String>)> {
        let mut notes = Vec::new();
        let field = size.unwrap_or_else(|| self.make_room(&mut notes));
        if self.size.width > field.width || self.size.height > field.height {
            let needed = Size::new(self.size.width.max(1), self.size.height.max(1));
            return Err(Fault::input(format!(
                "{file} does not fit a field of {field}: it needs a size of {needed} or more (--size {needed})"
            )));
        }
        let (left, top) = (self.corner.0 - centred(field).0, self.corner.1 - centred(field).1);
        let inside = |start: i64, length: u32, side: u32| (0..=i64::from(side - length)).contains(&start);
        if !inside(left, self.size.width, field.width) || !inside(top, self.size.height, field.height) {
            notes.push(format!("the pattern lies past an edge of the {field} field, so it wraps around"));
        }
        Ok((World::new(field, self.on(file, rule, field, field.wrap(left, top))?), notes))
    }

    /// The pattern alone, with no room around it.
    pub fn into_patch(self, file: &str, rule: &Rule) -> Result<Patch> {
        let size = Size::new(self.size.width.max(1), self.size.height.max(1));
        if size.cells() > MAX_PASTED_CELLS {
            return Err(Fault::input(format!(
                "{file} is {size}, past the limit of {MAX_PASTED_CELLS} cells to paste: open it as a file"
            )));
        }
        let patch = self.on(file, rule, size, (0, 0))?.band(Rect::whole(size))?;
        Ok(patch.unwrap_or_else(|| Patch::filled(size, rule.background())))
    }

    /// Chooses a field. A pattern that lies far out is brought to the centre.
    fn make_room(&mut self, notes: &mut Vec<String>) -> Size {
        let margin = u64::from(self.size.width.max(self.size.height) / 4).clamp(128, 1024);
        let sides = |(left, top): (i64, i64)| {
            [(left, self.size.width), (top, self.size.height)].map(|(start, length)| {
                let reach = start.unsigned_abs().max((start + i64::from(length)).unsigned_abs());
                (2 * (reach + margin)).next_multiple_of(64)
            })
        };
        let (in_place, least) = (sides(self.corner), sides(centred(self.size)));
        let is_far = (0..2).any(|axis| in_place[axis] > least[axis].clamp(CHEAP_SIDE, Size::MAX_SIDE.into()));
        if is_far {
            notes.push("the pattern's position is far from the centre, so it is centred instead".into());
            self.corner = centred(self.size);
        }
        let [width, height] =
            if is_far { least } else { in_place }.map(|side| side.min(Size::MAX_SIDE.into()) as u32);
        let field = Size::new(width, height);
        notes.push(format!("the pattern names no torus, so it runs on one of {field}; --size gives another"));
        field
    }

    fn on(self, file: &str, rule: &Rule, field: Size, (left, top): (u32, u32)) -> Result<Placed> {
        let is_own = Topology::split(self.rule_text()).0.eq_ignore_ascii_case("pulse");
        let states = match rule {
            Rule::Pulse(_) if !is_own => {
                let lit =
                    (0..u8::MAX).map(|index| State::Pulser { lit: true, colour: index % COLOURS }.number());
                std::iter::once(0).chain(lit).collect()
            }
            _ => numbered_states(rule),
        };
        let (highest, line) = self.head.highest;
        if usize::from(highest) >= states.len() {
            let numbered = if matches!(rule, Rule::RulesFile(_)) { " (see its !states)" } else { "" };
            let cause = format!(
                "state {highest} is past the last of rule {}, {}{numbered}",
                rule.name(),
                states.len() - 1
            );
            return Err(Fault::at_line(file, line, cause));
        }
        if let Some(line) = self.head.lone_letter
            && (is_own || highest > 1 || matches!(rule, Rule::Golly(_)) && states.len() > 2)
        {
            return Err(Fault::at_line(
                file,
                line,
                "a lone `x` or `y` is a cell only in a rule of two states",
            ));
        }
        let used = self.head.states.iter().map(|number| states[usize::from(number)]).collect();
        Ok(Placed { cells: self.cells, field, left, top, states, used })
    }
}

impl Source for Placed {
    fn cell_kinds(&self) -> CellKinds {
        CellKinds::of_states(self.used.iter())
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        let (width, height) = (self.field.width as usize, self.field.height);
        let mut patch = None;
        // The pattern's rows that land in the band directly, then those that land there past the bottom edge.
        for first in [band.y, band.y + height] {
            let rows = first.saturating_sub(self.top)..(first + band.size.height).saturating_sub(self.top);
            self.cells.for_each_run(rows, &mut |Run { x, y, length, state }| {
                let patch = patch.get_or_insert_with(|| Patch::filled(band.size, self.states[0]));
                let row = &mut patch.states_mut()[(y + self.top - first) as usize * width..][..width];
                let (start, end) = ((self.left + x) as usize, (self.left + x + length) as usize);
                let state = self.states[usize::from(state)];
                row[start.min(width)..end.min(width)].fill(state);
                row[start.saturating_sub(width)..end.saturating_sub(width)].fill(state);
            });
        }
        Ok(patch)
    }
}
