//! The brush's size and state.

use egui::{Button, DragValue, Slider, Ui};

use super::widgets;
use crate::field::StateSet;
use crate::rule::language::{self, RulesFile};
use crate::rule::{Rule, pulse};
use crate::viewer::command::Command;
use crate::viewer::state::State;
use crate::viewer::tool::Brush;

/// The pulse rule's colours that get a swatch each. The others are reached by number.
const PULSE_SWATCHES: u8 = 8;

pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let mut brush = state.brush;
    match &state.status.rule {
        Rule::Pulse(_) => pulser(ui, state, &mut brush.state),
        Rule::RulesFile(rules_file) => letters(ui, state, rules_file, &mut brush.state),
        rule @ (Rule::Golly(_) | Rule::Wide(_)) => {
            swatches(ui, state, (0..=u8::MAX).take(rule.state_count()), &mut brush.state);
        }
    }
    widgets::row(ui, "Size", |ui| {
        ui.add(Slider::new(&mut brush.size, 1..=Brush::MAX_SIZE).logarithmic(true))
    });
    if state.selection.is_some() {
        let mut density = state.fill_density;
        widgets::row(ui, "Density", |ui| ui.add(Slider::new(&mut density, 0.0..=1.0).max_decimals(2)));
        out.extend((density != state.fill_density).then_some(Command::SetFillDensity(density)));
        widgets::action(ui, state, out, Button::new("Fill the selection at random"), Command::Fill);
    }
    if brush != state.brush {
        out.push(Command::SetBrush(brush));
    }
}

fn swatches(ui: &mut Ui, state: &State, states: impl Iterator<Item = u8>, chosen: &mut u8) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for cell_state in states {
            if widgets::swatch(ui, state, cell_state, cell_state == state.brush.state).clicked() {
                *chosen = cell_state;
            }
        }
    });
}

fn pulser(ui: &mut Ui, state: &State, chosen: &mut u8) {
    let before = match pulse::State::from_number(*chosen) {
        pulse::State::Pulser { lit, colour } => (Some(lit), colour),
        pulse::State::Null { .. } => (None, 0),
    };
    let number = |(lit, colour): (Option<bool>, u8)| {
        pulse::State::Pulser { lit: lit.unwrap_or(true), colour }.number()
    };
    swatches(ui, state, (0..PULSE_SWATCHES).map(|colour| number((before.0, colour))), chosen);
    let (mut lit, mut colour) = before;
    widgets::row(ui, "Phase", |ui| {
        ui.selectable_value(&mut lit, Some(true), "Lit");
        ui.selectable_value(&mut lit, Some(false), "Dark");
        ui.add_space(12.0);
        let label = ui.weak("Colour");
        ui.add(DragValue::new(&mut colour).range(0..=pulse::COLOURS - 1).speed(0.1)).labelled_by(label.id);
    });
    if (lit, colour) != before {
        *chosen = number((lit, colour));
    }
}

/// The states that the file names, and the rest of the alphabet on request.
fn letters(ui: &mut Ui, state: &State, rules_file: &RulesFile, chosen: &mut u8) {
    let listed: StateSet = rules_file.numbered_states().iter().copied().chain([*chosen]).collect();
    let named = listed.union(rules_file.written_states()).union(rules_file.link_states());
    swatches(ui, state, named.iter(), chosen);
    ui.collapsing("Other states", |ui| {
        swatches(ui, state, (0..language::STATES as u8).filter(|&other| !named.contains(other)), chosen);
    });
}
