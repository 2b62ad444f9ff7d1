//! The rule and the field's shape, with the rule's parameters and its file.

use egui::{Align, Button, DragValue, Label, Layout, RichText, Slider, Ui};
use pulsefield::{Parameter, StateKind, Worlds};

use super::{theme, widgets};
use crate::window::command::{Command, Question};
use crate::window::forms::Purpose;
use crate::window::state::State;
use crate::window::topologies::name_of;

pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let status = &state.status;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            // No other rule can take over packed states.
            if status.rule.state_kind() != StateKind::Packed {
                widgets::action(
                    ui,
                    state,
                    out,
                    Button::new("Change…"),
                    Command::Ask(Question::File(Purpose::Rule)),
                );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(status.rule.name()).size(15.0).strong()).truncate());
            });
        });
    });
    shape(ui, state, out);
    if let Some(seed) = status.rule.chance_seed() {
        widgets::row(ui, "Seed", |ui| {
            ui.label(seed.to_string()).on_hover_text("It decides the rule's chances.")
        });
    }
    let rule = state.pending_rule.as_ref().unwrap_or(&status.rule);
    let changed = rule.parameters().into_iter().filter_map(|parameter| edit(ui, parameter, status.step));
    out.extend(changed.filter_map(|parameter| rule.with_parameter(&parameter).ok()).map(Command::SetRule));
    if let Some(file) = &status.rule_file {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let text = match status.rule_error {
            Some(_) => RichText::new(format!("{name} has errors.")).color(theme::RED),
            None => RichText::new(format!("Reloads when {name} is saved.")).weak(),
        };
        ui.label(text).on_hover_text(file.display().to_string());
        if status.rule_is_old {
            ui.colored_label(theme::AMBER, "This step is under an earlier version of the rule.");
            if ui.button("Use the newest from here").clicked() {
                out.push(Command::ReloadRule);
            }
        }
    }
}

fn shape(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let Worlds { sizes, topology } = &state.status.worlds;
    let (size, name) = (sizes[state.viewport.world().unwrap_or(0) as usize], name_of(*topology));
    let text = match topology.open_axes() {
        [false, false] => format!("{name}, {size}"),
        [true, false] => format!("{name}, {} high", size.height),
        [false, true] => format!("{name}, {} wide", size.width),
        [true, true] => name.into(),
    };
    widgets::row(ui, "Field", |ui| {
        widgets::action(ui, state, out, Button::new(text), Command::Ask(Question::Reshape))
    });
}

/// Gives the parameter if the user has changed it. Each value may be a shader to compile, so that is only once its widget
/// is let go.
fn edit(ui: &mut Ui, parameter: Parameter, step: u64) -> Option<Parameter> {
    let title = |name: &str| name[..1].to_uppercase() + &name[1..];
    match parameter {
        Parameter::Number { name, value, range, notch } => {
            let chosen = widgets::row(ui, &title(name), |ui| {
                widgets::on_release(ui, name, *value.as_ref().unwrap_or(&0.0), |ui, value| {
                    let slider = Slider::new(value, range.clone()).step_by(notch).trailing_fill(false);
                    ui.add(slider.min_decimals(2).max_decimals(4).update_while_editing(false))
                })
            });
            value.err().map(|instead| ui.weak(instead));
            Some(Parameter::Number { name, value: Ok(chosen?), range, notch })
        }
        Parameter::Step { name, value, action, about } => widgets::row(ui, &title(name), |ui| {
            let mut is_on = value.is_some();
            let text = if is_on { "after step".into() } else { format!("{action} from now") };
            let value = if ui.checkbox(&mut is_on, text).on_hover_text(about).changed() {
                is_on.then_some(step)
            } else {
                let drag =
                    |ui: &mut Ui, step: &mut u64| ui.add(DragValue::new(step).update_while_editing(false));
                Some(widgets::on_release(ui, name, value?, drag)?)
            };
            Some(Parameter::Step { name, value, action, about })
        }),
    }
}
