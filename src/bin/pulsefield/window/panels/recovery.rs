//! The offer of work that an earlier window did not save.

use std::time::Duration;

use egui::{Align, Frame, Label, Layout, RichText, ScrollArea, Ui};
use indicatif::HumanDuration;
use pulsefield::platform;

use super::theme;
use super::widgets::buttons;
use crate::window::command::{Command, Departure, Source};
use crate::window::worker::Offer;

pub fn show(ui: &mut Ui, offers: &[Offer]) -> Option<Command> {
    ui.label("A window ended before this work was saved. It is kept until you recover it or delete it.");
    ui.add_space(4.0);
    let list = ScrollArea::vertical().max_height((ui.content_rect().height() - 220.0).max(60.0));
    let chosen =
        list.show(ui, |ui| offers.iter().fold(None, |chosen, offer| card(ui, offer).or(chosen))).inner;
    let newest = if offers.len() > 1 { "Recover the newest" } else { "Recover" };
    buttons(ui, vec![(newest, offers.first().map(recover)), ("Not now", Some(Command::Dismiss))]).or(chosen)
}

fn recover(offer: &Offer) -> Command {
    Command::Leave(Departure::Open(Source::Recovery(offer.folder.clone())))
}

fn card(ui: &mut Ui, offer: &Offer) -> Option<Command> {
    let (name, mut chosen) = (&offer.summary.name, None);
    Frame::new().fill(theme::PANEL).corner_radius(5).inner_margin(8).show(ui, |ui| {
        ui.allocate_ui_with_layout(
            [ui.available_width(), 38.0].into(),
            Layout::right_to_left(Align::Center),
            |ui| {
                for (verb, command) in
                    [("Recover", recover(offer)), ("Delete", Command::DeleteCopy(offer.folder.clone()))]
                {
                    if ui.button(verb).accessible_name(format!("{verb} {name}")).clicked() {
                        chosen = Some(command);
                    }
                }
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    ui.add(Label::new(RichText::new(name).strong()).truncate());
                    ui.add(Label::new(RichText::new(contents(offer)).weak()).truncate());
                });
            },
        );
    });
    chosen
}

fn contents(Offer { summary, changed, .. }: &Offer) -> String {
    let keyframes =
        format!("{} keyframe{}", summary.keyframes, if summary.keyframes == 1 { "" } else { "s" });
    let held = match (summary.has_edits, summary.keyframes) {
        (true, 0) => "Edits".into(),
        (true, _) => format!("Edits and {keyframes}"),
        (false, _) => keyframes,
    };
    format!(
        "{held}, from {} ago",
        HumanDuration(platform::date().duration_since(*changed).unwrap_or(Duration::ZERO))
    )
}
