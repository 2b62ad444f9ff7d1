//! Starts for Wolfram's rules, which act on one row and draw each step below the last.

use crate::error::Result;
use crate::field::{Blank, CellKinds, Patch, Rect, Size, Source, World};
use crate::rule::golly::{Wolfram, WolframForm};
use crate::setup::Setup;

/// A world that is empty but for its top row, which holds the cells of `row`, a world that is one cell high.
pub(super) fn on_top_row(row: &dyn Source, size: Size) -> Result<World> {
    Ok(match row.band(Rect::whole(Size::new(size.width, 1)))? {
        Some(row) => World::new(size, TopRow(row)),
        None => World::new(size, Blank),
    })
}

/// Under an odd number, patterns for Golly mark the next row with a third state, and so does all that release 0.2.0
/// saved. This takes such a row out of the cells.
///
/// That release also let people paint the marker anywhere. Those fields keep it, and go on as they would have.
pub(super) fn take_marker(setup: &mut Setup) -> Result<()> {
    if setup.rule.family().row_rule().is_none_or(|wolfram| wolfram.form != WolframForm::MarkedPicture) {
        return Ok(());
    }
    if !setup.topology.is_open() && setup.cell_kinds().states.contains(Wolfram::MARKER) {
        let world = &setup.worlds[0];
        match marked_rows(world)?[..] {
            [] => {}
            // The row falls short of the sides if the field has been made larger than the file's.
            [(row, cells)] if setup.next_row.is_some() || cells == world.size.width as usize => {
                setup.next_row = Some(row);
            }
            _ => return Ok(()),
        }
        setup.worlds[0] = world.mapped(0, |state| u8::from(state == 1));
    }
    setup.rule = setup.rule.in_wolfram_form(WolframForm::Picture);
    Ok(())
}

/// Each row that has the marker, with the number of its cells that do.
fn marked_rows(world: &World) -> Result<Vec<(u32, usize)>> {
    let mut rows = Vec::new();
    for band in Rect::bands(world.size) {
        let Some(patch) = world.source.band(band)? else { continue };
        let marked = |y| patch.row(y).iter().filter(|&&state| state == Wolfram::MARKER).count();
        rows.extend((0..band.size.height).map(|y| (band.y + y, marked(y))).filter(|&(_, cells)| cells > 0));
    }
    Ok(rows)
}

struct TopRow(Patch);

impl Source for TopRow {
    fn cell_kinds(&self) -> CellKinds {
        self.0.cell_kinds()
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        Ok((band.y == 0).then(|| {
            let mut patch = Patch::filled(band.size, 0);
            patch.paste(0, 0, &self.0);
            patch
        }))
    }
}
