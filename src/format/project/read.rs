//! Reading a project, with every error at its line and column.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::drawing::Drawing;
use super::language_of;
use crate::error::{Fault, Result};
use crate::field::{Link, Place, Size, Vector, World, Wormholes};
use crate::format::MAX_STEP;
use crate::memory::ensure_room;
use crate::rule::language::cursor::{Cursor, is_blank, lines};
use crate::rule::language::report::{Problem, Problems};
use crate::rule::language::syntax::Span;
use crate::rule::language::{RulesFile, state_name};
use crate::rule::{Rule, Tally};
use crate::setup::Setup;

/// A list that must have exactly `N` members, which serde's arrays do not check.
#[derive(Deserialize)]
#[serde(try_from = "Vec<T>")]
struct Exactly<T, const N: usize>([T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for Exactly<T, N> {
    type Error = String;

    fn try_from(list: Vec<T>) -> Result<Self, String> {
        list.try_into()
            .map(Self)
            .map_err(|list: Vec<T>| format!("expected a list of {N}, found one of {}", list.len()))
    }
}

type Numbers<const N: usize> = Spanned<Exactly<i64, N>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectEntry {
    rule: Spanned<String>,
    step: Option<Spanned<u64>>,
    world: Spanned<Vec<WorldEntry>>,
    #[serde(default)]
    wormhole: Vec<WormholeEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[world]] with a `size`")]
struct WorldEntry {
    size: Numbers<2>,
    at: Option<Numbers<2>>,
    cells: Option<Spanned<String>>,
    #[serde(default)]
    links: Vec<LinkEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a link such as { at = [1, 2], vector = [0, -1] }")]
struct LinkEntry {
    at: Numbers<2>,
    vector: Numbers<2>,
    then: Option<Numbers<2>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[wormhole]] with its `ends`")]
struct WormholeEntry {
    ends: Spanned<Exactly<Numbers<3>, 2>>,
}

/// `find_rule` gets the file's `rule` value, and may answer with an overriding rule. `file` is what errors call it.
pub(crate) fn read(file: &str, text: &str, find_rule: impl FnOnce(&str) -> Result<Rule>) -> Result<Setup> {
    ensure_room(parsing_bytes(text), format_args!("reading {file}"))?;
    let text = &plain_toml(text);
    let project: ProjectEntry = toml::from_str(text).map_err(|error| {
        let hint = "a project is TOML: `rule = \"NAME.rules\"`, then a [[world]] with `size = [W, H]` for each world";
        Problems::only(Problem::new(error.span().unwrap_or_default(), error.message(), hint), file, text)
    })?;
    if project.rule.as_ref().trim().is_empty() {
        let problem =
            Problem::new(project.rule.span(), "`rule` is empty", "name a .rules file or a built-in rule");
        return Err(Problems::only(problem, file, text));
    }
    let rule = find_rule(project.rule.as_ref())?;
    let rules_file = language_of(&rule).map_err(|error| Fault::input(format!("{file}: {error}")))?;

    let mut reader = Reader { text, rules_file, problems: Problems::default() };
    if project.world.as_ref().is_empty() {
        reader.fail::<()>(
            project.world.span(),
            "the project has no world".into(),
            "add a [[world]] with a `size`",
        );
    }
    if let Some(step) = project.step.as_ref().filter(|step| *step.get_ref() > MAX_STEP) {
        reader.fail::<()>(
            step.span(),
            "`step` is past the limit".into(),
            &format!("the last step is {MAX_STEP}"),
        );
    }
    let drawings: Vec<_> = project.world.as_ref().iter().map(|world| reader.world(world)).collect();
    let mut wormholes = Wormholes::default();
    for wormhole in &project.wormhole {
        reader.wormhole(wormhole, &drawings, &mut wormholes);
    }
    reader.problems.into_result(file, text)?;
    let worlds = drawings.into_iter().flatten().map(|drawing| World::new(drawing.size, drawing)).collect();
    Ok(Setup {
        rule,
        step: project.step.map_or(0, Spanned::into_inner),
        tally: Tally::default(),
        topology: crate::field::Topology::TORUS,
        worlds,
        wormholes,
        plane: None,
    })
}

/// Mends what editors and web pages do to a file, and TOML does not take: lone CRs, and no-break spaces. Those in
/// the rule's name are part of it.
fn plain_toml(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let mut plain = String::with_capacity(text.len());
    for line in lines(text).map(|line| &text[line]) {
        let names_rule = line.trim_start().starts_with("rule");
        let (spaced, name) =
            line.split_at(line.find(['"', '\'']).filter(|_| names_rule).unwrap_or(line.len()));
        plain.extend([&spaced.replace('\u{a0}', " "), name, "\n"]);
    }
    plain
}

/// Roughly what the TOML parser will take. Cells are one string, but a link is thousands of bytes of tokens and tables.
fn parsing_bytes(text: &str) -> u64 {
    let (mut bytes, mut in_cells) = (12 * text.len() as u64, false);
    for part in text.split("\"\"\"") {
        if !in_cells {
            let weight = |byte| match byte {
                b'{' | b'.' => 1200,
                b'[' => 600,
                _ => 40,
            };
            bytes += part.bytes().map(weight).sum::<u64>();
        }
        let key = part.rsplit(['\n', '\r']).next().and_then(|line| line.trim().strip_suffix('='));
        in_cells = !in_cells && key.is_some_and(|key| key.trim() == "cells");
    }
    bytes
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

struct Reader<'a> {
    text: &'a str,
    rules_file: &'a RulesFile,
    problems: Problems,
}

impl Reader<'_> {
    fn fail<T>(&mut self, span: Span, message: String, hint: &str) -> Option<T> {
        self.problems.add(Problem::new(span, message, hint));
        None
    }

    fn world(&mut self, entry: &WorldEntry) -> Option<Drawing> {
        let size = self.size(&entry.size)?;
        let [x, y] = entry.at.as_ref().map_or([0, 0], |at| at.as_ref().0);
        let rows = entry.cells.as_ref().map_or(Some(Vec::new()), |cells| self.rows(cells, size))?;
        let background = self.rules_file.background();
        let mut drawing = Drawing { size, background, corner: size.wrap(x, y), rows, links: BTreeMap::new() };
        for link in &entry.links {
            self.link(link, &mut drawing);
        }
        Some(drawing)
    }

    fn size(&mut self, entry: &Numbers<2>) -> Option<Size> {
        let [width, height] = entry.as_ref().0;
        let (longest, when) = match self.rules_file.link_states().is_empty() {
            true => (Size::MAX_SIDE, ""),
            false => (Size::MAX_LINKED_SIDE, "with link states, "),
        };
        if [width, height].iter().all(|side| (1..=longest.into()).contains(side)) {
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
            rows.push(
                row(Cursor::new(cells, line), size.width, self.rules_file.background()).unwrap_or_else(
                    |problem| {
                        self.problems.add(problem.moved(in_file));
                        is_sound = false;
                        Box::default()
                    },
                ),
            );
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
        if !self.rules_file.link_states().contains(state) {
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

    fn wormhole(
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
        if !self.rules_file.wormhole_states().is_some_and(|states| states.contains(&state)) {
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
