//! Checks each part of a project, and collects the problems that it finds.

use std::collections::BTreeMap;

use toml::Spanned;

use super::drawing::Drawing;
use super::entries::{LinkEntry, Numbers, ProjectEntry, WorldEntry, WormholeEntry};
use crate::field::{Area, Link, Place, Point, Size, Topology, Vector, Wormholes};
use crate::format::grid::topology_named;
use crate::rule::Rule;
use crate::rule::language::cursor::{Cursor, is_blank, lines};
use crate::rule::language::report::{Problem, Problems};
use crate::rule::language::state_name;
use crate::rule::language::syntax::Span;

/// A world's `size`. On an open field, the drawing has a size of its own.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: Size,
    /// The position that `at` counts from.
    pub origin: Point,
    /// Golly's position for the drawing's top left.
    pub corner: Point,
}

const MUST_FIT: &str = "`cells` must fit in the world's `size`, and a blank line is a row too";

fn row(mut cursor: Cursor, width: u32, background: u8) -> Result<Box<[u8]>, Problem> {
    let mut states = Vec::new();
    while cursor.peek().is_some() {
        let start = cursor.position();
        let state = if cursor.eat('.') { Some(background) } else { cursor.state() };
        let hint = "`cells` holds states, and `.` for the background";
        states.push(state.ok_or_else(|| cursor.expected("a state or `.`", hint))?);
        if states.len() > width as usize {
            return Err(Problem::new(
                cursor.since(start),
                format!("a row of `cells` has more than {width} cells"),
                MUST_FIT,
            ));
        }
    }
    Ok(states.into())
}

/// Where a string's value begins in the file. `None` if it has escapes, and so is not there letter for letter.
fn offset_in_file(text: &str, string: &Spanned<String>) -> Option<usize> {
    let written = &text[string.span()];
    let body = ["\"\"\"", "'''", "\"", "'"].iter().find_map(|quotes| written.strip_suffix(quotes))?;
    Some(string.span().start + body.strip_suffix(string.as_ref())?.len())
}

/// Each method gives `None` if it has added a problem.
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub rule: &'a Rule,
    pub topology: Topology,
    pub problems: Problems,
}

impl Reader<'_> {
    pub fn fail<T>(&mut self, span: Span, message: String, hint: &str) -> Option<T> {
        self.problems.add(Problem::new(span, message, hint));
        None
    }

    pub fn edges(&mut self, project: &ProjectEntry) -> Option<Topology> {
        let (entry, first) = project.edges.as_ref().zip(project.world.as_ref().first())?;
        // A bad size is reported with its world.
        let [width, height] = first.size.as_ref().0.map(|side| side.unsigned_abs().max(1));
        let topology = match topology_named(entry.as_ref(), Size::checked(width, height).ok()?) {
            Ok(topology) => topology,
            Err(error) => {
                return self.fail(entry.span(), error.to_string(), "with no `edges`, each world is a torus");
            }
        };
        let needs_torus =
            project.world.as_ref().len() > 1 || !project.wormhole.is_empty() || !first.links.is_empty();
        if needs_torus && topology != Topology::TORUS {
            return self.fail(
                entry.span(),
                "links, wormholes and further worlds need a torus".into(),
                "remove `edges`",
            );
        }
        Some(topology)
    }

    pub fn origin(&mut self, project: &ProjectEntry) -> Option<Point> {
        let entry = project.origin.as_ref()?;
        if !self.topology.is_open() {
            return self.fail(
                entry.span(),
                "only an open field has an `origin`".into(),
                "add `edges = \"open\"`",
            );
        }
        self.point(entry, Point::default())
    }

    /// The position that lies so far from `origin`.
    fn point(&mut self, entry: &Numbers<2>, origin: Point) -> Option<Point> {
        let [x, y] = entry.as_ref().0;
        let point = Point::new(x.saturating_add(origin.x), y.saturating_add(origin.y));
        Some(point).filter(|point| point.is_within_limit()).or_else(|| {
            self.fail(
                entry.span(),
                "this position is past the limit".into(),
                "each part is less than 2^62 from 0",
            )
        })
    }

    pub fn world(&mut self, entry: &WorldEntry, origin: Option<Point>) -> Option<(Extent, Drawing)> {
        let size = self.size(&entry.size)?;
        let open = self.topology.open_axes();
        let room = self.topology.sides_or(size, Size::MAX_SIDE);
        let origin = self.topology.along_open_axes(origin.unwrap_or(Point::centring(size)));
        let rows = entry.cells.as_ref().map_or(Some(Vec::new()), |cells| self.rows(cells, room))?;
        let [x, y] = entry.at.as_ref().map_or([0, 0], |at| at.as_ref().0);
        let background = self.rule.background();
        let mut drawing = Drawing { size, background, corner: room.wrap(x, y), rows, links: BTreeMap::new() };
        // Only a torus wraps what is drawn past a side.
        if let Some(at) = entry.at.as_ref().filter(|_| self.topology != Topology::TORUS) {
            let drawn = Area::at(self.point(at, origin)?, drawing.extent());
            let fits = [
                x >= 0 && drawn.right() <= size.width.into(),
                y >= 0 && drawn.bottom() <= size.height.into(),
            ];
            if (0..2).any(|axis| !open[axis] && !fits[axis]) {
                return self.fail(at.span(), "`cells` reaches past a side of the world".into(), MUST_FIT);
            }
        }
        let mut corner = self.topology.origin(size);
        if self.topology.is_open() {
            (drawing.size, drawing.corner) = (drawing.extent(), (0, 0));
            corner = corner.plus(origin.plus(Point::new(x, y)));
        }
        for link in &entry.links {
            self.link(link, &mut drawing);
        }
        Some((Extent { size, origin, corner }, drawing))
    }

    fn size(&mut self, entry: &Numbers<2>) -> Option<Size> {
        let [width, height] = entry.as_ref().0;
        let (longest, when) = match self.rule.link_states().is_empty() {
            true => (Size::MAX_SIDE, ""),
            false => (Size::MAX_LINKED_SIDE, "with link states, "),
        };
        let fits = |(side, is_open): (i64, bool)| (i64::from(!is_open)..=longest.into()).contains(&side);
        if [width, height].into_iter().zip(self.topology.open_axes()).all(fits) {
            return Some(Size::new(width as u32, height as u32));
        }
        let hint = format!("{when}each side is 1 to {longest} cells");
        self.fail(entry.span(), format!("a world of {width}x{height} is outside the limit"), &hint)
    }

    fn rows(&mut self, entry: &Spanned<String>, size: Size) -> Option<Vec<Box<[u8]>>> {
        // Blanks before the closing quotes only indent them.
        let cells = entry.as_ref().trim_end_matches(|c| c != '\n' && is_blank(c));
        let offset = offset_in_file(self.text, entry);
        let in_file = |span: Span| offset.map_or(entry.span(), |by| span.start + by..span.end + by);
        let (mut rows, mut is_sound) = (Vec::new(), true);
        for line in lines(cells) {
            if rows.len() == size.height as usize {
                return self.fail(
                    in_file(line),
                    format!("`cells` has more than {} rows", size.height),
                    MUST_FIT,
                );
            }
            rows.push(row(Cursor::new(cells, line), size.width, self.rule.background()).unwrap_or_else(
                |problem| {
                    self.problems.add(problem.moved(in_file));
                    is_sound = false;
                    Box::default()
                },
            ));
        }
        is_sound.then_some(rows)
    }

    fn position(&mut self, [x, y]: [i64; 2], size: Size, span: Span) -> Option<(u32, u32)> {
        if (0..size.width.into()).contains(&x) && (0..size.height.into()).contains(&y) {
            return Some((x as u32, y as u32));
        }
        let hint = format!("the world is {size}, and positions in it count from 0");
        self.fail(span, format!("[{x}, {y}] is outside the world"), &hint)
    }

    fn link(&mut self, entry: &LinkEntry, drawing: &mut Drawing) -> Option<()> {
        let (x, y) = self.position(entry.at.as_ref().0, drawing.size, entry.at.span())?;
        let state = drawing.state(x, y);
        if !self.rule.link_states().contains(state) {
            let message =
                format!("the cell at [{x}, {y}] is `{}`, which is no link state", state_name(state));
            let hint =
                "a link's `at` is a position in the world, not in `cells`; `!links` names the link states";
            return self.fail(entry.at.span(), message, hint);
        }
        let [dx, dy] = entry.vector.as_ref().0;
        let second = match &entry.then {
            Some(then) => Some(self.second_vector(then)?),
            None => None,
        };
        if drawing.links.insert((y, x), Link { first: drawing.size.reduce(dx, dy), second }).is_some() {
            return self.fail(
                entry.at.span(),
                format!("the cell at [{x}, {y}] has two links"),
                "keep one of them",
            );
        }
        Some(())
    }

    fn second_vector(&mut self, entry: &Numbers<2>) -> Option<Vector> {
        match entry.as_ref().0.map(|part| i16::try_from(part).ok().filter(|&part| part != i16::MIN)) {
            [Some(dx), Some(dy)] => Some(Vector::new(dx, dy)),
            _ => self.fail(
                entry.span(),
                "the second vector is too long".into(),
                "each part is from -32767 to 32767",
            ),
        }
    }

    pub fn wormhole(
        &mut self,
        entry: &WormholeEntry,
        drawings: &[Option<Drawing>],
        wormholes: &mut Wormholes,
    ) -> Option<()> {
        let [one, other] = entry.ends.as_ref().0.each_ref().map(|end| self.end(end, drawings, wormholes));
        let ((one, state), (other, other_state)) = (one?, other?);
        if one == other {
            return self.fail(
                entry.ends.span(),
                "both ends are the same cell".into(),
                "a wormhole joins two cells",
            );
        }
        if state != other_state {
            let message = format!(
                "the ends differ in state: `{}` and `{}`",
                state_name(state),
                state_name(other_state)
            );
            return self.fail(entry.ends.span(), message, "both ends are open, or both are closed");
        }
        wormholes.join(one, other);
        Some(())
    }

    /// An end's place and state.
    fn end(
        &mut self,
        entry: &Numbers<3>,
        drawings: &[Option<Drawing>],
        wormholes: &Wormholes,
    ) -> Option<(Place, u8)> {
        let [world, x, y] = entry.as_ref().0;
        let Some(drawing) = usize::try_from(world).ok().and_then(|world| drawings.get(world)) else {
            return self.fail(
                entry.span(),
                format!("there is no world {world}"),
                "an end is [world, x, y], each from 0",
            );
        };
        let drawing = drawing.as_ref()?;
        let (x, y) = self.position([x, y], drawing.size, entry.span())?;
        let (place, state) = (Place::new(world as u32, x, y), drawing.state(x, y));
        if !self.rule.wormhole_states().is_some_and(|states| states.contains(&state)) {
            let message = format!("this end is `{}`, which is no wormhole state", state_name(state));
            return self.fail(
                entry.span(),
                message,
                "an end is [world, x, y], in a state that `!wormhole` names",
            );
        }
        if wormholes.partner(place).is_some() {
            return self.fail(
                entry.span(),
                "this end belongs to two wormholes".into(),
                "a cell is an end of one at most",
            );
        }
        Some((place, state))
    }
}
