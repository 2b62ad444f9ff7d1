//! The dialogs that make a new field, and that give the open one another shape.

use egui::{DragValue, TextEdit, Ui};
use pulsefield::{Edges, Result, Start};

use super::theme;
use super::widgets::{self, CANCEL, buttons};
use crate::flags::spell;
use crate::window::command::{Command, Departure, Source};
use crate::window::forms::{NewField, ShapeForm};
use crate::window::state::State;
use crate::window::topologies::{TOPOLOGIES, name_of};

pub fn new_field(ui: &mut Ui, field: &mut NewField) -> Option<Command> {
    for (name, text, hint) in
        [("Rule", &mut field.rule, "pulse, B3/S23, a name or a file"), ("Size", &mut field.size, "1920x1080")]
    {
        widgets::row(ui, name, |ui| {
            ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY))
        });
    }
    widgets::row(ui, "Edges", |ui| {
        for (name, edges) in
            [("Torus", Edges::Torus), ("Dead edges", Edges::Dead), ("Open plane", Edges::Open)]
        {
            ui.selectable_value(&mut field.edges, edges, name);
        }
    });
    let starts = |ui: &mut Ui| {
        for (name, start) in [
            ("Empty", Start::Empty),
            ("One cell", Start::One),
            ("Sparks", Start::Sparks(12)),
            ("Disc", Start::Disc(20)),
            ("Soup", Start::Soup(0.3)),
            ("Mix", Start::Mix(Vec::new())),
        ] {
            let chosen = std::mem::discriminant(&start) == std::mem::discriminant(&field.start);
            if ui.selectable_label(chosen, name).clicked() {
                field.start = start;
            }
        }
    };
    widgets::row(ui, "Start", |ui| ui.horizontal_wrapped(starts));
    start_settings(ui, field);
    let settings = valid(ui, field.settings());
    let create = settings.map(|_| Command::Leave(Departure::Open(Source::New(field.clone()))));
    buttons(ui, vec![("Create", create), CANCEL])
}

fn start_settings(ui: &mut Ui, field: &mut NewField) {
    let most_colours = field.most_colours();
    let has_colours =
        most_colours > 1 && matches!(field.start, Start::Sparks(_) | Start::Disc(_) | Start::Soup(_));
    let mut number = |name, value: DragValue| drop(widgets::row(ui, name, |ui| ui.add(value)));
    match &mut field.start {
        Start::Sparks(count) => number("Count", DragValue::new(count)),
        Start::Disc(radius) => number("Radius", DragValue::new(radius)),
        Start::Soup(density) => number("Density", DragValue::new(density).range(0.0..=1.0).speed(0.002)),
        Start::Mix(_) => {
            let text =
                TextEdit::singleline(&mut field.mix).hint_text("t=0.6,F=0.001").desired_width(f32::INFINITY);
            widgets::row(ui, "States", |ui| ui.add(text));
        }
        _ => {}
    }
    // Even an empty field has a use for it, if its rule has chance.
    widgets::row(ui, "Seed", |ui| ui.add(DragValue::new(&mut field.seed).speed(0.1)));
    if has_colours {
        let colours = DragValue::new(&mut field.colours).range(1..=most_colours).speed(0.1);
        widgets::row(ui, "Colours", |ui| ui.add(colours));
    }
}

pub fn reshape(ui: &mut Ui, form: &mut ShapeForm, state: &State) -> Option<Command> {
    ui.weak("The cells stay in the middle. The timeline starts again at this step, and Undo returns to the old one.");
    ui.add_space(6.0);
    ui.add_enabled_ui(form.topology.open_axes() != [true; 2], |ui| {
        widgets::row(ui, "Size", |ui| {
            ui.add(TextEdit::singleline(&mut form.size).desired_width(f32::INFINITY))
        })
    });
    let present = state.status.worlds.topology;
    let other =
        TOPOLOGIES.iter().all(|&(_, offered)| offered != present).then(|| (name_of(present), present));
    widgets::row(ui, "Edges", |ui| {
        ui.horizontal_wrapped(|ui| {
            for (name, topology) in TOPOLOGIES.into_iter().chain(other) {
                ui.selectable_value(&mut form.topology, topology, name);
            }
        });
    });
    let apply = valid(ui, form.size.parse()).map(|size| Command::Reshape(size, form.topology));
    buttons(ui, vec![("Apply", apply), CANCEL])
}

/// Shows what is wrong, if anything is.
fn valid<T>(ui: &mut Ui, result: Result<T>) -> Option<T> {
    result.map_err(|error| ui.colored_label(theme::RED, spell(error))).ok()
}
