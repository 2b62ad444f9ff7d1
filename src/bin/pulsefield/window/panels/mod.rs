//! What the window shows. Each panel is a function of the [`State`], and answers with [`Command`]s.

mod brush;
mod check_up;
mod counts;
mod description;
mod dialogs;
mod field;
mod field_forms;
mod film;
mod help;
mod inspector;
mod look;
mod menu;
mod minimap;
mod notices;
mod overlay;
mod player;
mod recovery;
mod rule;
mod scenes;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod transport;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};
pub(super) use theme::install as install_theme;

use super::command::Command;
use super::keys;
use super::state::State;

/// Lays out the whole window. Of the state it changes only what is typed into a dialog.
pub(super) fn show(ui: &mut Ui, state: &mut State) -> Vec<Command> {
    let in_dialog = state.dialog.is_some() || state.film.recording.is_some();
    let mut commands = keys::take(ui.ctx(), in_dialog, state.keeping_up);
    if state.is_player {
        player::show(ui, state, &mut commands);
        commands.retain(Command::is_for_the_player);
        return commands;
    }
    let out = &mut commands;
    let bar = |height: i8| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, height));
    Panel::top("menu").frame(bar(5)).show(ui, |ui| menu::show(ui, state, out));
    Panel::bottom("status").frame(bar(3).fill(theme::WELL)).show_separator_line(false).show(ui, |ui| {
        status::show(ui, state);
    });
    Panel::bottom("transport").frame(bar(7)).show(ui, |ui| transport::show(ui, state, out));
    if state.side_panel {
        let panel = match widgets::is_narrow(ui.ctx()) {
            true => Panel::bottom("sheet").exact_size(0.45 * ui.available_height()),
            false => Panel::right("side").default_size(300.0).size_range(260.0..=560.0),
        };
        panel
            .frame(bar(0))
            .show(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, |ui| side(ui, state, out)));
    }
    CentralPanel::no_frame().show(ui, |ui| field::show(ui, state, out));
    notices::show(ui.ctx(), state, out);
    film::show_recording(ui.ctx(), state, out);
    if let Some(mut dialog) = state.dialog.take() {
        dialogs::show(ui.ctx(), &mut dialog, state, out);
        state.dialog = Some(dialog);
    }
    commands
}

/// The inspector comes last, since its height changes with every cell. A phone has room for little, so a cell that is tapped
/// there comes first.
fn side(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    ui.add_space(6.0);
    let is_cell_first = widgets::is_narrow(ui.ctx()) && state.pinned.is_some();
    if is_cell_first {
        widgets::section(ui, "Cell", |ui| inspector::show(ui, state, out));
    }
    if !state.film.is_empty() {
        widgets::section(ui, "Film", |ui| film::show(ui, state, out));
    }
    if !state.status.description.is_empty() {
        widgets::section(ui, "Pattern", |ui| description::show(ui, &state.status.description));
    }
    widgets::section(ui, "Rule", |ui| rule::show(ui, state, out));
    widgets::section(ui, "Brush", |ui| brush::show(ui, state, out));
    widgets::section(ui, "Counts", |ui| counts::show(ui, state, out));
    if !is_cell_first {
        widgets::section(ui, "Cell", |ui| inspector::show(ui, state, out));
    }
}
