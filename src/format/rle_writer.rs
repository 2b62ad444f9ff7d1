//! Writes RLE, and carries patterns to and from the clipboard.

use std::io::{self, Write};

use crate::error::{Fault, Result};
use crate::field::{Link, Patch, Rect, Size, StateSet};
use crate::rule::pulse::Pulse;
use crate::rule::{Rule, golly};
use crate::setup::RunState;

const LINE_LENGTH: usize = 70;

/// The state that each number stands for in a pattern of this rule.
pub(super) fn numbered_states(rule: &Rule) -> Vec<u8> {
    match rule {
        Rule::RulesFile(rules_file) => rules_file.numbered_states().to_vec(),
        _ => (0..=u8::MAX).take(rule.state_count()).collect(),
    }
}

/// Refuses states that RLE has no number for.
pub(super) fn check_numbered(states: StateSet, rule: &Rule) -> Result<()> {
    let numbered: StateSet = numbered_states(rule).into_iter().collect();
    states.iter().find(|&state| !numbered.contains(state)).map_or(Ok(()), |state| {
        Err(Fault::input(format!(
            "RLE has no number for state {} of {}: add it to `!states`, or save as .toml or .pfs",
            rule.state_name(state),
            rule.name()
        )))
    })
}

/// Writes the whole of one world, and gives the names of what that leaves out. With `rule_text`, that `.rule`
/// file follows the cells.
pub(super) fn write(
    out: &mut dyn Write,
    run_state: RunState,
    world: u32,
    rule_text: Option<&str>,
) -> Result<Vec<&'static str>> {
    let RunState { rule, step, field, .. } = run_state;
    let size = field.sizes()[world as usize];
    let generation = if step == 0 { String::new() } else { format!("#CXRLE Gen={step}\n") };
    let name = match rule_text {
        // The name after `@RULE` is one word.
        Some(_) => written_name(rule).replace(char::is_whitespace, "_"),
        None => written_name(rule),
    };
    let header = format!("{generation}{}:T{},{}", header(size, &name), size.width, size.height);
    let mut encoder = Encoder::new(rule, header);
    let (mut links, mut wells) = (false, false);
    let failed = |cause: io::Error| Fault::run(cause.to_string());
    for band in Rect::bands(size) {
        let patch = field.read(world, band)?;
        if let Rule::RulesFile(_) = rule {
            check_numbered(patch.cell_kinds().states, rule)?;
        }
        links |= patch.links().iter().any(|&link| link != Link::default());
        wells |= patch.wells().contains(&true);
        encoder.rows(&patch);
        out.write_all(&encoder.text).map_err(failed)?;
        encoder.text.clear();
    }
    out.write_all(&encoder.finish()).map_err(failed)?;
    if let Some(text) = rule_text {
        out.write_all(golly::renamed(text, &name).as_bytes()).map_err(failed)?;
    }
    let pulse = if let Rule::Pulse(pulse) = rule { *pulse } else { Pulse::default() };
    let parts = [
        ("links", links),
        ("the other worlds", field.sizes().len() > 1),
        ("wormholes", !field.wormholes().is_empty()),
        ("wells", wells),
        ("the weights", pulse.weights != Pulse::default().weights),
        ("the nova", pulse.nova.is_some()),
    ];
    Ok(parts.into_iter().filter(|&(_, present)| present).map(|(name, _)| name).collect())
}

/// What a header calls a rule.
pub(super) fn written_name(rule: &Rule) -> String {
    match rule.name() {
        "" => "unnamed".into(),
        // A rule may be named after any file, and these would end its name in a header.
        name => name.replace(|c: char| c.is_control() || ":=#!$".contains(c), "_"),
    }
}

pub(super) fn header(size: Size, name: &str) -> String {
    format!("x = {}, y = {}, rule = {name}", size.width, size.height)
}

pub(super) struct Encoder {
    /// What has not been taken yet.
    text: Vec<u8>,
    /// The letters for each state.
    symbols: Vec<Vec<u8>>,
    background: u8,
    column: usize,
    /// Ends of rows, held back until a live cell follows them.
    row_ends: usize,
}

impl Encoder {
    pub fn new(rule: &Rule, header: String) -> Self {
        let states = numbered_states(rule);
        let mut symbols = vec![Vec::new(); 256];
        for (number, &state) in states.iter().enumerate().rev() {
            let letter = |number: usize| b'A' + ((number - 1) % 24) as u8;
            symbols[usize::from(state)] = match number {
                0 | 1 if states.len() <= 2 => vec![b"bo"[number]],
                0 => vec![b'.'],
                1..=24 => vec![letter(number)],
                _ => vec![b'o' + ((number - 1) / 24) as u8, letter(number)],
            };
        }
        Self {
            text: (header + "\n").into_bytes(),
            symbols,
            background: rule.background(),
            column: 0,
            row_ends: 0,
        }
    }

    pub fn rows(&mut self, patch: &Patch) {
        let symbols = std::mem::take(&mut self.symbols);
        for row in patch.states().chunks(patch.size().width as usize) {
            if let Some(last) = row.iter().rposition(|&state| state != self.background) {
                if self.row_ends > 0 {
                    self.run(self.row_ends, b"$");
                }
                self.row_ends = 0;
                for run in row[..=last].chunk_by(u8::eq) {
                    self.run(run.len(), &symbols[usize::from(run[0])]);
                }
            }
            self.row_ends += 1;
        }
        self.symbols = symbols;
    }

    fn run(&mut self, count: usize, symbol: &[u8]) {
        let digits = if count > 1 { count.ilog10() + 1 } else { 0 };
        let length = digits as usize + symbol.len();
        if self.column + length > LINE_LENGTH {
            self.text.push(b'\n');
            self.column = 0;
        }
        self.text.extend((0..digits).rev().map(|digit| b'0' + (count / 10usize.pow(digit) % 10) as u8));
        self.text.extend_from_slice(symbol);
        self.column += length;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.run(1, b"!");
        self.text.push(b'\n');
        self.text
    }
}
