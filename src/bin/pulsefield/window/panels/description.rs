//! The pattern's name, author and comments.

use egui::{RichText, ScrollArea, Ui};
use pulsefield::Description;

/// Longer comments scroll, so that they leave room for the other panels.
const COMMENTS_HEIGHT: f32 = 120.0;
/// Laying out text takes time, and a file's comments can be of any length.
const MAX_SHOWN_BYTES: usize = 1 << 16;

pub fn show(ui: &mut Ui, Description { name, author, comments }: &Description) {
    if !name.is_empty() {
        ui.label(RichText::new(shown(name)).size(15.0).strong());
    }
    if !author.is_empty() {
        ui.weak(shown(author));
    }
    if !comments.is_empty() {
        let area = ScrollArea::vertical().max_height(COMMENTS_HEIGHT).auto_shrink([false, true]);
        area.show(ui, |ui| ui.label(reflowed(&shown(comments.trim_end()))));
    }
}

fn shown(text: &str) -> String {
    let (start, rest) = text.split_at(text.floor_char_boundary(MAX_SHOWN_BYTES));
    if rest.is_empty() { start.into() } else { format!("{start}…") }
}

/// Comments are broken into lines for a wider page than the panel, so the lines of each paragraph are joined again.
fn reflowed(text: &str) -> String {
    /// A shorter line ends where its writer meant it to.
    const FULL_LINE: usize = 50;
    let (mut joined, mut lines) = (String::new(), text.lines().peekable());
    while let Some(line) = lines.next() {
        joined += line;
        joined.extend(lines.peek().map(|next| {
            let goes_on = line.len() >= FULL_LINE && next.starts_with(char::is_alphanumeric);
            if goes_on { ' ' } else { '\n' }
        }));
    }
    joined
}
