//! The player: the field, with a few buttons over it.

use egui::{Align2, Area, Button, CentralPanel, Frame, Id, RichText, Ui, vec2};

use super::{field, notices, theme, widgets};
use crate::window::command::Command;
use crate::window::state::State;

pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    CentralPanel::no_frame().show(ui, |ui| field::show(ui, state, out));
    let button = |text: &str| Button::new(text).min_size(vec2(32.0, 28.0)).frame_when_inactive(false);
    Area::new(Id::unique("player")).anchor(Align2::RIGHT_BOTTOM, [-8.0; 2]).show(ui.ctx(), |ui| {
        Frame::new().fill(theme::PANEL.gamma_multiply(0.85)).corner_radius(7).inner_margin(3).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.horizontal(|ui| {
                    let step = format!(" {} ", widgets::grouped(state.status.step));
                    ui.label(RichText::new(step).monospace().color(theme::FAINT));
                    for (text, command) in [
                        (if state.is_moving() { "⏸" } else { "▶" }, Command::RunOrStop),
                        ("⟲", Command::Reset),
                        ("⛶", Command::ToggleFullscreen),
                        ("Edit", Command::OpenWorkbench),
                    ] {
                        widgets::action(ui, state, out, button(text), command);
                    }
                });
            },
        );
    });
    notices::show(ui.ctx(), state, out);
}
