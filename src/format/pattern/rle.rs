//! Reads RLE.

use super::runs::Runs;
use super::{Head, Pattern, Run, centred, checked_size, generation, is_rulestring, offset, tagged};
use crate::error::{Fault, Result, quoted};
use crate::field::Size;
use crate::format::text;

/// Whether a line begins as `x = 3, y = 3` does.
pub(crate) fn is_header(line: &str) -> bool {
    line.split_once('=').is_some_and(|(key, value)| match key.trim_end() {
        "x" | "X" | "y" | "Y" => value.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-'),
        key => key.eq_ignore_ascii_case("rule") && value.contains(|c: char| c.is_ascii_digit()),
    })
}

struct Reader {
    head: Head,
    step: u64,
    position: Option<(i64, i64)>,
    /// The header's width and height.
    promised: [Option<u64>; 2],
    runs: Runs,
    /// Where the next cell goes. Dead cells may take it anywhere.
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
        step: 0,
        position: None,
        promised: [None; 2],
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
                self.step = generation(value)?;
            } else if key.eq_ignore_ascii_case("Pos") {
                let (x, y) = value.split_once(',').ok_or("write the position as Pos=x,y")?;
                self.position = Some((offset(x)?, offset(y)?));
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
            let side = || {
                let side = value.parse().ok().filter(|&side| side <= u64::from(Size::MAX_SIDE));
                side.map(Some).ok_or_else(|| {
                    format!(
                        "{key} = {} is no size up to the limit of {} a side",
                        quoted(value),
                        Size::MAX_SIDE
                    )
                })
            };
            match (key.as_str(), value.trim_end_matches(is_separator)) {
                ("x", _) => self.promised[0] = side()?,
                ("y", _) => self.promised[1] = side()?,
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
                    let count = self.count.unwrap_or(0) * 10 + (symbol as u64 - '0' as u64);
                    if count > Size::MAX_SIDE.into() {
                        return Err(format!(
                            "a count is past the limit on a pattern's size, {} a side",
                            Size::MAX_SIDE
                        ));
                    }
                    self.count = Some(count);
                }
                'b' | '.' => self.x += self.take_count()?,
                'o' => self.put(1, number)?,
                'A'..='X' => self.put(symbol as u8 - b'@', number)?,
                'p'..='y' => self.prefix = Some((symbol, number)),
                '$' => (self.x, self.y) = (0, self.y + self.take_count()?),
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
        checked_size(self.x + length, self.y + 1)?;
        self.runs.push(Run { x: self.x as u32, y: self.y as u32, length: length as u32, state });
        self.head.saw(state, line);
        self.x += length;
        Ok(())
    }

    fn finish(mut self) -> Result<Pattern, String> {
        self.settle_prefix()?;
        if self.count.is_some() {
            return Err("the pattern stops after a count, so the file may be cut short".into());
        }
        if !self.in_data && self.promised == [None; 2] {
            return Err("there are only comments, and no pattern".into());
        }
        let extent = self.runs.extent;
        let [width, height] = self.promised;
        let promised =
            checked_size(width.unwrap_or(extent.width.into()), height.unwrap_or(extent.height.into()))?;
        Ok(Pattern {
            step: self.step,
            head: self.head,
            size: Size::new(promised.width.max(extent.width), promised.height.max(extent.height)),
            corner: self.position.unwrap_or(centred(promised)),
            cells: Box::new(self.runs),
        })
    }
}
