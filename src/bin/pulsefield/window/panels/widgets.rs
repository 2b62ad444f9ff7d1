//! Pieces that several panels use.

use egui::{
    Align, Align2, Button, Color32, FontId, Key, Layout, Painter, Rect, Response, RichText, Sense, Stroke,
    StrokeKind, TextureId, Ui, Vec2, WidgetInfo, pos2,
};

use super::theme;
use crate::window::command::Command;
use crate::window::keys;
use crate::window::state::State;

/// Whether the window is as narrow as a phone that is held upright. No desktop's window can be.
pub fn is_narrow(context: &egui::Context) -> bool {
    context.content_rect().width() < 620.0
}

/// A part of the side panel that can be folded away.
pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let heading = RichText::new(title.to_uppercase()).small().color(theme::FAINT).extra_letter_spacing(1.2);
    egui::CollapsingHeader::new(heading).default_open(true).show_unindented(ui, contents);
    ui.add_space(6.0);
}

/// A button for a command, which is dimmed if that would do nothing, and tells its key.
pub fn action(ui: &mut Ui, state: &State, out: &mut Vec<Command>, button: Button, command: Command) {
    let mut response = ui.add_enabled(state.allows(&command), button);
    if let Some(binding) = keys::binding(&command) {
        let tip = match binding.keys(ui.ctx()) {
            keys if keys.is_empty() => binding.label.into(),
            keys => format!("{}  ({keys})", binding.label),
        };
        response = response.accessible_name(binding.label).on_hover_text(tip);
    }
    if response.clicked() {
        out.push(command);
    }
}

/// Shows a widget that edits a copy of `value`, and gives the copy once the pointer or the keyboard has let
/// go of it. For changes that are too costly to make at every step of a drag.
pub fn on_release<T: Clone + PartialEq + Send + Sync + 'static>(
    ui: &mut Ui,
    name: &str,
    value: T,
    widget: impl FnOnce(&mut Ui, &mut T) -> Response,
) -> Option<T> {
    let id = egui::Id::unique(("draft", name));
    let mut draft = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.clone());
    if widget(ui, &mut draft).is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    ui.data_mut(|data| data.remove::<T>(id));
    (draft != value).then_some(draft)
}

pub fn colour_of(state: &State, cell_state: u8) -> Color32 {
    let [red, green, blue] = state.colour_of(cell_state);
    Color32::from_rgb(red, green, blue)
}

/// Paints all of a texture, as it is.
pub fn picture(painter: &Painter, texture: TextureId, rect: Rect) {
    painter.image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
}

/// A square of a state's colour, with its letter or number.
pub fn swatch(ui: &mut Ui, state: &State, cell_state: u8, selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(25.0), Sense::click());
    let (rule, fill) = (&state.status.rule, colour_of(state, cell_state));
    let name = rule.state_name(cell_state);
    let rim = match (selected, response.hovered()) {
        (true, _) => Stroke::new(2.0, theme::BRIGHT),
        (false, true) => Stroke::new(1.0, theme::BRIGHT),
        (false, false) => Stroke::new(1.0, Color32::from_white_alpha(24)),
    };
    ui.painter().rect_filled(if selected { rect.shrink(3.5) } else { rect }, 4, fill);
    ui.painter().rect_stroke(rect, 5, rim, StrokeKind::Inside);
    let text = rule.state_mark(cell_state);
    let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { theme::BRIGHT };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::monospace(12.0), ink);
    response
        .widget_info(|| WidgetInfo::selected(egui::Role::Button, true, selected, format!("State {name}")));
    response.on_hover_text(rule.state_label(cell_state))
}

/// A number with its thousands set apart.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A number in three or four figures, such as 12.5k.
pub fn brief(number: f64) -> String {
    if number.abs() >= 1e15 {
        return format!("{number:.1e}");
    }
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, unit) = units.into_iter().find(|(size, _)| number.abs() >= *size).unwrap_or((1.0, ""));
    let figures = format!("{:.*}", usize::from(number.abs() < 100.0 * size), number / size);
    format!("{}{unit}", figures.trim_end_matches(".0"))
}

/// A step as a person may type it: with separators between the thousands, or as a power such as `2^40`.
pub fn parse_step(text: &str) -> Option<u64> {
    let text = text.replace([',', '_', ' '], "");
    let (base, power) = text.split_once('^').unwrap_or((&text, "1"));
    base.parse::<u64>().ok()?.checked_pow(power.parse().ok()?).filter(|&step| step <= pulsefield::MAX_STEP)
}

/// A name, and the widgets that it names. A slider among them takes the room that its number leaves.
pub fn row<T>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    const NAME_WIDTH: f32 = 52.0;
    let row = ui.horizontal(|ui| {
        let label = ui.weak(name);
        ui.add_space((NAME_WIDTH - label.rect.width()).max(0.0));
        ui.spacing_mut().slider_width = (ui.available_width() - 72.0).max(40.0);
        ui.label_inputs_by(label.id, contents)
    });
    row.inner
}

pub const CANCEL: (&str, Option<Command>) = ("Cancel", Some(Command::Dismiss));

/// A dialog's last row. A button with no command is dimmed.
pub fn buttons(ui: &mut Ui, choices: Vec<(&str, Option<Command>)>) -> Option<Command> {
    ui.add_space(10.0);
    let (mut chosen, mut default) = (None, None);
    let size = [ui.available_width(), 26.0].into();
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        for (index, (text, command)) in choices.into_iter().enumerate() {
            let mut button = Button::new(text).min_size([76.0, 26.0].into());
            if index == 0 {
                (button, default) = (button.fill(theme::ACCENT_FILL), command.clone());
            }
            if ui.add_enabled(command.is_some(), button).clicked() {
                chosen = command;
            }
        }
    });
    chosen.or(default.filter(|_| ui.input(|input| input.key_pressed(Key::Enter))))
}
