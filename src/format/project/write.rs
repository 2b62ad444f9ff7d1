//! Writing a project, a band of cells at a time.

use std::io::Write;

use super::language_of;
use crate::error::{Fault, Result};
use crate::field::{Field, Link, Place, Rect, Size, Vector};
use crate::rule::language::{STATES, state_name};
use crate::setup::RunState;

/// A world up to this size is drawn whole. A larger one leaves out the background at the end of each row.
const MOST_CELLS_DRAWN: u64 = 1 << 20;

/// `rule` is the value to write for the `rule` key.
pub(crate) fn write(out: &mut dyn Write, rule: &str, run_state: RunState) -> Result<()> {
    let background = language_of(run_state.rule)?.background();
    let mut writer = Writer { out, field: run_state.field, background };
    writer.put(&format!("rule = {}\nstep = {}\n", toml::Value::from(rule), run_state.step))?;
    for (world, &size) in (0..).zip(run_state.field.sizes()) {
        writer.put(&format!("\n[[world]]\nsize = [{}, {}]\n", size.width, size.height))?;
        let linked_bands = writer.cells(world, size)?;
        writer.links(world, &linked_bands)?;
    }
    for ends in run_state.field.wormholes().pairs() {
        let [one, other] = ends.map(|Place { world, x, y }| format!("[{world}, {x}, {y}]"));
        writer.put(&format!("\n[[wormhole]]\nends = [{one}, {other}]\n"))?;
    }
    Ok(())
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    field: &'a dyn Field,
    background: u8,
}

impl Writer<'_> {
    fn put(&mut self, text: &str) -> Result<()> {
        self.out
            .write_all(text.as_bytes())
            .map_err(|cause| Fault::run(format!("cannot write the project: {cause}")))
    }

    /// Gives the bands that have links.
    fn cells(&mut self, world: u32, size: Size) -> Result<Vec<Rect>> {
        let names: Vec<_> = (0..STATES as u8)
            .map(|state| if state == self.background { ".".into() } else { state_name(state) })
            .collect();
        let mut linked_bands = Vec::new();
        self.put("cells = \"\"\"\n")?;
        for band in Rect::bands(size) {
            let patch = self.field.read(world, band)?;
            let mut text = String::new();
            for row in patch.states().chunks(size.width as usize) {
                let last = match size.cells() {
                    ..=MOST_CELLS_DRAWN => row.len() - 1,
                    _ => row.iter().rposition(|&state| state != self.background).unwrap_or(0),
                };
                for (x, &state) in row[..=last].iter().enumerate() {
                    text += &names[usize::from(state)];
                    text.push(if x == last { '\n' } else { ' ' });
                }
            }
            self.put(&text)?;
            if patch.links().iter().any(|&link| link != Link::default()) {
                linked_bands.push(band);
            }
        }
        self.put("\"\"\"\n")?;
        Ok(linked_bands)
    }

    fn links(&mut self, world: u32, bands: &[Rect]) -> Result<()> {
        if bands.is_empty() {
            return Ok(());
        }
        let pair = |Vector { dx, dy }| format!("[{dx}, {dy}]");
        self.put("links = [\n")?;
        for &band in bands {
            let patch = self.field.read(world, band)?;
            for (index, link) in (0..).zip(patch.links()).filter(|&(_, &link)| link != Link::default()) {
                let (x, y) = (index % band.size.width, band.y + index / band.size.width);
                let then = link.second.map(|second| format!(", then = {}", pair(second))).unwrap_or_default();
                self.put(&format!("  {{ at = [{x}, {y}], vector = {}{then} }},\n", pair(link.first)))?;
            }
        }
        self.put("]\n")
    }
}
