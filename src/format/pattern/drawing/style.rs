//! Tells whether a text is a drawing, and how it writes its cells.

use std::collections::BTreeSet;

use crate::error::quoted;
use crate::format::pattern::life::is_pair;
use crate::format::pattern::pen::letter_state;
use crate::format::text;

const DEAD: &str = ".b_-\u{b7}\u{25a1}";
const LIVE: &str = "Oo*Xx\u{2588}\u{25a0}";
const BLANKS: &str = " \u{a0}";
/// In the order in which they are looked for, since a spreadsheet that uses one of the first two may write decimal commas.
const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// WireWorld's head, tail and wire.
const WIRES: &str = "@~#";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::format) struct Style {
    pub(super) symbols: Symbols,
    pub(super) spacing: Spacing,
    /// The number of the first line that is a row, if rows may begin with `#` as comments do.
    hashes_from: Option<usize>,
    /// A line that is no row: the size of the drawing, or the numbers of its columns.
    pub(super) heading: Option<usize>,
    /// Whether each row begins with its own number.
    has_index: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Symbols {
    #[default]
    TwoStates,
    /// Capitals, numbered as in RLE.
    Letters,
    Numbers,
    Wires,
}

/// What lies between two cells of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Spacing {
    /// A blank is then a dead cell.
    #[default]
    Nothing,
    Blanks,
    Separator(char),
}

impl Style {
    /// `None` if the text is no drawing. Only the `extension` tells a circuit of bare wires from two states.
    pub fn of(text: &str, extension: &str) -> Option<Self> {
        let lines = text::lines(text).filter(|(_, line)| !line.is_empty() && !line.starts_with('!'));
        let style = Self::with_hashes(lines.clone());
        let rows = lines.filter(|&(number, line)| style.is_row(number, line));
        let mut first_two = rows.clone();
        let size = first_two.next().filter(|(_, line)| is_pair(line)).map(|(number, _)| number);
        let has_symbols =
            first_two.next().is_some_and(|(_, row)| !row.contains(|c: char| c.is_ascii_digit()));
        let style = Self { heading: size.filter(|_| has_symbols), ..style }.with_spacing(rows.clone())?;
        let rows = rows.filter(|&(number, _)| style.heading != Some(number)).map(|(_, row)| row);
        style.with_symbols(rows, extension == "wi")
    }

    /// For a text that is in no format: a table of numbers with a mistake in it, so that the error can name the cell.
    pub fn of_faulty_table(text: &str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let style =
                Self { symbols: Symbols::Numbers, spacing: Spacing::Separator(separator), ..Self::default() };
            let last_row =
                text.lines().rfind(|line| line.contains(separator) && !line.starts_with(['#', '!']))?;
            let (numbers, others): (Vec<_>, Vec<_>) =
                style.cells(last_row).partition(|cell| number(cell).is_some());
            (numbers.len() > others.len()).then_some(style)
        })
    }

    /// Whether a line that is not empty has cells, or is the heading.
    pub(super) fn is_row(self, line_number: usize, line: &str) -> bool {
        match line.as_bytes()[0] {
            b'!' => false,
            // A spreadsheet's errors, such as `#DIV/0!`, begin as comments do.
            b'#' if matches!(self.spacing, Spacing::Separator(_)) && self.symbols == Symbols::Numbers => {
                line[1..].starts_with(|c: char| c.is_ascii_uppercase())
                    && self.cells(line).skip(1).any(|cell| number(cell).is_some())
                    && !line.split(SEPARATORS).next().is_some_and(|first| first.contains(' '))
            }
            b'#' => self.hashes_from.is_some_and(|first| line_number >= first) && is_drawn_with_hashes(line),
            _ => true,
        }
    }

    /// Whether a line that is taken for a comment may well have been meant as a row.
    pub(super) fn resembles_row(self, comment: &str, is_below_a_row: bool) -> bool {
        let first_word = comment.split_whitespace().next().unwrap_or("");
        let Some(rest) = first_word.strip_prefix('#').filter(|rest| !rest.is_empty()) else { return false };
        if self.hashes_from.is_some() {
            return is_below_a_row && is_drawn_with_hashes(first_word);
        }
        let is_cell = |cell| cell == "#" || self.state(cell).is_ok();
        first_word == comment
            && !is_drawn_with_hashes(comment)
            && rest.contains(['#', '.'])
            && self.cells(comment).all(is_cell)
    }

    /// The text of each cell in a row.
    pub(super) fn cells(self, row: &str) -> impl Iterator<Item = &str> {
        let cells: Box<dyn Iterator<Item = &str>> = match self.spacing {
            Spacing::Nothing => Box::new(row.split_inclusive(|_| true)),
            Spacing::Blanks => Box::new(without_brackets(row).split_whitespace()),
            Spacing::Separator(separator) => {
                Box::new(without_brackets(row).split(separator).map(|cell| cell.trim().trim_matches('"')))
            }
        };
        cells.skip(self.has_index.into())
    }

    pub(super) fn state(self, cell: &str) -> Result<u8, String> {
        let mut symbols = cell.chars();
        let symbol = symbols.next().unwrap_or(' ');
        let state = match (self.symbols, symbol) {
            _ if symbols.next().is_some() => None,
            _ if DEAD.contains(symbol) || BLANKS.contains(symbol) => Some(0),
            (Symbols::Wires, _) => WIRES.find(symbol).map(|index| index as u8 + 1),
            (Symbols::Letters, 'A'..='X') => Some(letter_state(symbol)),
            _ => {
                (LIVE.contains(symbol) || ("#@".contains(symbol) && self.hashes_from.is_some())).then_some(1)
            }
        };
        match (state, number(cell).filter(|_| self.symbols == Symbols::Numbers)) {
            (Some(state), _) => Ok(state),
            (_, Some(number)) if f64::from(number as u8) == number => Ok(number as u8),
            (_, Some(number)) => Err(format!("{number} is no state: those are whole numbers from 0 to 255")),
            _ if self.symbols == Symbols::Numbers => Err(format!("{} is no state's number", quoted(cell))),
            _ => Err(format!("{symbol:?} is no cell: write . for a dead one, and O or * for a live one")),
        }
    }

    /// `#` is a cell if nothing else in the text could be a live one. Otherwise it begins a comment.
    fn with_hashes<'a>(lines: impl Iterator<Item = (usize, &'a str)> + Clone) -> Self {
        let content = lines.clone().filter(|(_, line)| !line.starts_with('#') || is_drawn_with_hashes(line));
        let has_size = content.clone().next().is_some_and(|(_, line)| is_pair(line));
        let mut rows = content.skip(has_size.into()).peekable();
        if rows.peek().is_none() || !rows.clone().all(|(_, row)| is_drawn_with_hashes(row)) {
            return Self::default();
        }
        let is_ruling = |line: &str| {
            line.strip_prefix('#')
                .is_some_and(|rest| ['#', '-'].iter().any(|&c| rest.trim_matches(c).is_empty()))
        };
        let is_prose = |line: &str| line.starts_with('#') && !is_drawn_with_hashes(line);
        let leading = lines.take_while(|&(_, line)| is_ruling(line) || is_prose(line));
        let Some((last_prose, prose)) = leading.clone().filter(|(_, line)| is_prose(line)).last() else {
            return Self { hashes_from: Some(1), ..Self::default() };
        };
        // A ruling below the comments is a row, unless it is bare, closes a box around them or underlines them.
        let is_comment = |&(number, ruling): &(usize, &str)| {
            let is_widest = || rows.clone().all(|(other, row)| other <= number || row.len() < ruling.len());
            ruling == "#"
                || leading.clone().any(|(above, line)| above < last_prose && line == ruling)
                || (ruling.len() >= prose.chars().count() && is_widest())
        };
        let ruling = leading.clone().find(|&(number, _)| number > last_prose).filter(is_comment);
        Self { hashes_from: Some(ruling.map_or(last_prose, |(number, _)| number) + 1), ..Self::default() }
    }

    fn with_spacing<'a>(self, rows: impl Iterator<Item = (usize, &'a str)> + Clone) -> Option<Self> {
        let mut rows = rows.filter(|&(number, _)| self.heading != Some(number));
        let (first_line, first) = rows.clone().next()?;
        // Tabs at the ends of a row have been trimmed, so the first row may show none.
        let is_used = |&separator: &char| rows.clone().take(100).any(|(_, row)| row.contains(separator));
        if let Some(separator) = SEPARATORS.into_iter().find(is_used) {
            let style = Self { spacing: Spacing::Separator(separator), ..self };
            // This is how pandas labels the columns, above those of the rows.
            let mut labels = style.cells(first);
            let has_index = labels.next() == Some("")
                && labels.try_fold(0, |count, label| (label == count.to_string()).then_some(count + 1))
                    > Some(2);
            return Some(Self {
                heading: has_index.then_some(first_line).or(self.heading),
                has_index,
                ..style
            });
        }
        // Where dead cells have a symbol of their own, blanks between all symbols are no cells.
        let is_spaced = |(_, row): (_, &str)| row.split_whitespace().all(|word| word.chars().count() == 1);
        let shows_dead = |row: &str| row.chars().count() > 1 && row.contains(|c| DEAD.contains(c));
        let has_numbers = without_brackets(first).split_whitespace().all(|word| number(word).is_some());
        let has_blanks = without_brackets(first).contains(char::is_whitespace) || first.contains("e+");
        let is_separated = (has_numbers && has_blanks)
            || (rows.clone().all(is_spaced) && rows.any(|(_, row)| shows_dead(row)));
        Some(Self { spacing: if is_separated { Spacing::Blanks } else { Spacing::Nothing }, ..self })
    }

    fn with_symbols<'a>(self, rows: impl Iterator<Item = &'a str> + Clone, is_circuit: bool) -> Option<Self> {
        let any = |test: fn(char) -> bool| rows.clone().any(|row| row.contains(test));
        let fits = |&symbols: &Symbols| {
            let style = Self { symbols, ..self };
            // A number that is no state is a mistake in a drawing, and no sign of another format.
            let is_cell = |cell| match symbols {
                Symbols::Numbers => number(cell).is_some() || style.state(cell) == Ok(0),
                _ => style.state(cell).is_ok(),
            };
            rows.clone().all(|row| style.cells(row).all(is_cell))
        };
        let has_wires = self.hashes_from.is_some()
            && (is_circuit || any(|c| c == '~') || (any(|c| c == '@') && any(|c| c == '#')));
        let choices: &[Symbols] = match has_wires {
            true => &[Symbols::Wires],
            false => &[Symbols::TwoStates, Symbols::Letters, Symbols::Numbers],
        };
        let symbols = choices.iter().copied().find(fits)?;
        (symbols != Symbols::Numbers || !self.lists_positions(rows)).then_some(Self { symbols, ..self })
    }

    /// Whether rows of two numbers are the positions of cells, as in Life 1.06, and not a drawing two cells wide.
    fn lists_positions<'a>(self, mut rows: impl Iterator<Item = &'a str> + Clone) -> bool {
        let is_two_cells = |row| self.cells(row).map(|cell| cell == "0" || cell == "1").eq([true; 2]);
        let mut seen = BTreeSet::new();
        // Tabs at the ends of a row have been trimmed, so one row of a wider table may look like a pair.
        let rows_to_tell = if self.spacing == Spacing::Separator('\t') { usize::MAX } else { 1 };
        self.heading.is_none()
            && rows.clone().take(rows_to_tell).all(is_pair)
            && (!rows.clone().all(is_two_cells)
                || (self.spacing != Spacing::Separator(',') && rows.all(|row| seen.insert(row))))
    }
}

/// Whether a line has no live cells but `#` and WireWorld's other symbols.
fn is_drawn_with_hashes(line: &str) -> bool {
    let is_symbol = |c| [WIRES, BLANKS, "._-\u{b7}"].iter().any(|symbols| symbols.contains(c));
    line.chars().all(|c| is_symbol(c) || SEPARATORS.contains(&c))
}

/// A row as NumPy and Python print it has brackets around it.
fn without_brackets(row: &str) -> &str {
    let inside = row.trim_start_matches([' ', '[']).trim_end_matches(',');
    if inside.ends_with(']') { inside.trim_end_matches(']') } else { row }
}

/// A number as NumPy or a spreadsheet writes it.
fn number(cell: &str) -> Option<f64> {
    let truth = ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word));
    truth
        .map(|truth| truth as f64)
        .or_else(|| cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()))
}
