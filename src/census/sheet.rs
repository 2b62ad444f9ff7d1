//! A haul's objects as pictures, each with its name, its count and a soup that has it.

use std::path::Path;

use indicatif::HumanCount;

use super::{Haul, Sightings};
use crate::colour::Rgb;
use crate::engine::Backend;
use crate::error::Result;
use crate::field::Size;
use crate::format::array::Array;
use crate::objects::common_name;
use crate::platform::output::PendingFile;
use crate::render::canvas::{
    BRIGHT_INK, Canvas, DIM_INK, FONT_SIZE, GAP, LINE_HEIGHT, width_for, write_sheet,
};
use crate::simulation::Simulation;

/// A larger haul shows half as many of its commonest objects, and as many of its rarest.
const MOST_OBJECTS: usize = 600;
const COLUMNS: usize = 8;
const CARD: Size = Size::new(208, 160);
const CAPTION_LINES: u32 = 3;
/// Cells are drawn this large if they fit, so that objects can be compared.
const LARGEST_CELL: u32 = 14;

const CARD_COLOUR: Rgb = [12, 13, 22];
/// By how their apgcodes begin: still lifes, oscillators and spaceships.
const COLOURS: [(&str, Rgb); 3] = [("xs", [20, 226, 218]), ("xp", [255, 205, 100]), ("xq", [255, 120, 150])];

impl Haul {
    /// Draws its objects into a PNG, the commonest first, and gives the file for the caller to commit.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn contact_sheet(&self, path: &Path) -> Result<PendingFile> {
        let mut objects = self.objects();
        let (soups, kinds) = (HumanCount(self.soups()), HumanCount(objects.len() as u64));
        let mut title =
            format!("{} · {} · {soups} soups · {kinds} kinds of object", self.rule(), self.symmetry());
        if objects.len() > MOST_OBJECTS {
            objects.drain(MOST_OBJECTS / 2..objects.len() - MOST_OBJECTS / 2);
            title += &format!(", of which the {} commonest and rarest", MOST_OBJECTS / 2);
        }
        let cards_width = objects.len().min(COLUMNS) as u32 * (CARD.width + GAP) + GAP;
        let width = width_for(&title, cards_width);
        let line = |objects: &[(&str, &Sightings)]| {
            let mut canvas =
                Canvas::new(Size::new(width, CARD.height + CAPTION_LINES * LINE_HEIGHT + 3 * GAP / 2));
            let lefts = ((width - cards_width) / 2 + GAP..).step_by((CARD.width + GAP) as usize);
            for (&(code, sightings), left) in objects.iter().zip(lefts) {
                canvas.paste(&card(code), [left, 0]);
                let sample = sightings.samples.first().map(|&soup| self.soup(soup).seed).unwrap_or_default();
                let (name, count) =
                    (common_name(code).unwrap_or(code), HumanCount(sightings.count).to_string());
                let tops = (CARD.height + GAP / 4..).step_by(LINE_HEIGHT as usize);
                for ((text, ink), top) in
                    [(name, BRIGHT_INK), (&count, BRIGHT_INK), (&sample, DIM_INK)].into_iter().zip(tops)
                {
                    canvas.write(text, FONT_SIZE, ink, [left, top], Size::new(CARD.width, LINE_HEIGHT));
                }
            }
            canvas
        };
        let mut file = PendingFile::create(path)?;
        write_sheet(&mut file, &title, width, objects.chunks(COLUMNS).map(line).collect())?;
        Ok(file)
    }
}

/// The picture of an object. It is blank if the code has no cells, as that of a very large object has not.
fn card(code: &str) -> Array<Rgb> {
    let mut card = Array { size: CARD, area: CARD.into(), values: vec![CARD_COLOUR; CARD.cells() as usize] };
    let run = Simulation::builder().input_bytes(code).backend(Backend::Reference).history(0).build();
    let colour = COLOURS.iter().find(|(start, _)| code.starts_with(start));
    let Some((cells, &(_, colour))) = run.and_then(|run| run.cells(0)).ok().zip(colour) else { return card };
    let Size { width, height } = cells.size;
    let side = (CARD.width / (width + 2)).min(CARD.height / (height + 2)).clamp(1, LARGEST_CELL);
    // A line between the cells lets them be counted.
    let filled = if side > 3 { side - 1 } else { side };
    let cell_at = |pixel: u32, pixels: u32, cells: u32| {
        let along = (pixel + cells * side / 2).checked_sub(pixels / 2)?;
        (along / side < cells && along % side < filled).then_some(along / side)
    };
    for (index, pixel) in (0..).zip(&mut card.values) {
        let cell = cell_at(index % CARD.width, CARD.width, width).zip(cell_at(
            index / CARD.width,
            CARD.height,
            height,
        ));
        if cell.is_some_and(|(x, y)| cells.values[(y * width + x) as usize] != 0) {
            *pixel = colour;
        }
    }
    card
}
