//! The dialog that checks and times this computer.

use egui::{Frame, Label, ProgressBar, RichText, ScrollArea, Ui};

use super::theme;
use super::widgets::buttons;
use crate::window::command::Command;
use crate::window::dialog::CheckUp;

pub fn show(ui: &mut Ui, check_up: &CheckUp) -> Option<Command> {
    ui.label("Each kind of kernel is checked against the CPU, and then Life and the pulse rule are timed. Nothing is sent anywhere.");
    ui.add_space(6.0);
    match check_up {
        CheckUp::UnderWay(share) => {
            ui.add(ProgressBar::new(*share).show_percentage());
            buttons(ui, vec![("Stop", Some(Command::Dismiss))])
        }
        CheckUp::Done(report) => {
            Frame::new().fill(theme::WELL).corner_radius(5).inner_margin(8).show(ui, |ui| {
                let height = (ui.content_rect().height() - 230.0).max(60.0);
                ScrollArea::both()
                    .auto_shrink([false, true])
                    .min_scrolled_height(height)
                    .max_height(height)
                    .show(ui, |ui| {
                        ui.add(Label::new(RichText::new(report).monospace()).extend().selectable(true))
                    });
            });
            buttons(
                ui,
                vec![("Copy", Some(Command::CopyText(report.clone()))), ("Close", Some(Command::Dismiss))],
            )
        }
    }
}
