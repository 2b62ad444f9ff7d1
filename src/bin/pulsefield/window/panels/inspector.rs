//! One cell: what it holds, and which rule it follows next.

use egui::{Align, Button, Frame, Label, Layout, RichText, Ui};
use pulsefield::tools::Spot;
use pulsefield::{Link, Place, Vector};

use super::{theme, widgets};
use crate::window::command::Command;
use crate::window::state::State;
use crate::window::tool::Brush;
use crate::window::worker::Inspection;

pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let Some(inspection) = &state.status.inspection else {
        ui.weak("Point at a cell to see which rule applies to it.");
        return;
    };
    let Inspection { spot, cell, target, partner, summary, account, .. } = inspection;
    let rule = &state.status.rule;
    ui.horizontal(|ui| {
        if widgets::swatch(ui, state, cell.state, false).clicked() {
            out.push(Command::SetBrush(Brush { state: cell.state, ..state.brush }));
        }
        let noun =
            if rule.state_name(cell.state).starts_with(&rule.state_key(cell.state)) { "state " } else { "" };
        let well = if cell.well { ", a well" } else { "" };
        ui.add(
            Label::new(RichText::new(format!("{noun}{}{well}", rule.state_label(cell.state))).strong())
                .truncate(),
        );
    });
    widgets::row(ui, "At", |ui| {
        ui.add(Label::new(position(state, *spot)).wrap());
        if state.pinned.is_some() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                widgets::action(ui, state, out, Button::new("Unpin").small(), Command::Unpin);
            });
        }
    });
    if rule.link_states().contains(cell.state) {
        widgets::row(ui, "Link", |ui| ui.label(vectors(cell.link)));
        widgets::row(ui, "Target", |ui| match target {
            Some(target) => visit(ui, state, *target, out),
            None => drop(ui.colored_label(theme::RED, "none: the link is broken")),
        });
    }
    if let Some(partner) = partner {
        widgets::row(ui, "Far end", |ui| visit(ui, state, *partner, out));
    }
    Frame::new().fill(theme::WELL).corner_radius(5).inner_margin(8).show(ui, |ui| {
        ui.take_available_width();
        ui.label(RichText::new(summary).monospace().color(theme::AMBER));
    });
    widgets::action(ui, state, out, Button::new("Find last change"), Command::LastChange);
    ui.collapsing("Details", |ui| {
        ui.add(Label::new(RichText::new(account).monospace().size(11.0)).selectable(true))
    });
}

fn position(state: &State, Spot { world, x, y }: Spot) -> String {
    if state.status.worlds.sizes.len() > 1 {
        format!("{x}, {y} in world {world}")
    } else {
        format!("{x}, {y}")
    }
}

fn vectors(link: Link) -> String {
    let vector = |Vector { dx, dy }| format!("({dx}, {dy})");
    link.second
        .map_or(vector(link.first), |second| format!("{}, then {}", vector(link.first), vector(second)))
}

fn visit(ui: &mut Ui, state: &State, place: Place, out: &mut Vec<Command>) {
    if ui.link(position(state, place.into())).on_hover_text("Go there").clicked() {
        out.push(Command::Visit(place));
    }
}
