//! Run and stop, the timeline, the stride and the speed.

use egui::{Align, Button, Label, Layout, RichText, Slider, Ui, vec2};

use super::{theme, widgets};
use crate::window::command::{Command, Direction, Question};
use crate::window::speed::Speed;
use crate::window::state::State;

pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let (is_narrow, roomy) = (widgets::is_narrow(ui.ctx()), ui.available_width() > 900.0);
    let sliders = |ui: &mut Ui, out: &mut _| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            speed(ui, state, out);
            stride(ui, state, out, roomy);
            ui.add_space(14.0);
            timeline(ui, state, out);
        });
    };
    let height = if is_narrow { 38.0 } else { 28.0 };
    ui.horizontal(|ui| {
        let button = |icon: &str, name: &str| {
            let (text, width) =
                if roomy { (format!("{icon} {name}"), 70.0) } else { (icon.into(), height + 6.0) };
            Button::new(text).min_size(vec2(width, height))
        };
        let run = if state.is_moving() { button("⏸", "Stop") } else { button("▶", "Run") };
        widgets::action(ui, state, out, run.fill(theme::ACCENT_FILL), Command::RunOrStop);
        widgets::action(ui, state, out, button("⟲", "Reset"), Command::Reset);
        widgets::action(ui, state, out, button("⏴", "Back"), Command::Back);
        widgets::action(ui, state, out, button("⏵", "Step"), Command::Step);
        ui.add_space(4.0);
        let step =
            RichText::new(format!("step {}", widgets::grouped(state.status.step))).monospace().size(13.0);
        let width = if is_narrow { ui.available_width() } else { 130.0 };
        let step = Button::new(step.color(theme::BRIGHT)).fill(theme::WELL).min_size(vec2(width, height));
        widgets::action(ui, state, out, step, Command::Ask(Question::GoTo));
        if !is_narrow {
            ui.add_space(4.0);
            sliders(ui, out);
        }
    });
    if is_narrow {
        ui.horizontal(|ui| sliders(ui, out));
    }
}

/// Laid out from the right.
fn speed(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let mut notch = state.speed.notch();
    ui.add_sized([58.0, 22.0], Label::new(state.speed.to_string()));
    ui.spacing_mut().slider_width = (ui.available_width() / 5.0).clamp(50.0, 130.0);
    let slider = ui.add(Slider::new(&mut notch, 0..=Speed::UNLIMITED.notch()).show_value(false));
    if slider.labelled_by(ui.weak("Speed").id).changed() {
        out.push(Command::SetSpeed(Speed::from_notch(notch)));
    }
}

/// Laid out from the right. A narrow window shows the stride only when it is longer than one step.
fn stride(ui: &mut Ui, state: &State, out: &mut Vec<Command>, roomy: bool) {
    let steps = state.stride.after(state.status.step - state.status.first_step);
    if !roomy && steps.0 == 1 && !state.stride.grows {
        return;
    }
    ui.add_space(8.0);
    widgets::action(
        ui,
        state,
        out,
        Button::selectable(state.stride.grows, "⏩"),
        Command::ToggleAcceleration,
    );
    if roomy {
        widgets::action(ui, state, out, Button::new("+"), Command::ResizeStride(Direction::Up));
    }
    ui.add_sized([32.0, 22.0], Label::new(steps.to_string()))
        .on_hover_text("The stride: steps taken at a time");
    if roomy {
        widgets::action(ui, state, out, Button::new("−"), Command::ResizeStride(Direction::Down));
        ui.weak("Stride");
    }
}

/// From where the run began to the furthest that it has been.
fn timeline(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let status = &state.status;
    let (first, last) = (status.first_step, status.last_step);
    ui.add_sized([40.0, 22.0], Label::new(RichText::new(widgets::brief(last as f64)).weak()))
        .on_hover_text("The furthest step reached");
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let mut step = status.goal.unwrap_or(status.step).clamp(first, last);
    let slider = Slider::new(&mut step, first..=last.max(first + 1)).show_value(false).smart_aim(false);
    let slider = ui.add_enabled(last > first, slider).accessible_name("Timeline");
    // The status lags behind the pointer, so a slider that is held still seems to change in every frame.
    let held_still = ui.input(|input| input.events.is_empty());
    if slider.changed() && !held_still {
        out.push(Command::GoTo(step));
    }
}
