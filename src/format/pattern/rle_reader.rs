//! Reads RLE.

use super::parsed::{self, Cells, Head, Pattern, TOO_FAR, centring};
use super::runs::{Run, Runs};
use super::tags::{self, generation, is_rulestring, offset, tagged};
use crate::error::{Fault, Result, quoted};
use crate::field::{Point, Size};
use crate::format::text;

/// The most cells from one side of the plane to the other.
const MAX_SPAN: u64 = 2 * Point::LIMIT as u64 + 1;

/// Whether a line begins as `x = 3, y = 3` does.
pub(crate) fn is_header(line: &str) -> bool {
    line.split_once('=').is_some_and(|(key, value)| match key.trim_end() {
        "x" | "X" | "y" | "Y" => value.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-'),
        key => key.eq_ignore_ascii_case("rule") && value.contains(|c: char| c.is_ascii_digit()),
    })
}

struct Reader {
    head: Head,
    position: Option<Point>,
    has_header: bool,
    runs: Runs,
    /// Where the next cell goes. Only live cells are held to the limit on positions.
    x: u64,
    y: u64,
    count: Option<u64>,
    /// A letter from `p` to `y` that awaits its second, and its line.
    prefix: Option<(char, usize)>,
    in_data: bool,
}

pub(super) fn read(file: &str, text: &str) -> Result<Pattern> {
    let mut reader = Reader {
        head: Head::default(),
        position: None,
        has_header: false,
        runs: Runs::with_room(text.bytes().filter(|&byte| byte > b'9' || byte == b'.').count(), file)?,
        x: 0,
        y: 0,
        count: None,
        prefix: None,
        in_data: false,
    };
    let mut lines = text::lines(text).filter(|(_, line)| !line.is_empty());
    let mut last_line = 1;
    for (number, line) in lines.by_ref() {
        last_line = number;
        if text::after("@RULE", line).is_some() {
            break;
        }
        if reader.line(number, line).map_err(|cause| Fault::at_line(file, number, cause))? {
            break;
        }
    }
    let mut rest = text::lines(text).skip(last_line - 1);
    if let Some((number, line)) = rest.find(|(_, line)| text::after("@RULE", line).is_some()) {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        reader.head.embedded_rule = Some((text[start..].to_owned(), number));
    }
    reader.finish().map_err(|cause| Fault::at_line(file, last_line, cause))
}

impl Reader {
    /// Whether the line ends the pattern.
    fn line(&mut self, number: usize, line: &str) -> Result<bool, String> {
        if line.starts_with('#') {
            self.comment(number, line)?;
        } else if !self.in_data && line.contains('=') && !line.contains('!') {
            self.header(number, line)?;
        } else {
            return self.data(number, line);
        }
        Ok(false)
    }

    fn comment(&mut self, number: usize, line: &str) -> Result<(), String> {
        if let Some(rule) = tagged("#r", line, is_rulestring).filter(|rule| !rule.is_empty()) {
            self.head.rule.get_or_insert((rule.to_owned(), number));
        }
        self.head.first_field = tags::first_field(line)?.or(self.head.first_field);
        let Some(pairs) = text::after("#CXRLE", line) else { return Ok(()) };
        let mut pieces = pairs.split('=').map(str::trim).peekable();
        let mut key = pieces.next().unwrap_or("");
        while let Some(piece) = pieces.next() {
            // Between two equals signs lie a value and the next key.
            let (value, next_key) = match pieces.peek() {
                Some(_) => piece.rsplit_once(char::is_whitespace).unwrap_or((piece, "")),
                None => (piece, ""),
            };
            if key.eq_ignore_ascii_case("Gen") {
                self.head.step = generation(value)?;
            } else if key.eq_ignore_ascii_case("Pos") {
                let (x, y) = value.split_once(',').ok_or("write the position as Pos=x,y")?;
                self.position = Some(Point::new(offset(x)?, offset(y)?));
            }
            key = next_key;
        }
        Ok(())
    }

    fn header(&mut self, number: usize, line: &str) -> Result<(), String> {
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let mut rest = line.split('#').next().unwrap_or("");
        while !rest.is_empty() {
            let (key, value) =
                rest.split_once('=').ok_or("write the header as `x = 3, y = 3, rule = B3/S23`")?;
            let (key, value) = (key.trim().to_ascii_lowercase(), value.trim_start());
            // A rule may hold commas and blanks, so its end is the comma before the next key.
            let end = match key.as_str() {
                "rule" => value.split_once('=').and_then(|(before, _)| before.rfind(',')),
                _ => value.find(is_separator),
            };
            let (value, after) = value.split_at(end.unwrap_or(value.len()));
            rest = after.trim_start_matches(is_separator);
            // A side that no bounded field could have is of no use for centring, so the cells decide it.
            let side = || match value.parse::<u128>() {
                Ok(side) => Ok((side <= Size::MAX_SIDE.into()).then_some(side as u64)),
                Err(_) => Err(format!("{key} = {} is no size", quoted(value))),
            };
            match (key.as_str(), value.trim_end_matches(is_separator)) {
                ("x", _) => (self.head.promised[0], self.has_header) = (side()?, true),
                ("y", _) => (self.head.promised[1], self.has_header) = (side()?, true),
                ("rule", "") => {}
                ("rule", rule) if rule.contains('$') => {
                    return Err(format!(
                        "the rule {} runs into cells: start them on a new line",
                        quoted(rule)
                    ));
                }
                ("rule", rule) => self.head.rule = Some((rule.to_owned(), number)),
                _ => {
                    return Err(format!("{} is no key of the header: those are x, y and rule", quoted(&key)));
                }
            }
        }
        Ok(())
    }

    fn data(&mut self, number: usize, line: &str) -> Result<bool, String> {
        self.in_data = true;
        let mut after_blank = false;
        for symbol in line.chars() {
            if symbol.is_whitespace() {
                after_blank = true;
                continue;
            }
            let after_blank = std::mem::take(&mut after_blank);
            if let Some((prefix, _)) = self.prefix
                && let 'A'..='X' = symbol
            {
                let state = (prefix as u32 - 'o' as u32) * 24 + (symbol as u32 - '@' as u32);
                let state = state
                    .try_into()
                    .map_err(|_| format!("`{prefix}{symbol}` is past the last state, `yO`"))?;
                self.prefix = None;
                self.put(state, number)?;
                continue;
            }
            self.settle_prefix()?;
            match symbol {
                '0'..='9' if after_blank && self.count.is_some() => return Err("two counts in a row".into()),
                '0'..='9' => {
                    let count =
                        self.count.unwrap_or(0).saturating_mul(10).saturating_add(symbol as u64 - '0' as u64);
                    if count > MAX_SPAN {
                        return Err("a count is past the limit on a pattern's side, which is 2^63".into());
                    }
                    self.count = Some(count);
                }
                'b' | '.' => self.x = self.x.saturating_add(self.take_count()?),
                'o' => self.put(1, number)?,
                'A'..='X' => self.put(symbol as u8 - b'@', number)?,
                'p'..='y' => self.prefix = Some((symbol, number)),
                '$' => (self.x, self.y) = (0, self.y.saturating_add(self.take_count()?)),
                '!' => {
                    self.count = None;
                    return Ok(true);
                }
                _ => return Err(format!("{symbol:?} has no meaning in RLE")),
            }
        }
        Ok(false)
    }

    /// Deals with a first letter that no second one follows.
    fn settle_prefix(&mut self) -> Result<(), String> {
        match self.prefix.take() {
            None => Ok(()),
            Some(('x' | 'y', line)) => {
                self.head.lone_letter.get_or_insert(line);
                self.put(1, line)
            }
            Some((prefix, _)) => {
                Err(format!("`{prefix}` has no meaning in RLE without a letter from A to X after it"))
            }
        }
    }

    fn take_count(&mut self) -> Result<u64, String> {
        Some(self.count.take().unwrap_or(1)).filter(|&count| count > 0).ok_or_else(|| "a count of 0".into())
    }

    fn put(&mut self, state: u8, line: usize) -> Result<(), String> {
        let length = self.take_count()?;
        if self.x.saturating_add(length) > MAX_SPAN || self.y >= MAX_SPAN {
            return Err(TOO_FAR.into());
        }
        self.runs.push(Run { x: self.x, y: self.y, length, state });
        self.head.saw(state, line);
        self.x += length;
        Ok(())
    }

    fn finish(mut self) -> Result<Pattern, String> {
        self.settle_prefix()?;
        if self.count.is_some() {
            return Err("the pattern stops after a count, so the file may be cut short".into());
        }
        if !self.in_data && !self.has_header {
            return Err("there are only comments, and no pattern".into());
        }
        let (width, height) = self.runs.extent();
        let [promised_width, promised_height] = self.head.promised;
        let promised = (promised_width.unwrap_or(width), promised_height.unwrap_or(height));
        let corner = self.position.unwrap_or(centring(promised.0, promised.1));
        Ok(Pattern {
            head: Head { has_position: self.position.is_some(), ..self.head },
            extent: parsed::extent(corner, promised.0.max(width), promised.1.max(height))?,
            cells: Cells::Runs(self.runs),
        })
    }
}
